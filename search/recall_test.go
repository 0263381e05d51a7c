package search

import (
	"testing"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

func TestADeeperSearchIsRecalled(t *testing.T) {
	r, setup := newRig(t, Config{}), setupOf(t, middlegame)
	deep, _ := r.think(setup, game.Limits{Depth: 12})
	cold := r.thread.Nodes
	again, _ := r.think(setup, game.Limits{Depth: 10})
	if again.Score != deep.Score || again.PV[0] != deep.PV[0] || len(again.PV) < 4 || r.thread.Nodes > cold/10 {
		t.Errorf("%+v in %d nodes, after %+v in %d", again, r.thread.Nodes, deep, cold)
	}
	r.think(setup, game.Limits{Depth: 13})
	if r.thread.SelDepth < 13 {
		t.Errorf("a deeper iteration reached only ply %d", r.thread.SelDepth)
	}
}

func TestNothingIsRecalledWhereHistoryMayDraw(t *testing.T) {
	const fen = "r1bqkb1r/pppp1ppp/2n2n2/4p3/2B1P3/5N2/PPPP1PPP/RNBQK2R w KQkq - 4 4"
	r := newRig(t, Config{})
	r.think(setupOf(t, fen), game.Limits{Depth: 12})
	r.think(setupOf(t, fen), game.Limits{Depth: 8})
	if r.thread.SelDepth >= 8 {
		t.Fatalf("with no history, the search went to ply %d", r.thread.SelDepth)
	}
	r.think(setupOf(t, fen+" moves Ng1 Ng8 Nf3 Nf6"), game.Limits{Depth: 8})
	if r.thread.SelDepth < 8 {
		t.Errorf("after a repetition, the search went only to ply %d", r.thread.SelDepth)
	}
}

func TestARefutedLineIsNotRecalled(t *testing.T) {
	for plies := 1; plies <= 3; plies++ {
		r, setup := newRig(t, Config{}), setupOf(t, middlegame)
		deep, _ := r.think(setup, game.Limits{Depth: 12})
		// A later search, so many plies down the line, finds that its move wins a piece.
		pos := testenv.Must(chess.ParseFEN(middlegame, false))
		for _, move := range deep.PV[:plies+1] {
			pos = pos.Play(chess.Move(move))
		}
		r.hub.Table.Store(&hashtable.Entry{Key: pos.Key() ^ r.searcher.salt, Score: -2000, Eval: game.NoScore, Depth: 12, Bound: game.Upper})
		r.think(setup, game.Limits{Depth: 8})
		if r.thread.SelDepth < 8 {
			t.Errorf("refuted after %d plies, the line was searched only to ply %d", plies, r.thread.SelDepth)
		}
	}
}

func TestADrawByTheClockIsNotRecalledWithoutIt(t *testing.T) {
	const board = "4k3/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/8/8/1N2K1N1 w - - "
	r := newRig(t, Config{})
	late, _ := r.think(setupOf(t, board+"97 90"), game.Limits{Depth: 10})
	if early, _ := r.think(setupOf(t, board+"0 90"), game.Limits{Depth: 8}); max(late.Score, -late.Score) > 1 || r.thread.SelDepth < 8 {
		t.Errorf("%+v, to ply %d, after %+v", early, r.thread.SelDepth, late)
	}
}
