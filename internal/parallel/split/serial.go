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
// which is told of each change at the root, returns false.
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
		event, _ := d.Finish(next, &outcome, "")
		if event != Quiet && !proceed(event) {
			break
		}
	}
	return nil
}

// Loop is iterative deepening to a task's limits, with the jobs run one at a time.
type Loop struct {
	*Deepening
	budget *Budget
	start  time.Time
}

// NewLoop starts the clock for a search that continues from earlier progress, which may be empty.
func NewLoop(task *Task, from game.Progress) *Loop {
	return &Loop{NewDeepening(task, from, Policy{}), NewBudget(task), time.Now()}
}

// Spent reports whether the running job must stop. Limits apply only after the first iteration, so
// that there is always a line. Any thread of the job may call it.
func (l *Loop) Spent(nodes uint64) bool {
	limited := l.budget.hard != Forever || l.budget.limits.Nodes > 0
	return limited && l.progress.Depth > 0 && l.budget.Spent(time.Since(l.start), nodes)
}

// Search runs until a limit is reached or perform is stopped. nodes gives the count so far, and
// observe is told of each change at the root.
func (l *Loop) Search(perform func(*Work) (Outcome, error), nodes func() uint64, observe func(Event)) error {
	return l.Run(perform, func(event Event) bool {
		observe(event)
		return event != Deepened || !l.budget.EndIteration(l.Progress(), time.Since(l.start), nodes())
	})
}

// Serial is the bare search: one thread and no cluster. onIteration may be nil.
func Serial(searcher job.Searcher, thread *share.Thread, table *hashtable.Table, task Task, onIteration func(Iteration)) (Iteration, error) {
	if len(task.Moves) == 0 {
		return Iteration{}, errors.New("there is no move to search")
	}
	loop := NewLoop(&task, game.Progress{})
	if err := searcher.SetRoot(task.Setup); err != nil {
		return Iteration{}, err
	}
	table.Age()
	thread.Begin(func() {
		if loop.Spent(thread.Nodes) {
			thread.Stop()
		}
	})
	defer func() { thread.Poll = nil }()

	var meter Meter
	performer := Performer{Searcher: searcher, Thread: thread}
	describe := func() Iteration { return meter.Describe(loop.Progress(), thread.Counts, time.Since(loop.start)) }
	perform := func(work *Work) (Outcome, error) { return performer.Perform(work, 0) }
	err := loop.Search(perform, func() uint64 { return thread.Nodes }, func(event Event) {
		if event == Deepened {
			meter.Note(loop.progress.Depth, thread.Nodes)
			if onIteration != nil {
				onIteration(describe())
			}
		}
	})
	return describe(), err
}
