package split

import (
	"errors"
	"time"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
)

// Run does the jobs one at a time until perform is stopped, or until proceed,
// which hears of each change at the root, returns false.
func (d *Deepening) Run(perform func(*Work) (Outcome, error), proceed func(Event) bool) error {
	for len(d.Jobs()) > 0 {
		next := d.Jobs()[0]
		outcome, err := perform(&next.Work)
		if errors.Is(err, ErrStopped) {
			return nil
		}
		if err == nil {
			err = next.Check(&outcome)
		}
		if err != nil {
			return err
		}
		if event, _ := d.Finish(next, &outcome, ""); event != Quiet && !proceed(event) {
			break
		}
	}
	return nil
}

// Serial is the bare search: one thread and no cluster. It always finishes the
// first iteration. onIteration may be nil.
func Serial(searcher job.Searcher, host *share.Thread, table *hashtable.Table, task Task, onIteration func(Iteration)) (Iteration, error) {
	if len(task.Moves) == 0 {
		return Iteration{}, errors.New("there is no move to search")
	}
	start := time.Now()
	if err := searcher.SetRoot(task.Setup); err != nil {
		return Iteration{}, err
	}
	table.Age()
	deepening, budget := NewDeepening(&task, game.Progress{}, Policy{}), NewBudget(&task)
	host.Begin(func() {
		if deepening.progress.Depth > 0 && budget.Spent(time.Since(start), host.Nodes) {
			host.Stop()
		}
	})
	defer func() { host.Poll = nil }()

	var meter Meter
	performer := Performer{Searcher: searcher, Host: host}
	describe := func() Iteration { return meter.Describe(deepening.Progress(), host.Counts, time.Since(start)) }
	err := deepening.Run(func(work *Work) (Outcome, error) { return performer.Perform(work, 0) }, func(event Event) bool {
		if event != Deepened {
			return true
		}
		meter.Note(deepening.progress.Depth, host.Nodes)
		iteration := describe()
		budget.Note(iteration.Progress)
		if onIteration != nil {
			onIteration(iteration)
		}
		return !budget.Reached() && !budget.Enough(iteration.Elapsed) && !budget.Spent(iteration.Elapsed, host.Nodes)
	})
	return describe(), err
}
