package search

import (
	"testing"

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
