package split

import (
	"slices"
	"testing"

	"brethren/internal/game"
	"brethren/internal/game/job"
)

// flatRoot gives each of a root's moves its score.
type flatRoot map[game.Move]game.Score

func (r flatRoot) answer(a *Assignment) *Outcome {
	if len(a.Children) > 0 {
		var outcome Outcome
		for _, child := range a.Children {
			outcome.Scouts = append(outcome.Scouts, Scout{Move: child.Move, Score: r[child.Move], Depth: child.Depth})
			if r[child.Move] > a.Node.Alpha {
				break
			}
		}
		return &outcome
	}
	if len(a.Node.Path) == 1 {
		return &Outcome{Value: job.Value{Score: -r[a.Node.Path[0]]}}
	}
	expansion := job.Expansion{Floor: -game.Infinite, Ceiling: game.Infinite}
	for _, move := range a.Order {
		expansion.Children = append(expansion.Children, job.Child{Move: move, Depth: a.Node.Depth - 1, Reduced: a.Node.Depth - 1})
	}
	return &Outcome{Spine: []job.Expansion{expansion}, Value: job.Value{Score: -r[a.Order[0]]}}
}

// searchWindow searches a line to the end of its present window, and returns the greatest event.
func (r flatRoot) searchWindow(d *Deepening, index int) (greatest Event) {
	for tree := d.open[slices.IndexFunc(d.open, func(l *lineSearch) bool { return l.index == index })].tree; !tree.over(); {
		event, _ := d.Finish(tree.jobs[0], r.answer(tree.jobs[0]), "")
		greatest = max(greatest, event)
	}
	return greatest
}

func TestALinePassesTheFirstOnlyWhenThisIterationShowsItBetter(t *testing.T) {
	for name, c := range map[string]struct {
		now     flatRoot
		windows []int // the lines that end a window, in this order
		best    game.Move
		score   game.Score
	}{
		"the second is not searched yet": {flatRoot{1: 42, 2: -300}, []int{0}, 1, 42},
		"the second has failed low":      {flatRoot{1: 42, 2: -300}, []int{0, 1}, 1, 42},
		"the first is not searched yet":  {flatRoot{1: 58, 2: 52}, []int{1}, 1, 50},
		"the first has failed high":      {flatRoot{1: 400, 2: 52}, []int{0, 1}, 1, 50},
		"the first has failed low":       {flatRoot{1: -400, 2: 44}, []int{0, 1}, 2, 44},
		"both have failed low":           {flatRoot{1: -400, 2: -500, 3: -600, 4: -600}, []int{0, 1}, 1, 50},
		"another move has failed high":   {flatRoot{1: 50, 2: 45, 4: 300}, []int{0, 1}, 4, 300},
	} {
		d := NewDeepening(&Task{Moves: []game.Move{1, 2, 3, 4}, MultiPV: 2}, game.Progress{Depth: 10}, Policy{MaxBatches: 8})
		for before := (flatRoot{1: 50, 2: 45, 4: -10}); d.Progress().Depth == 10; {
			before.searchWindow(d, d.open[0].index)
		}
		var last Event
		for _, index := range c.windows {
			last = c.now.searchWindow(d, index)
		}
		progress := d.Progress()
		if best := progress.Lines[0]; best.PV[0] != c.best || best.Score != c.score || progress.Order[0] != c.best || progress.Depth != 11 {
			t.Errorf("%s: %+v, want move %d at %d", name, progress, c.best, c.score)
		}
		if c.best != 1 && (last != Changed || d.Failure() != nil || progress.Lines[1].Score > c.score) {
			t.Errorf("%s: event %d, failure %v, lines %+v", name, last, d.Failure(), progress.Lines)
		}
	}
}
