package search

import (
	"strings"
	"testing"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/job"
	"brethren/internal/split"
)

// rig is one thread with its own table.
type rig struct {
	testing.TB
	table    *hashtable.Table
	host     *job.Host
	searcher *searcher
}

func newRig(t testing.TB, config Config) *rig {
	t.Helper()
	engine, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	table, err := hashtable.New(16 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(table.Close)
	host := job.NewHost(table)
	return &rig{t, table, host, engine.NewSearcher(host).(*searcher)}
}

// setupOf reads a FEN, and the moves after the word "moves".
func setupOf(t testing.TB, text string) *game.Setup {
	t.Helper()
	fen, moves, _ := strings.Cut(text, " moves ")
	pos, err := chess.ParseFEN(fen, false)
	if err != nil {
		t.Fatal(err)
	}
	setup := &game.Setup{FEN: fen}
	for _, word := range strings.Fields(moves) {
		m, err := pos.ParseMove(word)
		if err != nil {
			t.Fatal(err)
		}
		setup.Moves, pos = append(setup.Moves, game.Move(m)), pos.Play(m)
	}
	return setup
}

// think searches a root, checks that the best line is legal and that a mate's
// ends in mate, and returns the line with its first move in SAN.
func (r *rig) think(setup *game.Setup, limits game.Limits) (game.Line, string) {
	r.Helper()
	root, err := chess.Open(setup)
	if err != nil {
		r.Fatal(err)
	}
	result, err := split.Serial(r.searcher, r.host, r.table, split.Task{Setup: setup, Moves: root.Moves(), Limits: limits}, nil)
	if err != nil {
		r.Fatal(err)
	}
	line := result.Lines[0]
	pos, _ := chess.FromPublic(root)
	for _, move := range line.PV {
		if pos.Check(move) == chess.NoMove {
			r.Fatalf("%s: the line has the illegal move %v", root.FEN(), chess.Move(move))
		}
		pos = pos.Play(chess.Move(move))
	}
	if plies := int(game.Mate - max(line.Score, -line.Score)); line.Score.IsMate() && line.Bound == game.Exact &&
		(len(line.PV) != plies || !pos.Public().Lost()) {
		r.Errorf("%s: a mate in %d plies has a line of %d, which ends in %s", root.FEN(), plies, len(line.PV), pos.FEN())
	}
	return line, root.SAN(line.PV[0])
}

func TestAwkwardRoots(t *testing.T) {
	r := newRig(t, Config{})
	for _, c := range []struct {
		name, root, move string
		score            game.Score
	}{
		{"218 moves", "3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - -", "", game.MateIn(1)},
		{"one repetition", "8/5K1k/N4R2/P6P/8/8/1P5P/8 b - - 33 66 moves h7h8 f6g6 h8h7 g6f6", "Kh8", game.MatedIn(2)},
		{"mate on the hundredth half-move", "8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113", "Rh3#", game.MateIn(1)},
		{"back rank", "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1", "Ra8#", game.MateIn(1)},
	} {
		line, move := r.think(setupOf(t, c.root), game.Limits{Depth: 14})
		if line.Score != c.score || c.move != "" && move != c.move {
			t.Errorf("%s: %s scores %d, want %s and %d", c.name, move, line.Score, c.move, c.score)
		}
	}
}
