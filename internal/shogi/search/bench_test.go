package search

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"time"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/parallel/split"
	"brethren/internal/shogi/board"
	"brethren/internal/shogi/variant"
	"brethren/internal/testkit/testenv"
)

// player is one thread with a table of its own.
type player struct {
	job.Searcher
	thread *share.Thread
	table  *hashtable.Table
}

func newPlayer(t testing.TB) *player {
	t.Helper()
	table, err := hashtable.New(16 << 20)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(table.Close)
	thread := share.NewThread(table)
	return &player{Engine{}.NewSearcher(thread), thread, table}
}

// rebuilding is a searcher whose board builds its attack map at every node.
type rebuilding struct{ *searcher }

func (r rebuilding) SetRoot(setup *game.Setup) error {
	err := r.searcher.SetRoot(setup)
	if err == nil {
		r.board.RebuildAtEveryMove()
	}
	return err
}

func newRebuildingPlayer(t testing.TB) *player {
	p := newPlayer(t)
	p.Searcher = rebuilding{p.Searcher.(*searcher)}
	return p
}

func (p *player) think(t testing.TB, setup *game.Setup, limits game.Limits) split.Iteration {
	t.Helper()
	task := split.Task{Setup: setup, Moves: openBoard(t, setup).Moves(nil), MultiPV: 1, Limits: limits}
	result, err := split.Serial(p.Searcher, p.thread, p.table, task, func(split.Iteration) {})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (p *player) forget() {
	p.Forget()
	p.table.Clear()
}

func openBoard(t testing.TB, setup *game.Setup) *board.Board {
	t.Helper()
	b, err := board.Open(setup)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func middlegames(t testing.TB, name string, count int) []*game.Setup {
	t.Helper()
	v := openBoard(t, &game.Setup{Variant: name}).Variant()
	setups := make([]*game.Setup, count)
	for i := range setups {
		setups[i] = &game.Setup{Variant: name, FEN: v.Format(board.Middlegame(v, rand.New(rand.NewPCG(1, uint64(i)))))}
	}
	return setups
}

// BenchmarkAttackMap searches the same trees with the incremental map and with
// one rebuilt at every node, alternately, in middlegames with open hook
// movers.
func BenchmarkAttackMap(b *testing.B) {
	for _, name := range variant.Names() {
		b.Run(name, func(b *testing.B) {
			setups := middlegames(b, name, 6)
			players := [2]*player{newPlayer(b), newRebuildingPlayer(b)}
			var nodes [2]uint64
			var spent [2]time.Duration
			for b.Loop() {
				for _, setup := range setups {
					for i, p := range players {
						p.forget()
						start := cpuTime()
						nodes[i] += p.think(b, setup, game.Limits{Nodes: 100_000}).Nodes
						spent[i] += cpuTime() - start
					}
				}
			}
			if nodes[0] != nodes[1] {
				b.Fatalf("the searches differ: %d and %d nodes", nodes[0], nodes[1])
			}
			b.ReportMetric(float64(nodes[0])/spent[0].Seconds(), "incremental-nodes/s")
			b.ReportMetric(float64(nodes[1])/spent[1].Seconds(), "rebuilt-nodes/s")
			b.ReportMetric(spent[1].Seconds()/spent[0].Seconds(), "ratio")
		})
	}
}

// BenchmarkAgainstEthereal compares nodes a second of processor time, in
// middlegames, with those of Ethereal's own chess benchmark.
func BenchmarkAgainstEthereal(b *testing.B) {
	ethereal := testenv.Program(b, "ethereal-chess")
	for _, name := range variant.Names() {
		b.Run(name, func(b *testing.B) {
			setups, p := middlegames(b, name, 6), newPlayer(b)
			var nodes, theirNodes uint64
			var spent, theirTime time.Duration
			for b.Loop() {
				for _, setup := range setups {
					p.forget()
					start := cpuTime()
					nodes += p.think(b, setup, game.Limits{Nodes: 300_000}).Nodes
					spent += cpuTime() - start
				}
				n, t := benchEthereal(b, ethereal)
				theirNodes, theirTime = theirNodes+n, theirTime+t
			}
			ours, theirs := float64(nodes)/spent.Seconds(), float64(theirNodes)/theirTime.Seconds()
			b.ReportMetric(ours, "nodes/s")
			b.ReportMetric(theirs, "ethereal-nodes/s")
			b.ReportMetric(ours/theirs, "ratio")
		})
	}
}

func benchEthereal(b *testing.B, path string) (nodes uint64, spent time.Duration) {
	command := exec.Command(path, "bench", "11")
	output, err := command.Output()
	if err != nil {
		b.Fatal(err)
	}
	_, total, _ := strings.Cut(string(output), "Nodes :")
	if _, err := fmt.Sscan(total, &nodes); err != nil {
		b.Fatalf("reading Ethereal's node count: %v", err)
	}
	return nodes, command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// BenchmarkDepthSix searches each start position to depth 6.
func BenchmarkDepthSix(b *testing.B) {
	for _, name := range variant.Names() {
		b.Run(name, func(b *testing.B) {
			p := newPlayer(b)
			for b.Loop() {
				p.forget()
				b.ReportMetric(float64(p.think(b, &game.Setup{Variant: name}, game.Limits{Depth: 6}).Nodes), "nodes")
			}
		})
	}
}
