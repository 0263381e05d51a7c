package search

import (
	"testing"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/job"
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
	const fen = "4k3/pp3ppp/8/3r4/8/8/PP3PPP/R3KN2 w - - 0 1"
	r := newRig(t, Config{})
	r.value(r.at(fen, "Ne3", 8, -game.Infinite, game.Infinite))
	for history, want := range map[string]bool{"": true, " moves Ke2 Ke7 Ke1 Ke8": false} {
		r.thread.Begin(nil)
		r.value(r.at(fen+history, "Ne3", 6, -game.Infinite, game.Infinite))
		if (r.thread.Nodes == 1) != want {
			t.Errorf("after %q, the search took %d nodes", history, r.thread.Nodes)
		}
	}
}

func TestARefutedLineIsNotRecalled(t *testing.T) {
	for plies := 1; plies <= 3; plies++ {
		r, setup := newRig(t, Config{}), setupOf(t, middlegame)
		deep, _ := r.think(setup, game.Limits{Depth: 12})
		recalls := func() bool {
			r.thread.Begin(nil)
			r.value(job.Node{Path: deep.PV[:1], Depth: 7, Iteration: 8, Alpha: -game.Infinite, Beta: game.Infinite})
			return r.thread.Nodes == 1
		}
		if !recalls() {
			t.Fatal("the line is not recalled before it is refuted")
		}
		// A later search, so many plies down the line, finds that its move wins a piece.
		pos := testenv.Must(chess.ParseFEN(middlegame, false))
		for _, move := range deep.PV[:plies+1] {
			pos = pos.Play(chess.Move(move))
		}
		r.hub.Table.Store(&hashtable.Entry{Key: pos.Key() ^ r.searcher.salt, Score: -2000, Eval: game.NoScore, Depth: 12, Bound: game.Upper})
		if recalls() {
			t.Errorf("the line is recalled, though it was refuted after %d plies", plies)
		}
	}
}

func TestADrawByTheClockIsNotRecalledWithoutIt(t *testing.T) {
	r := newRig(t, Config{})
	late, _ := r.think(atClock(fortress, 97), game.Limits{Depth: 10})
	if early, _ := r.think(atClock(fortress, 0), game.Limits{Depth: 8}); max(late.Score, -late.Score) > 1 || r.thread.SelDepth < 8 {
		t.Errorf("%+v, to ply %d, after %+v", early, r.thread.SelDepth, late)
	}
}
