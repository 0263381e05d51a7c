package search

import (
	"math/rand/v2"
	"slices"
	"testing"

	"brethren/internal/chess"
	"brethren/internal/game"
)

// Black lasts six moves, by a queen sacrifice that the search is slow to try.
func TestAStoppedSearchClaimsNoMateThatALaterMovePutsOff(t *testing.T) {
	setup := setupOf(t, "k7/2P5/b3B3/K5Qq/8/8/8/8 b - - 0 1")
	r := newRig(t, Config{})
	for nodes := uint64(4000); nodes < 30000; nodes += nodes / 8 {
		r.hub.Clear()
		r.searcher.Forget()
		if line, move := r.think(setup, game.Limits{Nodes: nodes}); line.Bound == game.Exact && line.Score < game.MatedIn(12) {
			t.Errorf("after %d nodes, %s scores %d", nodes, move, line.Score)
		}
	}
}

func TestQuiescenceSeesMostMatesInOneAndNoFalseOnes(t *testing.T) {
	r, random := newRig(t, Config{}), rand.New(rand.NewPCG(1, 2))
	start, _ := chess.ParseFEN(chess.StartFEN, false)
	there, seen := 0, 0
	for pos := start; there < 300; {
		moves := pos.LegalMoves()
		if len(moves) == 0 || pos.HalfMoves() > 50 {
			pos = start
			continue
		}
		mates := slices.ContainsFunc(moves, func(m chess.Move) bool {
			next := pos.Play(m)
			return next.InCheck() && !next.HasMoves()
		})
		if err := r.searcher.SetRoot(&game.Setup{FEN: pos.FEN()}); err != nil {
			t.Fatal(err)
		}
		found := r.searcher.quiesce(r.searcher.root, -game.Infinite, game.Infinite, pvNode) == game.MateIn(1)
		if found && !mates {
			t.Fatalf("%s has no mate in one", pos.FEN())
		}
		if mates {
			there++
		}
		if found {
			seen++
		}
		pos = pos.Play(moves[random.IntN(len(moves))])
	}
	if seen < there*2/3 {
		t.Errorf("quiescence saw %d of %d mates in one", seen, there)
	}
}
