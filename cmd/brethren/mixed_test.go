package main

import (
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"brethren/coordinator"
	"brethren/internal/analysis/service"
	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/engines/delegate"
	"brethren/internal/front/httpapi"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/internal/testkit/testenv"
	"brethren/search"
	"brethren/worker"
)

// equipment is what one worker of a mixed cluster is started with.
type equipment struct{ syzygy, engine string }

// serveMixedCluster returns the URL of a coordinator whose workers differ.
func serveMixedCluster(t *testing.T, workers ...equipment) string {
	server := testenv.Must(broker.Start(broker.ServerConfig{Logger: slog.New(slog.DiscardHandler)}))
	t.Cleanup(server.Close)
	conn := testenv.Must(server.Connect("coordinator"))
	t.Cleanup(conn.Close)
	c := testenv.Must(coordinator.Start(coordinator.Config{Conn: conn}))
	t.Cleanup(c.Close)
	for i, has := range workers {
		engine := testenv.Must(variants.NewEngine(search.Config{SyzygyPath: has.syzygy}))
		t.Cleanup(engine.Close)
		config := worker.Config{Name: fmt.Sprint("w", i), Engine: engine, Threads: 1, Hash: 4 << 20, Shard: 1 << 20, Version: "v9", Address: "10.0.0.8:7946"}
		config.Conn = testenv.Must(server.Connect(config.Name))
		t.Cleanup(config.Conn.Close)
		if has.engine != "" {
			t.Cleanup(testenv.Must(delegate.Attach(t.Context(), &config, delegate.Config{Path: has.engine})).Close)
		}
		t.Cleanup(testenv.Must(worker.Start(config)).Close)
	}
	testenv.Eventually(t, "the workers", func() bool { return len(c.Status().Workers) == len(workers) })
	front := testenv.Must(service.New(service.Config{Coordinator: c}))
	web := httptest.NewServer(httpapi.NewHandler(front, httpapi.ServerConfig{}))
	t.Cleanup(func() { front.Close(); web.Close() })
	return web.URL
}

// Two bishops beat the knight here, but a search without tablebases sees no win.
const bishopsWin = "8/1K3B1n/8/8/5B2/8/5k2/8 w - - 0 1"

func TestTablebasesAnywhereDecideTheRoot(t *testing.T) {
	tables, dir := testenv.Data(t, "syzygy/tables"), t.TempDir()
	var winning []string
	for _, line := range typeIn(t, "", "analyse", bishopsWin, "--json", "--depth", "1", "--multipv", "30", "--syzygy", tables).result(t).Lines {
		if line.Score.Value >= int(game.MinTableWin) {
			winning = append(winning, line.Move)
		}
	}
	saved, epd := filepath.Join(dir, "saved"), filepath.Join(dir, "one.epd")
	if err := os.WriteFile(epd, []byte(bishopsWin+"\n"), 0o600); err != nil || len(winning) == 0 {
		t.Fatalf("%v, winning moves %v", err, winning)
	}
	if blind := typeIn(t, "", "analyse", bishopsWin, "--json", "--depth", "5", "--save", saved).result(t); blind.Lines[0].Score.Value > 1000 {
		t.Fatalf("it is won without tables: %+v", blind.Lines)
	}
	for name, flags := range map[string][]string{
		"one worker of three": {"--connect", serveMixedCluster(t, equipment{}, equipment{}, equipment{syzygy: tables})},
		"the client":          {"--connect", serveMixedCluster(t, equipment{}, equipment{}), "--syzygy", tables},
	} {
		for _, way := range [][]string{{bishopsWin}, {bishopsWin, "--multipv", "20"}, {bishopsWin, "--swindle", "safe"}, {"--load", saved}, {epd}} {
			run := typeIn(t, "", slices.Concat([]string{"analyse", "--json", "--depth", "5"}, way, flags)...)
			for i, line := range run.result(t).Lines {
				if won := i < len(winning); won != slices.Contains(winning, line.Move) || won != (line.Score.Value >= int(game.MinTableWin)) {
					t.Errorf("tables on %s, %v: line %d is %+v, and %v win", name, way, i+1, line, winning)
				}
			}
		}
		commands := "position fen " + bishopsWin + "\ngo depth 5\n"
		if len(flags) > 2 {
			commands = "isready\nsetoption name SyzygyPath value " + tables + "\nisready\n" + commands
		}
		run := typeIn(t, commands, "uci", flags[0], flags[1])
		_, answer, _ := strings.Cut(run.stdout, "bestmove ") // the news of the connection may come after it
		if !slices.ContainsFunc(winning, func(move string) bool { return strings.HasPrefix(answer, move) }) || !strings.Contains(run.stdout, "score cp 29") {
			t.Errorf("tables on %s, over UCI: %s", name, run.stdout)
		}
	}
}

func TestASwindleInATablebaseDrawKeepsTheDraw(t *testing.T) {
	const drawn = "8/8/8/8/3k4/2n5/8/R3K3 w - - 0 1"
	tables := testenv.Data(t, "syzygy/tables")
	want := typeIn(t, "", "analyse", drawn, "--json", "--depth", "4", "--swindle", "safe", "--syzygy", tables).result(t).Lines[0]
	url := serveMixedCluster(t, equipment{}, equipment{}, equipment{syzygy: tables})
	got := typeIn(t, "", "analyse", drawn, "--json", "--depth", "4", "--swindle", "safe", "--connect", url).result(t).Lines[0]
	if got.Trap == nil || *got.E0 != *want.E0 || *got.E1 != *want.E1 {
		t.Errorf("got %+v, want %+v", got, want)
	}
	url = serveMixedCluster(t, equipment{})
	got = typeIn(t, "", "analyse", drawn, "--json", "--depth", "4", "--swindle", "safe", "--connect", url, "--syzygy", tables).result(t).Lines[0]
	if max(got.E0.Value, -got.E0.Value) > 2 {
		t.Errorf("with the client's tables: %+v", got)
	}
}

func TestAPrivateClusterDividesLinesAmongStockfishes(t *testing.T) {
	run := typeIn(t, "", "analyse", "--json", "--engine", testenv.Program(t, "stockfish"), "--engine-option", "Move Overhead=0",
		"--workers", "2", "--multipv", "4", "--depth", "12")
	for _, report := range run.reports(t) {
		if !strings.HasPrefix(report.Engine, "Stockfish") || report.Evaluator != "" {
			t.Errorf("a %s is by %q, with the network %q", report.Type, report.Engine, report.Evaluator)
		}
	}
	result := run.result(t)
	if result.Depth != 12 || len(result.Lines) != 4 || len(result.Workers) != 2 || result.Workers[0].Nodes == 0 || result.Workers[1].Nodes == 0 {
		t.Errorf("result: %s", run.lastLine())
	}
}

func TestScalingMeasuresWorkersThatRunAnotherEngine(t *testing.T) {
	run := typeIn(t, "", "bench", "scaling", "--json", "--worker-engine", testenv.Program(t, "stockfish"),
		"--workers", "1", "--positions", "1", "--repeat", "2", "--depth", "8", "--deeper", "0", "--suite", "none")
	// Both runs search the same nodes only if the engine's table was cleared between them.
	rows := regexp.MustCompile(`"most_nodes":[1-9]\d*,"engine":"Stockfish`).FindAllString(run.stdout, -1)
	if len(rows) != 2 || rows[0] != rows[1] {
		t.Errorf("%+v", run)
	}
}

func TestARequestChoosesAmongTheWorkersEngines(t *testing.T) {
	stockfish := testenv.Program(t, "stockfish")
	url := serveMixedCluster(t, equipment{}, equipment{engine: stockfish})
	analyse := func(flags ...string) typed {
		return typeIn(t, "", slices.Concat([]string{"analyse", "--json", "--depth", "3", "--connect", url}, flags)...)
	}
	for flags, want := range map[string]string{
		"": "Stockfish", "--engine=stockfish": "Stockfish", "--engine=" + stockfish: "Stockfish",
		"--engine=brethren": api.OwnEngine, "--swindle=safe": api.OwnEngine, "--variant=" + variants.Names()[1]: api.OwnEngine,
	} {
		if got := analyse(strings.Fields(flags)...).result(t).Engine; !strings.HasPrefix(got, want) {
			t.Errorf("%q was searched by %q", flags, got)
		}
	}
	for flags, want := range map[string]string{"--engine=/bin/sh": "one of Brethren, Stockfish", "--engine=stockfish --swindle=safe": "only Brethren"} {
		if run := analyse(strings.Fields(flags)...); run.status != 2 || !strings.Contains(run.stderr+run.stdout, want) {
			t.Errorf("%q: %+v", flags, run)
		}
	}
	gui := typeIn(t, "go depth 2\nsetoption name Engine value brethren\ngo depth 2\nsetoption name Engine value nonesuch\ngo depth 2\n", "uci", "--connect", url)
	if !regexp.MustCompile(`(?s)by Stockfish.*bestmove.*by Brethren.*bestmove.*error: .*"nonesuch".*depth 2.*bestmove`).MatchString(gui.stdout) {
		t.Error(gui.stdout)
	}
	status := typeIn(t, "", "status", "--connect", url).stdout
	if !regexp.MustCompile(`w1 +v9 +10.0.0.8:7946 +4 MB +1 MB +none +Stockfish`).MatchString(status) {
		t.Error(status)
	}
	if list := typeIn(t, "", "searches", "--connect", url).stdout; !regexp.MustCompile(`brethren uci \(pid \d+\) at 127.0.0.1`).MatchString(list) {
		t.Error(list)
	}
}

func TestAGUIChoosesAProgramAndSurvivesABadOne(t *testing.T) {
	crashing := testenv.ScriptedEngine(t, "exit 3")
	for engine, want := range map[string]string{
		testenv.Program(t, "stockfish"): `by Stockfish`,
		"/no/such/engine":               `error: .*/no/such/engine`,
		crashing:                        `exit status 3.*Brethren searches instead`,
	} {
		run := typeIn(t, "setoption name Engine value "+engine+"\nisready\ngo depth 4\n", "uci")
		if !regexp.MustCompile(`(?s)` + want + `.*info depth 4 .*bestmove`).MatchString(run.stdout) {
			t.Errorf("with %s: %s", engine, run.stdout)
		}
	}
}

func TestTheEngineFlagChoosesAGUIsProgram(t *testing.T) {
	if run := typeIn(t, "isready\ngo depth 4\n", "uci", "--engine", testenv.Program(t, "stockfish")); !regexp.MustCompile(`(?s)by Stockfish.*bestmove`).MatchString(run.stdout) {
		t.Errorf("%+v", run)
	}
}

func TestAFileGetsItsNodesFromAnEngineThatIgnoresThem(t *testing.T) {
	for _, program := range []string{"ethereal-chess", "toga2"} {
		url := serveMixedCluster(t, equipment{engine: testenv.Program(t, program)})
		result := typeIn(t, "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n", "analyse", "-", "--json", "--nodes", "50000", "--connect", url).result(t)
		if result.Depth < 4 || result.Nodes < 50_000 || result.Nodes > 250_000 || result.Engine == api.OwnEngine {
			t.Errorf("%s: depth %d and %d nodes by %s", program, result.Depth, result.Nodes, result.Engine)
		}
	}
}
