package split

import (
	"fmt"
	"math"
	"testing"
	"time"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/testkit/toy"
)

func serial(t *testing.T, name string, limits game.Limits, each func(Iteration)) (toy.Tree, Iteration) {
	table, err := hashtable.New(1 << 16)
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	thread, setup := share.NewThread(table), &game.Setup{FEN: name}
	root := toy.Root(setup)
	result, err := Serial(toy.Engine("").NewSearcher(thread), thread, table, Task{Setup: setup, Moves: root.Moves(), Limits: limits}, each)
	if err != nil {
		t.Fatal(err)
	}
	return root, result
}

func TestEveryIterationEqualsMinimax(t *testing.T) {
	for seed := range 100 {
		var seen []Iteration
		root, _ := serial(t, fmt.Sprint(seed), game.Limits{Depth: 6}, func(it Iteration) { seen = append(seen, it) })
		for i, it := range seen {
			if want := root.Minimax(game.Depth(i+1), 0); it.Lines[0].Score != want || int(it.Depth) != i+1 {
				t.Fatalf("tree %d, depth %d: got %+v, want %d", seed, i+1, it.Progress, want)
			}
		}
		last, nodes := seen[5], float64(seen[5].Nodes)
		if last.EBF != nodes/float64(seen[4].Nodes) || last.EBF2 != math.Sqrt(nodes/float64(seen[3].Nodes)) || last.MeanBranching != nodes/float64(last.Interior) {
			t.Fatalf("tree %d: %+v after %d and %d nodes", seed, last, seen[3].Nodes, seen[4].Nodes)
		}
	}
}

func TestANodeLimitStillGivesALine(t *testing.T) {
	for _, limit := range []uint64{1, 5000} {
		if _, result := serial(t, "wide", game.Limits{Nodes: limit}, nil); result.Depth < 1 || result.Nodes < limit || result.Nodes > limit+200 {
			t.Errorf("limit %d: depth %d after %d nodes", limit, result.Depth, result.Nodes)
		}
	}
}

// A node's pruned moves are searched only if it would lose without them.
func TestOptionalMovesSaveALostNode(t *testing.T) {
	for eldest, wantJobs := range map[game.Score]int{-50: 0, game.MatedIn(3): 1} {
		open := job.Expansion{Floor: -game.Infinite, Ceiling: game.Infinite}
		root, reply := open, open
		root.Children, reply.Children = []job.Child{{Move: 1}}, []job.Child{{Move: 2}, {Move: 3, Optional: true}}
		d := NewDeepening(&Task{Moves: []game.Move{1}}, game.Progress{}, Policy{})
		event, _ := d.Finish(d.Jobs()[0], &Outcome{Spine: []job.Expansion{root, reply}, Value: job.Value{Score: -eldest}}, "")
		if wantJobs == 0 && event != Deepened || wantJobs == 1 && (event == Deepened || d.Jobs()[0].Children[0].Move != 3) {
			t.Errorf("after an eldest of %d: event %d, job %+v", eldest, event, d.Jobs()[0])
		}
	}
}

func TestOutcomesThatDoNotFitAreRefused(t *testing.T) {
	descent, scouts := Work{Order: []game.Move{1, 2}}, Work{Children: []job.Child{{Move: 1}}}
	spine := func(moves ...game.Move) (outcome Outcome) {
		outcome.Spine = make([]job.Expansion, 1)
		for _, move := range moves {
			outcome.Spine[0].Children = append(outcome.Spine[0].Children, job.Child{Move: move})
		}
		return outcome
	}
	for i, outcome := range []Outcome{{}, spine(), spine(1, 1), spine(3)} {
		if descent.Check(&outcome) == nil {
			t.Errorf("descent %d was taken", i)
		}
	}
	for i, outcome := range []Outcome{{}, {Scouts: []Scout{{Move: 2}}}, {Scouts: []Scout{{Move: 1, Score: game.Infinite}}}} {
		if scouts.Check(&outcome) == nil {
			t.Errorf("scouts %d were taken", i)
		}
	}
}

// Even if every move takes all that it may, and the overhead too, the flag stands.
func TestTheClockNeverRunsOut(t *testing.T) {
	const ms = time.Millisecond
	for _, start := range []game.Clock{
		{Remaining: 2000 * ms, Increment: 20 * ms, Overhead: 10 * ms},
		{Remaining: 100 * ms, Increment: 1000 * ms, Overhead: 10 * ms},
		{Remaining: 5 * time.Minute, MovesToGo: 40, Overhead: 30 * ms},
	} {
		clock := start
		for move := range 300 {
			clock.Remaining -= NewBudget(&Task{Limits: game.Limits{Clock: &clock}}).Deadline() + clock.Overhead
			if clock.Remaining <= 0 {
				t.Fatalf("%+v: lost on move %d", start, move)
			}
			clock.Remaining += clock.Increment
			clock.MovesToGo = max(clock.MovesToGo-1, 0)
			if start.MovesToGo > 0 && clock.MovesToGo == 0 {
				clock.Remaining, clock.MovesToGo = clock.Remaining+start.Remaining, start.MovesToGo
			}
		}
	}
}

func TestDoubtEarnsTime(t *testing.T) {
	enough := func(effort float64, moves ...game.Move) (elapsed time.Duration) {
		budget := NewBudget(&Task{Moves: []game.Move{1, 2}, Limits: game.Limits{Clock: &game.Clock{Remaining: time.Minute}}})
		for _, move := range moves {
			budget.EndIteration(game.Progress{Lines: []game.Line{{PV: []game.Move{move}}}, Effort: effort}, 0, 0)
		}
		for !budget.Enough(elapsed) {
			elapsed += time.Millisecond
		}
		return elapsed
	}
	if sure, changed, contested := enough(0.9, 1, 1, 1), enough(0.9, 1, 1, 2), enough(0.3, 1, 1, 1); changed <= sure || contested <= sure {
		t.Errorf("sure %v, after a change %v, contested %v", sure, changed, contested)
	}
}
