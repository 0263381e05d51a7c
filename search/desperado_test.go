package search

import (
	"testing"

	"brethren/internal/chess"
	"brethren/internal/game"
)

func TestADesperadoNeedsStalemateAndACheck(t *testing.T) {
	for _, c := range []struct {
		name, fen string
		want      bool
	}{
		{"a rook", "k7/P5R1/8/4r3/8/6P1/3K4/8 b", true},
		{"a queen, and a blocked pawn", "k7/P5R1/7p/4q2P/8/6P1/3K4/8 b", true},
		{"White's rook", "8/3k4/6p1/8/4R3/8/p5r1/K7 w", true},
		{"a bishop", "k7/P5R1/8/4b3/8/6P1/3K4/8 b", false},
		{"a second piece", "k7/P5R1/8/4r2n/8/6P1/3K4/8 b", false},
		{"a pawn that can advance", "k7/P5R1/7p/4r3/8/6P1/3K4/8 b", false},
		{"a pawn that can capture", "k7/P5R1/7p/4r1PP/8/8/3K4/8 b", false},
		{"a king that can move", "k7/P7/6R1/4r3/8/6P1/3K4/8 b", false},
		{"a king that only the rook shuts in", "6rk/7p/7P/8/8/8/3Q4/2K4R b", false},
		{"a pawn that only the rook blocks", "k7/P5R1/4p3/4r3/8/6P1/3K4/8 b", false},
		{"a sheltered enemy king", "k7/P5R1/8/4r3/8/8/6PP/6NK b", false},
	} {
		pos, err := chess.ParseFEN(c.fen, false)
		if err != nil {
			t.Fatal(err)
		}
		if got := hasDesperado(&pos); got != c.want {
			t.Errorf("%s: hasDesperado is %v", c.name, got)
		}
	}
}

func TestADesperadoDrawsUnlessTheKingEscapes(t *testing.T) {
	r, limits := newRig(t, Config{}), game.Limits{Nodes: 500_000}
	if line, move := r.think(setupOf(t, "k2K4/P5R1/8/4r3/8/6P1/8/8 b"), limits); line.Score < -50 {
		t.Errorf("the rook checks for ever, but %s scores %d", move, line.Score)
	}
	if line, move := r.think(setupOf(t, "k7/P6R/8/4r3/8/1P6/1KP5/8 b"), limits); line.Score > -200 {
		t.Errorf("the king has shelter, but %s scores %d", move, line.Score)
	}
}
