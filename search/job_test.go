package search

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/chess/nnue"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
)

const middlegame = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"

// at sets the root, and names the node that some moves lead to from there.
func (r *rig) at(root, path string, depth game.Depth, alpha, beta game.Score) job.Node {
	r.Helper()
	setup := setupOf(r, root)
	if !strings.Contains(root, " moves ") {
		root += " moves"
	}
	whole := setupOf(r, root+" "+path)
	if err := r.searcher.SetRoot(setup); err != nil {
		r.Fatal(err)
	}
	return job.Node{Path: whole.Moves[len(setup.Moves):], Depth: depth, Alpha: alpha, Beta: beta, Iteration: depth + 1}
}

func (r *rig) value(node job.Node) job.Value {
	r.Helper()
	value, err := r.searcher.Search(node)
	if err != nil {
		r.Fatal(err)
	}
	return value
}

func (r *rig) expand(node job.Node, order []game.Move) job.Expansion {
	r.Helper()
	expansion, err := r.searcher.Expand(node, order)
	if err != nil {
		r.Fatal(err)
	}
	return expansion
}

func TestNoAllocationPerNode(t *testing.T) {
	r := newRig(t, Config{})
	node := r.at(middlegame, "a3", 12, -game.Infinite, game.Infinite)
	for _, claim := range []game.Depth{share.Never, 2} {
		r.thread.Port.Claim = claim
		allocations := testing.AllocsPerRun(2, func() {
			r.hub.Clear()
			r.searcher.Forget()
			r.thread.Begin(nil)
			_, _ = r.searcher.Search(node)
		})
		if allocations > 1 || r.thread.Nodes < 1000 { // the PV is allocated
			t.Errorf("%v allocations in %d nodes", allocations, r.thread.Nodes)
		}
	}
}

func TestExpandListsEveryMoveOnce(t *testing.T) {
	r := newRig(t, Config{})
	node := r.at(middlegame, "a3", 7, -game.Infinite, game.Infinite)
	value := r.value(node)
	node.Alpha, node.Beta = value.Score-15, value.Score+15
	expansion := r.expand(node, nil)
	var listed []game.Move
	var reduced, optional int
	for _, child := range expansion.Children {
		listed = append(listed, child.Move)
		if child.Reduced > child.Depth {
			t.Errorf("%+v is reduced upwards", child)
		}
		if child.Reduced < child.Depth {
			reduced++
		}
		if child.Optional {
			optional++
		}
	}
	if first := expansion.Children[0]; first.Move != value.PV[0] || first.Optional || first.Reduced != first.Depth {
		t.Errorf("the eldest is %+v, but the best move %d", first, value.PV[0])
	}
	pos, _ := chess.Open(setupOf(t, middlegame+" moves a3"))
	slices.Sort(listed)
	if !slices.Equal(listed, slices.Sorted(slices.Values(pos.Moves()))) || reduced == 0 || optional == 0 {
		t.Errorf("%d of %d moves, %d reduced and %d optional", len(listed), len(pos.Moves()), reduced, optional)
	}
	if entry := new(hashtable.Entry); !r.hub.Table.Probe(expansion.Key, entry) || entry.Score != value.Score {
		t.Errorf("the expansion's key holds %+v, not the score %d", entry, value.Score)
	}
}

func TestExpandSettlesAFinishedGame(t *testing.T) {
	r := newRig(t, Config{})
	for path, want := range map[string]game.Score{"Qg7": game.MatedIn(1), "Qf7": game.Draw} {
		got := r.expand(r.at("7k/Q7/6K1/p7/P7/8/8/8 w - - 0 1", path, 5, -game.Infinite, game.Infinite), nil)
		if len(got.Children) > 0 || got.Value.Score != want {
			t.Errorf("after %s: %+v, want the score %d", path, got, want)
		}
	}
}

func TestBadNodesAreRefused(t *testing.T) {
	r := newRig(t, Config{})
	if _, err := r.searcher.Search(job.Node{Path: []game.Move{1}, Beta: 1}); err == nil {
		t.Error("a search without a root was accepted")
	}
	good := r.at(middlegame, "a3 b3", 3, -game.Infinite, game.Infinite)
	bad := good
	bad.Path = []game.Move{good.Path[0], good.Path[0]}
	if _, err := r.searcher.Search(bad); err == nil || !strings.Contains(err.Error(), "a2a3") {
		t.Errorf("an illegal path gives the error %v", err)
	}
	if _, err := r.searcher.Expand(job.Node{Depth: 1, Beta: 1}, good.Path[1:]); err == nil {
		t.Error("an illegal root move was accepted")
	}
	fresh := newRig(t, Config{})
	if got, want := r.value(good), fresh.value(fresh.at(middlegame, "a3 b3", 3, -game.Infinite, game.Infinite)); got.Score != want.Score {
		t.Errorf("after the errors the score is %d, not %d", got.Score, want.Score)
	}
}

func TestOnlyADrawByTheClockIsPrivate(t *testing.T) {
	const dance = "Nf3 Nf6 Ng1 Ng8 "
	for _, c := range []struct {
		name, root, path string
		private          bool
	}{
		{"a third occurrence, which every key includes", chess.StartFEN + " moves " + dance + dance, "Nf3", false},
		{"the fifty moves", "r3k3/pp6/8/8/8/8/8/4K3 w - - 99 80", "Kd1", true},
		{"a repetition within the search", chess.StartFEN, "e4 Nf6 Nf3 Ng8 Ng1", false},
	} {
		r := newRig(t, Config{})
		if got := r.value(r.at(c.root, c.path, 3, 100, 101)); got.Private != c.private || got.Score*got.Score != 1 {
			t.Errorf("%s: %+v", c.name, got)
		}
	}
}

func TestKeysAreSalted(t *testing.T) {
	path := filepath.Join(t.TempDir(), "other.nnue")
	if err := nnue.Random(64, 1).Save(path); err != nil {
		t.Fatal(err)
	}
	usual, other := newRig(t, Config{}), newRig(t, Config{EvalFile: path})
	keys := map[uint64]bool{}
	for _, r := range []*rig{usual, other} {
		for _, setup := range []game.Setup{{}, {Contempt: 20}, {Contempt: -20}, {IgnoreFiftyMoves: true}} {
			if err := r.searcher.SetRoot(&setup); err != nil {
				t.Fatal(err)
			}
			keys[r.searcher.tableKey(r.searcher.root)] = true
		}
	}
	if len(keys) != 8 || usual.searcher.engine.Evaluator() == other.searcher.engine.Evaluator() {
		t.Errorf("8 settings have %d keys", len(keys))
	}
	if err := os.Truncate(path, 100); err != nil {
		t.Fatal(err)
	}
	if _, err := New(Config{EvalFile: path}); err == nil || !strings.Contains(err.Error(), "other.nnue") {
		t.Errorf("a damaged network gives the error %v", err)
	}
}

func TestStoppedSearchStoresNothing(t *testing.T) {
	r := newRig(t, Config{})
	node := r.at(middlegame, "a3", 40, -game.Infinite, game.Infinite)
	r.thread.Begin(func() {
		if r.thread.Nodes > 3000 {
			r.thread.Stop()
		}
	})
	r.value(node)
	var entry hashtable.Entry
	if r.hub.Table.Probe(r.searcher.tableKey(r.searcher.root.next), &entry) && entry.Depth > 10 || r.thread.Nodes > 3500 {
		t.Errorf("stopped after %d nodes, with the entry %+v", r.thread.Nodes, entry)
	}
}

// backRank lets White mate in two after Rc8: Rd8+ Rxd8 Rxd8.
const backRank = "r5k1/5ppp/8/8/8/8/3R1PPP/3R2K1 b - - 0 1"

func TestBusyMovesAreStillSearched(t *testing.T) {
	r := newRig(t, Config{})
	const depth = 7
	node := r.at(backRank, "Rc8", depth, game.MinMate, game.Infinite)
	expansion := r.expand(node, nil)
	for _, child := range expansion.Children[:maxDeferred] {
		r.hub.ReceiveMark(share.Mark{Key: share.MoveKey(expansion.Key, child.Move), State: share.Claimed, Depth: depth})
	}
	r.thread.Port.Claim = depth
	if got := r.value(node); got.Score != game.MateIn(4) {
		t.Errorf("with busy moves the result is %+v", got)
	}
}

func TestANodeSettledElsewhereIsLeft(t *testing.T) {
	r := newRig(t, Config{})
	node := r.at(middlegame, "a3", 40, 76, 77)
	r.thread.Port.Claim = 2
	r.thread.Begin(func() {
		if r.thread.Nodes > 2000 {
			key := r.searcher.tableKey(r.searcher.root.next)
			r.hub.Table.Merge(&hashtable.Entry{Key: key, Score: 77, Eval: game.NoScore, Depth: 40, Bound: game.Lower})
			r.hub.Notify()
		}
		if r.thread.Nodes > 100_000 {
			r.thread.Stop()
		}
	})
	if got := r.value(node); got.Score != 77 || r.thread.Stopped() || r.thread.Nodes > 2500 {
		t.Errorf("%+v after %d nodes", got, r.thread.Nodes)
	}
}

func TestThreadsShareANode(t *testing.T) {
	r := newRig(t, Config{})
	node, setup := r.at(backRank, "Rc8", 9, game.MinMate, game.MinMate+1), setupOf(t, backRank)
	var threads sync.WaitGroup
	for range 3 {
		thread := share.NewThreadAt(r.hub)
		thread.Port.Claim = 2
		searcher := r.searcher.engine.NewSearcher(thread)
		threads.Go(func() {
			if err := searcher.SetRoot(setup); err != nil {
				t.Error(err)
			}
			if value, err := searcher.Search(node); err != nil || thread.Stopped() || value.Score < node.Beta || value.Score > game.MateIn(4) {
				t.Errorf("%+v, error %v", value, err)
			}
		})
	}
	threads.Wait()
}
