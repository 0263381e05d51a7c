package match

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"brethren/internal/chess"
	"brethren/internal/chess/pgn"
	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/elo"
	"brethren/internal/testkit/testenv"
)

// The test binary plays the engines, with the habit that its argument names.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "fake-engine" {
		fakeEngine(os.Args[2])
		return
	}
	goleak.VerifyTestMain(m)
}

// fakeEngine plays the first legal move, and gives its habit as the score.
func fakeEngine(habit string) {
	var position chess.Position
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		switch word, rest, _ := strings.Cut(lines.Text(), " "); {
		case word == "uci":
			fmt.Printf("id name %s\nuciok\n", habit)
		case word == "isready":
			fmt.Println("readyok")
		case word == "position":
			fen, moves, _ := strings.Cut(strings.TrimPrefix(rest, "fen "), " moves ")
			position, _ = chess.ParseFEN(fen, false)
			for text := range strings.FieldsSeq(moves) {
				move, _ := position.ParseMove(text)
				position = position.Play(move)
			}
		case word != "go" || habit == "hang":
		case habit == "crash":
			os.Exit(1)
		case habit == "cheat":
			fmt.Println("bestmove a1a1")
		default:
			fmt.Printf("info depth 1 score cp %s\nbestmove %s\n", habit, position.Coordinates(position.LegalMoves()[0]))
		}
	}
}

func between(t *testing.T, first, second string, games int) Config {
	config := Config{
		Games: games, Concurrency: 1, PGN: filepath.Join(t.TempDir(), "games.pgn"), OnGame: func(Standing, string) {},
		Adjudication: Adjudication{ResignMoves: 2, ResignScore: 500, DrawMoves: 1, DrawScore: 10, DrawAfter: 3},
	}
	for i, habit := range []string{first, second} {
		config.Players[i] = Player{Engine: uciclient.Config{Path: os.Args[0], Args: []string{"fake-engine", habit}}, Limits: Limits{Depth: 1}}
	}
	return config
}

func play(t *testing.T, config Config) Standing {
	t.Helper()
	standing, err := Run(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	return standing
}

// games reads a match's file, and checks its moves by the rules.
func games(t *testing.T, config Config) (all []*pgn.Game) {
	t.Helper()
	text, err := os.ReadFile(config.PGN)
	if err != nil {
		t.Fatal(err)
	}
	reader := pgn.NewReader(strings.NewReader(string(text)))
	for g, err := reader.Next(); err == nil; g, err = reader.Next() {
		if _, err := g.Replay(false); err != nil || g.Warnings != nil {
			t.Fatal(err, g.Warnings)
		}
		all = append(all, g)
	}
	return all
}

func TestAPairSwapsColoursInOneOpening(t *testing.T) {
	config := between(t, "900", "-900", 4)
	if s := play(t, config); s.Wins != 4 || s.Pairs != (elo.Pairs{4: 2}) || s.Faults != [2]Faults{} {
		t.Fatalf("%+v", s)
	}
	all := games(t, config)
	for i, g := range all {
		if g.Tag([]string{"White", "Black"}[i%2]) != "900" || g.Result != []string{"1-0", "0-1"}[i%2] || len(g.Moves) != 4 ||
			g.Tag("FEN") != all[i^1].Tag("FEN") || g.Tag("FEN") == all[i^2].Tag("FEN") {
			t.Errorf("game %d:\n%v", i, g)
		}
	}
}

func TestAdjudicationNeedsBothEngines(t *testing.T) {
	for plies, habits := range map[int][2]string{6: {"3", "-3"}, 8: {"900", "0"}} {
		config := between(t, habits[0], habits[1], 2)
		config.MaxMoves = 4
		if s := play(t, config); s.Draws != 2 || len(games(t, config)[0].Moves) != plies {
			t.Errorf("%v: %+v\n%v", habits, s, games(t, config)[0])
		}
	}
}

func TestFaultsAreCountedApart(t *testing.T) {
	for habit, want := range map[string]Faults{"crash": {Crashes: 2}, "cheat": {IllegalMoves: 2}, "hang": {TimeLosses: 2}, "1": {TimeLosses: 2}} {
		t.Run(habit, func(t *testing.T) {
			t.Parallel()
			config, notes := between(t, "0", habit, 2), 0
			if want.TimeLosses > 0 {
				config.Players[1].Clock.Base = time.Nanosecond
			}
			config.OnGame = func(_ Standing, fault string) { notes += min(1, len(fault)) }
			if s := play(t, config); s.Wins != 2 || s.Faults != [2]Faults{1: want} || notes != 2 {
				t.Errorf("%+v, with %d notes", s, notes)
			}
			config.Resume = true
			if s := play(t, config); s.Faults != [2]Faults{1: want} {
				t.Errorf("read back: %+v", s)
			}
		})
	}
}

func TestAnInterruptedMatchKeepsItsGamesAndGoesOn(t *testing.T) {
	config := between(t, "-900", "900", 8)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	config.OnGame = func(s Standing, _ string) {
		if s.Games() == 3 {
			interrupt()
		}
	}
	if s, err := Run(ctx, config); err != nil || s.Losses != 3 || len(games(t, config)) != 3 {
		t.Fatalf("%+v, %v", s, err)
	}
	for want, change := range map[string]func(*Config){
		"already holds games": func(c *Config) { c.Resume = false },
		"another opening":     func(c *Config) { c.Seed++ },
		"other players":       func(c *Config) { c.Players[0].Name = "stranger" },
	} {
		changed := config
		changed.Resume = true
		change(&changed)
		if _, err := Run(t.Context(), changed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	config.Resume, config.Concurrency = true, 2
	if s := play(t, config); s.Pairs != (elo.Pairs{0: 4}) || len(games(t, config)) != 8 {
		t.Errorf("%+v", s)
	}
}

func TestTheSPRTEndsAMatch(t *testing.T) {
	config := between(t, "900", "-900", 1000)
	config.SPRT = &elo.SPRT{Elo0: 0, Elo1: 200, Alpha: 0.05, Beta: 0.05}
	// Each pair adds ln(0.76 / 0.5) = 0.418, so the eighth passes 2.94.
	if s := play(t, config); s.Games() != 16 || !strings.Contains(s.Report(), "LLR 3.35 (-2.94, 2.94), H1 accepted") {
		t.Error(s.Report())
	}
}

func TestClocksRunDownAndAreFilled(t *testing.T) {
	control, err := ParseTimeControl("2/10+0.5")
	if err != nil || control.String() != "2/10+0.5" {
		t.Fatal(control, err)
	}
	start, _ := chess.ParseFEN(chess.StartFEN, false)
	liveGame := liveGame{
		config: &Config{}, game: chess.Game{Position: start},
		limits: [2]Limits{{Clock: control}, {Clock: control}}, clocks: [2]time.Duration{control.Base, control.Base},
	}
	for _, move := range []string{"e2e4", "e7e5", "d2d4"} {
		if end := liveGame.take(liveGame.game.Position.Side(), uciclient.Result{BestMove: move, Elapsed: 2 * time.Second}, nil); end != nil {
			t.Fatal(end)
		}
	}
	if c := liveGame.search(chess.Black).Clocks; c.White != 17*time.Second || c.Black != 8500*time.Millisecond || c.MovesToGo != 1 {
		t.Errorf("%+v", c)
	}
	for _, bad := range []string{"", "0", "5+", "-5", "5m", "0/5", "1:30", "5+0.1+1"} {
		if _, err := ParseTimeControl(bad); err == nil {
			t.Errorf("%q was taken", bad)
		}
	}
}

func TestRealEnginesPlayChess960ToTheEnd(t *testing.T) {
	config := between(t, "", "", 2)
	config.Chess960, config.Adjudication = true, Adjudication{}
	for i, depth := range []int{6, 1} {
		config.Players[i] = Player{Engine: uciclient.Config{Path: testenv.Program(t, "stockfish")}, Limits: Limits{Depth: depth}}
	}
	s := play(t, config)
	if g := games(t, config)[0]; s.Wins <= s.Losses || s.Faults != [2]Faults{} || g.Tag("Variant") != "Chess960" || g.Tag("Termination") != "normal" {
		t.Errorf("%+v\n%v", s, g)
	}
}
