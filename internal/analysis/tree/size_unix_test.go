//go:build unix

package tree

import (
	"cmp"
	"container/heap"
	"fmt"
	"os"
	"slices"
	"syscall"
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

// madeUpLoss is what a move gives up in a made-up tree. It is the same in every
// position, so that lines transpose freely.
func madeUpLoss(move game.Move) int { return int(chess.Mix(uint64(move)) % 150) }

// makeUp fills a new tree with real chess positions and made-up scores, cheapest lines first.
func makeUp(trees *Trees, name string, positions int) error {
	var r rules
	if err := create(trees.db, name, r, r.describe(testenv.Must(r.open(chess.StartFEN)))); err != nil {
		return err
	}
	h := testenv.Must(readHeader(trees.db, name))
	g := newGraph(trees.db, h.id)
	defer g.close()
	nodes, spent := []*node{g.root()}, []int{0}
	var queue frontier
	// offer gives a node its best unexpanded move, with a line as long as a real one.
	offer := func(n *node) {
		board := testenv.Must(r.open(n.fen))
		moves := board.Moves()
		slices.SortFunc(moves, func(a, b game.Move) int { return cmp.Or(madeUpLoss(a)-madeUpLoss(b), cmp.Compare(a, b)) })
		n.state, n.rest, n.shuffling = searched, noLine, 0
		if i := len(g.edges(n)); i < len(moves) {
			loss := madeUpLoss(moves[i]) - madeUpLoss(moves[0])
			n.rest = line{game.Score(int(chess.Mix(uint64(n.id))%21) - 10 - loss), 20, board.Coordinates(moves[i])}
			for board = board.Play(moves[i]); len(n.rest.pv) < 60 && len(board.Moves()) > 0; board = board.Play(board.Moves()[0]) {
				n.rest.pv += " " + board.Coordinates(board.Moves()[0])
			}
			heap.Push(&queue, step{id: n.id, total: spent[n.id-nodes[0].id] + plyCost + errorCost*loss})
		}
	}
	offer(nodes[0])
	keys := map[key]*node{g.keyOf(r.describe(testenv.Must(r.open(chess.StartFEN)))): nodes[0]}
	for count := 1; count < positions; {
		s := heap.Pop(&queue).(step)
		n := g.node(s.id)
		board := testenv.Must(r.open(n.fen))
		to := r.describe(board.Play(testenv.Must(board.ParseMove(n.restMove()))))
		child := keys[g.keyOf(to)]
		if child == nil {
			child = g.addPosition(to, n.id)
			keys[g.keyOf(to)], nodes, spent = child, append(nodes, child), append(spent, s.total)
			if child.state != over {
				offer(child)
				child.size = 1
				count++
			}
		}
		g.addEdge(n, n.restMove(), child)
		offer(n)
	}
	nodes[0].size = 1
	for _, n := range slices.Backward(nodes) {
		n.value, n.costs = draw, [planCount]int{never, never, never, never}
		if n.first != 0 {
			g.node(n.first).size += n.size
		}
	}
	sweep := func(update func(*node) bool) {
		for changed := true; changed; {
			changed = false
			for _, n := range slices.Backward(nodes) {
				changed = update(n) || changed
			}
		}
	}
	sweep(func(n *node) bool {
		old := n.value
		n.value = g.minimax(n)
		return n.value != old
	})
	sweep(func(n *node) bool {
		old := n.costs
		for p := range planCount {
			n.costs[p] = g.leastCost(n, p)
		}
		return n.costs != old
	})
	g.touch(nodes[0])
	h.Settings = api.TreeSettings{Depth: 1, Side: api.Both}
	return save(trees.db, h, g)
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkSize shows how the work on a tree depends on its size. Making up the
// trees takes minutes, so BRETHREN_TREE_STATE may name a state folder that keeps
// them, as made-up-100000 and made-up-1000000. Nothing is cached between rounds
// except by SQLite and the system.
func BenchmarkSize(b *testing.B) {
	trees := openTrees(b, cmp.Or(os.Getenv("BRETHREN_TREE_STATE"), b.TempDir()), nil)
	for _, positions := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(positions), func(b *testing.B) {
			name := fmt.Sprint("made-up-", positions)
			if _, err := readHeader(trees.db, name); err != nil {
				if err := makeUp(trees, name, positions); err != nil {
					b.Fatal(err)
				}
			}
			measure := func(what string, work func()) {
				b.Run(what, func(b *testing.B) {
					began := processorTime()
					for b.Loop() {
						work()
					}
					b.ReportMetric((processorTime()-began).Seconds()*1000/float64(b.N), "cpu-ms/op")
				})
			}
			measure("show-root", func() { show(b, trees, name, "") })
			// The costliest position to show is the largest whose subtree is still counted exactly.
			var line string
			for at := show(b, trees, name, ""); at.Positions > countedEdges; at = show(b, trees, name, line) {
				line += " " + slices.MaxFunc(at.Moves, func(a, b api.TreeMove) int { return a.Positions%at.Positions - b.Positions%at.Positions }).SAN
			}
			measure("show-counted", func() { show(b, trees, name, line) })
			id := testenv.Must(readHeader(trees.db, name)).id
			for _, leaves := range []int{1, 64} {
				measure(fmt.Sprint("choose-", leaves), func() {
					g, chosen := newGraph(trees.db, id), 0
					defer g.close()
					for range g.leaves(g.root(), forBoth) {
						chosen++
						if chosen == leaves {
							return
						}
					}
					b.Fatal("too few leaves: ", g.err)
				})
			}
		})
	}
}
