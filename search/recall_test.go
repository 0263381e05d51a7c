package search

import (
	"testing"

	"brethren/internal/game"
)

func TestADeeperSearchIsRecalled(t *testing.T) {
	r, setup := newRig(t, Config{}), setupOf(t, middlegame)
	deep, _ := r.think(setup, game.Limits{Depth: 12})
	cold := r.host.Nodes
	again, _ := r.think(setup, game.Limits{Depth: 10})
	if again.Score != deep.Score || again.PV[0] != deep.PV[0] || len(again.PV) < 4 || r.host.Nodes > cold/10 {
		t.Errorf("%+v in %d nodes, after %+v in %d", again, r.host.Nodes, deep, cold)
	}
	if r.think(setup, game.Limits{Depth: 13}); r.host.SelDepth < 13 {
		t.Errorf("a deeper iteration reached only ply %d", r.host.SelDepth)
	}
}

func TestNothingIsRecalledWhereHistoryMayDraw(t *testing.T) {
	const fen = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"
	r := newRig(t, Config{})
	r.think(setupOf(t, fen), game.Limits{Depth: 12})
	if r.think(setupOf(t, fen), game.Limits{Depth: 8}); r.host.SelDepth >= 8 {
		t.Fatalf("with no history, the search went to ply %d", r.host.SelDepth)
	}
	if r.think(setupOf(t, fen+" moves Ng1 Ng8 Nf3 Nf6"), game.Limits{Depth: 8}); r.host.SelDepth < 8 {
		t.Errorf("after a repetition, the search went only to ply %d", r.host.SelDepth)
	}
}
