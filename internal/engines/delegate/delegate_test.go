package delegate

import (
	"slices"
	"strings"
	"testing"
	"time"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/internal/testkit/testenv"
)

const mateInTwo = "k7/8/2K5/8/8/8/8/7R w - - 0 1"

func taskFor(t *testing.T, fen string, limits game.Limits, only ...string) (split.Task, game.Position) {
	t.Helper()
	setup := &game.Setup{FEN: fen}
	root := testenv.Must(chess.Open(setup))
	task := split.Task{Setup: setup, Moves: root.Moves(), MultiPV: 1, Limits: limits}
	if len(only) > 0 {
		task.Moves = nil
	}
	for _, text := range only {
		task.Moves = append(task.Moves, testenv.Must(root.ParseMove(text)))
	}
	return task, root
}

func start(t *testing.T, config Config) *Delegate {
	t.Helper()
	config.Threads, config.Hash = 1, 4<<20
	engine := testenv.Must(Start(t.Context(), config))
	t.Cleanup(engine.Close)
	return engine
}

// searchWith returns the result and the warnings.
func searchWith(t *testing.T, engine *Delegate, task split.Task) (split.Iteration, string) {
	t.Helper()
	var warnings string
	it, err := engine.Search(t.Context(), task, func(update split.EngineUpdate) { warnings += update.Warning })
	if err == nil {
		err = split.CheckProgress(&it.Progress, task.Moves)
	}
	if err != nil {
		t.Fatal(err)
	}
	return it, warnings
}

func TestStockfishSearchesAndIsRestarted(t *testing.T) {
	engine := start(t, Config{Path: testenv.Program(t, "stockfish")})
	task, _ := taskFor(t, mateInTwo, game.Limits{Depth: 14})
	task.MultiPV = 2
	for round := range 2 {
		it, warnings := searchWith(t, engine, task)
		if len(it.Lines) != 2 || it.Lines[0].Score != game.MateIn(3) || it.Depth != 14 || it.Nodes == 0 || strings.Contains(warnings, "restarting") != (round == 1) {
			t.Fatalf("got %+v, %q", it, warnings)
		}
		engine.process.Kill()
	}
	task, _ = taskFor(t, mateInTwo, game.Limits{Depth: 14}, "Rh2")
	if it, _ := searchWith(t, engine, task); it.Lines[0].PV[0] != task.Moves[0] || engine.IgnoresSearchMoves() {
		t.Errorf("with one move to search: %+v", it)
	}
}

func TestAnUnknownOptionIsRefused(t *testing.T) {
	_, err := Start(t.Context(), Config{Path: testenv.Program(t, "stockfish"), Options: []string{"Hsah=1"}})
	if err == nil || !strings.Contains(err.Error(), "Hsah") {
		t.Errorf("got %v", err)
	}
}

// Ethereal 12 moves at once on go nodes and go mate, and Toga II searches on for ever.
func TestLimitsHoldWhateverTheEngineObeys(t *testing.T) {
	for _, program := range []string{"stockfish", "ethereal-chess", "toga2"} {
		t.Run(program, func(t *testing.T) {
			engine := start(t, Config{Path: testenv.Program(t, program)})
			const nodes = 60_000
			for range 2 { // the first time, the engine's habits are not known yet
				task, _ := taskFor(t, chess.StartFEN, game.Limits{Nodes: nodes})
				if it, _ := searchWith(t, engine, task); it.Nodes < nodes || it.Nodes > 5*nodes || it.Depth < 4 {
					t.Errorf("%d nodes and depth %d", it.Nodes, it.Depth)
				}
				engine.Forget()
			}
			if engine.ignoresNodes && program == "stockfish" {
				t.Error("its node limit is no longer exact")
			}
			task, _ := taskFor(t, chess.StartFEN, game.Limits{Time: 50 * time.Millisecond})
			if it, _ := searchWith(t, engine, task); it.Elapsed < task.Limits.Time {
				t.Errorf("it took %v", it.Elapsed)
			}
			task, _ = taskFor(t, chess.StartFEN, game.Limits{Depth: 6})
			if it, _ := searchWith(t, engine, task); it.Depth != 6 {
				t.Errorf("depth %d", it.Depth)
			}
			task, _ = taskFor(t, mateInTwo, game.Limits{Mate: 2})
			if it, _ := searchWith(t, engine, task); it.Lines[0].Score != game.MateIn(3) {
				t.Errorf("lines %+v", it.Lines)
			}
		})
	}
}

func TestAReportThatCrossesTheStopLeavesTheNodeEstimate(t *testing.T) {
	path := testenv.ScriptedEngine(t, `
echo "info depth 2 score cp 5 nodes 50 pv e2e4"; read -r stop
echo "info depth 3 score cp 9 nodes 51 pv d2d4"; echo "bestmove d2d4"`)
	engine := start(t, Config{Path: path})
	engine.ignoresNodes = true
	task, _ := taskFor(t, chess.StartFEN, game.Limits{Nodes: 100})
	if it, _ := searchWith(t, engine, task); it.Nodes != 100 || it.Depth != 3 {
		t.Errorf("%d nodes and depth %d", it.Nodes, it.Depth)
	}
}

func TestSomeMovesAreSearchedWithoutSearchMoves(t *testing.T) {
	slowerMate := func(it split.Iteration) bool {
		return it.Lines[0].Score >= game.MinMate && it.Lines[0].Score < game.MateIn(3)
	}
	for _, program := range []string{"ethereal-chess", "toga2"} {
		t.Run(program, func(t *testing.T) {
			engine := start(t, Config{Path: testenv.Program(t, program)})
			task, root := taskFor(t, mateInTwo, game.Limits{Depth: 14}, "Rh2", "Rb1", "Rh7")
			task.MultiPV = 3
			it, warnings := searchWith(t, engine, task)
			if len(it.Lines) != 3 || it.Depth != 14 || !slowerMate(it) || !strings.Contains(warnings, "ignores searchmoves") {
				t.Errorf("a few moves: %+v, %q", it, warnings)
			}
			task, _ = taskFor(t, mateInTwo, game.Limits{Depth: 14})
			task.Moves = slices.DeleteFunc(task.Moves, func(move game.Move) bool { return slices.Contains([]string{"Kb6", "Kc7"}, root.SAN(move)) })
			if it, _ := searchWith(t, engine, task); len(it.Lines) != 1 || !slowerMate(it) {
				t.Errorf("all but the mates in two: %+v", it)
			}
			task, _ = taskFor(t, chess.StartFEN, game.Limits{Nodes: 20_000}, "a3", "h4")
			if it, _ := searchWith(t, engine, task); it.Nodes < 20_000 || it.Nodes > 100_000 {
				t.Errorf("%d nodes", it.Nodes)
			}
		})
	}
}

func TestAnEngineThatHangsIsRestarted(t *testing.T) {
	path := testenv.ScriptedEngine(t, `
if [ -e "$0.hung" ]; then echo "info depth 3 score cp 9 nodes 7 pv d2d4"; echo "bestmove d2d4"
else touch "$0.hung"; echo "info depth 2 score cp 5 nodes 4 pv e2e4"; fi`)
	task, root := taskFor(t, chess.StartFEN, game.Limits{Depth: 3})
	it, warnings := searchWith(t, start(t, Config{Path: path, Patience: 250 * time.Millisecond}), task)
	if it.Depth != 3 || root.SAN(it.Lines[0].PV[0]) != "d4" || !strings.Contains(warnings, "did not answer") {
		t.Errorf("got %+v, %q", it, warnings)
	}
}

func TestAnEngineThatAlwaysCrashesKeepsItsLines(t *testing.T) {
	path := testenv.ScriptedEngine(t, `echo "info depth 2 score cp 5 pv e2e4"; exit 3`)
	task, _ := taskFor(t, chess.StartFEN, game.Limits{Depth: 9})
	it, err := start(t, Config{Path: path}).Search(t.Context(), task, nil)
	if err == nil || !strings.Contains(err.Error(), "exit status 3") || it.Depth != 2 {
		t.Errorf("got %+v, %v", it, err)
	}
}

func TestAnswersAreChecked(t *testing.T) {
	task, _ := taskFor(t, chess.StartFEN, game.Limits{})
	heard := lineCollector{root: testenv.Must(chess.ParseFEN(chess.StartFEN, false)), task: &task, count: 1}
	heard.take(uciclient.Info{MultiPV: 1, Depth: 7, HasScore: true, Score: 20, PV: []string{"e2e4", "e7e5", "a1a8", "b8c6"}})
	best, bound := heard.iteration(), uciclient.Info{Depth: 8, HasScore: true, Score: 90, LowerBound: true, PV: []string{"e2e4"}}

	it, err := heard.finish(best, uciclient.Result{BestMove: "e2e4", Lines: []uciclient.Info{bound}})
	if err != nil || it.Depth != 7 || it.Lines[0].Score != 20 || len(it.Lines[0].PV) != 2 {
		t.Errorf("want the legal part of the exact line, got %+v, %v", it, err)
	}
	if _, err := heard.finish(best, uciclient.Result{BestMove: "e2e5", Lines: []uciclient.Info{bound}}); err == nil {
		t.Error("an illegal move was taken")
	}
}
