package search

import (
	"slices"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/internal/testkit/testenv"
)

func bandOf(score game.Score) string {
	switch size := max(score, -score); {
	case size.IsMate():
		return "mate"
	case size >= game.MinTableWin:
		return "table"
	case size.IsWin():
		return "recognised"
	case size <= 4:
		return "draw"
	}
	return "evaluation"
}

type bandCase struct{ name, root, band string }

func (r *rig) expectBands(depth game.Depth, cases []bandCase) {
	r.Helper()
	for _, c := range cases {
		if line, move := r.think(setupOf(r, c.root), game.Limits{Depth: depth}); bandOf(line.Score) != c.band {
			r.Errorf("%s: %s scores %d, want: %s", c.name, move, line.Score, c.band)
		}
	}
}

func TestRecognisedScores(t *testing.T) {
	newRig(t, Config{}).expectBands(8, []bandCase{
		{"a won pawn", "8/8/4k3/8/4K3/4P3/8/8 b - - 0 1", "recognised"},
		{"a drawn pawn", "8/8/4k3/8/4K3/4P3/8/8 w - - 0 1", "draw"},
		{"two knights", "8/8/3k4/8/8/3K4/3NN3/8 w - - 0 1", "draw"},
		{"the wrong bishop", "1k6/8/P7/2K5/8/4B3/8/8 w - - 0 1", "draw"},
		{"a trade into a win", "8/8/3k4/8/8/8/1n6/1R2K3 w - - 0 1", "recognised"},
		{"a win does not hide the mate", "1k6/8/2K5/8/8/8/8/7R w - - 0 1", "mate"},
		{"a knight mates a pawn's king", "8/8/8/8/8/p2N4/k1K5/8 w - - 0 1", "mate"},
		{"bishop and knight", "8/8/3k4/8/8/8/8/2KBN3 w - - 0 90", "recognised"},
		{"the same, with the clock in doubt", "8/8/3k4/8/8/8/8/2KBN3 w - - 60 90", "evaluation"},
	})
}

func TestContemptColoursRecognisedDraws(t *testing.T) {
	for fen, want := range map[string]game.Score{"8/8/3k4/8/8/3K4/3NN3/8 w": -30, "8/8/3k4/8/8/3K4/3NN3/8 b": 30} {
		setup := setupOf(t, fen)
		setup.Contempt = 30
		if line, _ := newRig(t, Config{}).think(setup, game.Limits{Depth: 4}); line.Score != want {
			t.Errorf("%s scores %d, want %d", fen, line.Score, want)
		}
	}
}

func tableRig(t *testing.T) *rig {
	return newRig(t, Config{SyzygyPath: testenv.Data(t, "syzygy/tables")})
}

func TestTablebaseScores(t *testing.T) {
	r := tableRig(t)
	r.expectBands(6, []bandCase{
		{"a win at the root", "8/8/3k4/3r4/8/8/8/Q3K3 w - - 0 1", "table"},
		{"the clock spoils it", "8/8/3k4/3r4/8/8/8/Q3K3 w - - 90 100", "draw"},
		{"a rounded DTZ overruns the clock", "8/8/6k1/3B4/3K4/4N3/8/8 w - - 54 106", "draw"},
		{"with one more ply in hand", "8/8/6k1/3B4/3K4/4N3/8/8 w - - 53 106", "table"},
		{"a drawn root", "8/8/3k4/3b4/8/8/8/R3K3 w - - 0 1", "draw"},
		{"a win does not hide the mate", "1k6/8/2K5/8/8/8/8/7R w - - 0 1", "mate"},
		{"a trade into the tables", "8/8/3k4/3r4/8/8/n7/Q3K3 w - - 0 1", "table"},
	})
	if r.thread.TablebaseHits == 0 {
		t.Error("no hits were counted")
	}
	r.expectBands(1, []bandCase{{"castling rights", "4k3/8/8/8/8/8/8/4K2R w K - 0 1", "recognised"}})
	if r.thread.TablebaseHits != 0 {
		t.Error("probed while a right to castle remained")
	}
}

func TestWithoutTheFiftyMoveRuleACursedWinIsAWin(t *testing.T) {
	setup := setupOf(t, "8/8/3k4/3r4/8/8/8/Q3K3 w - - 90 100")
	setup.IgnoreFiftyMoves = true
	if line, _ := tableRig(t).think(setup, game.Limits{Depth: 4}); bandOf(line.Score) != "table" {
		t.Errorf("got %d", line.Score)
	}
}

func TestEveryLineOfATablebaseRootIsShown(t *testing.T) {
	r, setup := tableRig(t), setupOf(t, "8/8/8/4k3/8/8/8/K2R4 w - - 0 1")
	root, _ := chess.Open(setup)
	task := split.Task{Setup: setup, Moves: root.Moves(), MultiPV: 99, Limits: game.Limits{Depth: 3}}
	result, err := split.Serial(r.searcher, r.thread, r.hub.Table, task, nil)
	if err != nil || len(result.Lines) != len(task.Moves) {
		t.Fatalf("%d lines for %d moves: %v", len(result.Lines), len(task.Moves), err)
	}
	firstDraw := slices.IndexFunc(result.Lines, func(line game.Line) bool { return bandOf(line.Score) == "draw" })
	if firstDraw != len(task.Moves)-3 { // three hang the rook
		t.Errorf("got %v", result.Lines)
	}
}

func TestATablebaseWinSurvivesARepetition(t *testing.T) {
	r := tableRig(t)
	setup := setupOf(t, "8/8/3k4/3r4/8/8/8/Q3K3 w - - 0 1 moves Qb1 Re5+ Kf1 Rd5 Ke1 Re5+ Kf1 Rd5")
	for {
		g, _ := chess.Replay(setup)
		if ending := g.Ending(); ending != chess.Ongoing {
			if ending != chess.Checkmate || g.Position.Side() != chess.Black {
				t.Errorf("ended in %v at %s", ending, g.Position.FEN())
			}
			return
		}
		line, _ := r.think(setup, game.Limits{Depth: 3})
		setup.Moves = append(setup.Moves, line.PV[0])
	}
}
