package split

import (
	"slices"
	"testing"

	"brethren/internal/game"
)

// sideBySideAt11 has finished depth 11 for three lines, and has just started them side by side on depth 12.
func sideBySideAt11(limit game.Depth, scores flatRoot) *Deepening {
	task := &Task{Moves: []game.Move{1, 2, 3, 4}, MultiPV: 3, Limits: game.Limits{Depth: limit}}
	d := NewDeepening(task, game.Progress{Depth: 10}, Policy{MaxBatches: 8})
	for d.Progress().Depth == 10 {
		scores.searchWindow(d, d.open[0].index)
	}
	return d
}

func jobsAt(d *Deepening, iteration game.Depth) []*Assignment {
	return slices.DeleteFunc(d.Jobs(), func(j *Assignment) bool { return j.Node.Iteration != iteration })
}

func TestAHeadStartCountsOnlyInItsOwnIteration(t *testing.T) {
	now, next := flatRoot{1: 50, 2: 30, 3: 10}, flatRoot{1: 200, 2: 30, 3: 10}
	d := sideBySideAt11(0, now)
	now.searchWindow(d, 0)
	windows := 0
	for ; len(jobsAt(d, 13)) > 0; windows++ {
		j := jobsAt(d, 13)[0]
		if event, _ := d.Finish(j, next.answer(j), ""); j.Urgent || event != Quiet {
			t.Fatalf("the job %+v gave the event %d", j, event)
		}
	}
	now.searchWindow(d, 1)
	event := now.searchWindow(d, 2)
	if p := d.Progress(); windows < 2 || event != Deepened || p.Depth != 12 || p.Lines[0].Score != now[1] {
		t.Fatalf("after %d windows ahead: event %d, %+v", windows, event, p)
	}
	for d.Progress().Depth == 12 {
		j := jobsAt(d, 13)[0]
		if !j.Urgent || slices.Contains(j.Order, 1) {
			t.Fatalf("the next iteration has the job %+v", j)
		}
		d.Finish(j, next.answer(j), "")
	}
	if line := d.Progress().Lines[0]; line.Score != next[1] || line.Bound != game.Exact {
		t.Errorf("the next iteration has the line %+v", line)
	}
}

func TestAHeadStartsFailLowLetsAnotherLineLead(t *testing.T) {
	now, next := flatRoot{1: 50, 2: 30, 3: 10}, flatRoot{1: -200, 2: 30, 3: 10}
	d := sideBySideAt11(0, now)
	now.searchWindow(d, 0)
	j := jobsAt(d, 13)[0]
	d.Finish(j, next.answer(j), "")
	now.searchWindow(d, 1)
	now.searchWindow(d, 2)
	if p := d.Progress(); p.Depth != 12 || p.Lines[0].Score != now[1] {
		t.Fatalf("the iteration ended with %+v", p)
	}
	if event, p := next.searchWindow(d, 1), d.Progress(); event != Changed || p.Lines[0].PV[0] != 2 || p.Lines[2].Bound != game.Upper {
		t.Errorf("event %d, %+v", event, p)
	}
}

func TestNoHeadStartGoesBeyondTheDepthLimit(t *testing.T) {
	scores := flatRoot{1: 50, 2: 30, 3: 10}
	for limit, want := range map[game.Depth]int{12: 0, 13: 1} {
		d := sideBySideAt11(limit, scores)
		scores.searchWindow(d, 0)
		if got := len(jobsAt(d, 13)); got != want {
			t.Errorf("with a limit of %d there are %d jobs ahead, want %d", limit, got, want)
		}
	}
}
