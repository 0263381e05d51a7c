package worker

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// work runs the plan's jobs until ctx ends, as the crew's first thread.
func (w *Worker) work(ctx context.Context) {
	lowerPriority(w.config.Nice)
	for ctx.Err() == nil {
		if w.agenda.dismissed() {
			w.crew.flush(true) // before the report that ends the search: its client may save the shards
		}
		r := w.agenda.next(ctx)
		if r == nil {
			select {
			case <-ctx.Done():
			case <-w.agenda.wake:
			}
			continue
		}
		if r.Search != w.exchange.search.Load() {
			w.crew.flush(true) // on the last search's terms
		}
		w.exchange.enter(r.Search)
		w.crew.sender.begin(r.Search, r.Sharing)
		result, err := w.do(r)
		switch {
		case errors.Is(err, split.ErrStopped):
			result = nil
		case err != nil:
			w.log.Warn("a job failed", "search", r.Search, "error", err)
			result = &wire.Result{Error: err.Error()}
		}
		if r.Work == nil {
			w.crew.flush(true)
		}
		w.agenda.finish(r, result)
		if w.crew.threads[0].unflushed >= r.Sharing.FlushNodes/2 {
			w.crew.flush(false)
		}
	}
}

func (w *Worker) do(r *run) (*wire.Result, error) {
	switch delegate := w.config.Delegate; {
	case r.Work != nil:
		outcome, err := w.crew.perform(shift{ctx: r.ctx, run: r}, r.Work)
		return &wire.Result{Alpha: r.Work.Node.Alpha, Beta: r.Work.Node.Beta, Outcome: &outcome}, err
	case r.Whole == nil:
		answer, err := w.crew.study(shift{ctx: r.ctx, run: r})
		return &wire.Result{Answer: answer}, err
	case len(r.Whole.Moves) == 0:
		return nil, errors.New("there is no move to search")
	case r.Whole.Alone && delegate != nil && delegate.Takes(&r.search.setup):
		return w.delegate(r)
	}
	return w.deepen(r)
}

func taskOf(r *run) split.Task {
	return split.Task{Setup: &r.search.setup, Moves: r.Whole.Moves, MultiPV: r.Whole.MultiPV, Limits: r.Whole.Limits}
}

func (w *Worker) delegate(r *run) (*wire.Result, error) {
	iteration, err := w.config.Delegate.Search(r.ctx, taskOf(r))
	w.agenda.account(r, wire.Effort{Counts: iteration.Counts}, game.NoMove)
	if r.ctx.Err() != nil {
		return nil, split.ErrStopped
	}
	return &wire.Result{Progress: &iteration.Progress, Engine: w.config.Delegate.Name()}, err
}

// deepen searches a whole position to its limits, which hold from the second
// iteration on, so that there is always a line.
func (w *Worker) deepen(r *run) (*wire.Result, error) {
	task, start := taskOf(r), time.Now()
	if err := split.CheckProgress(&r.Whole.From, task.Moves); err != nil {
		return nil, err
	}
	deepening, budget := split.NewDeepening(&task, r.Whole.From, split.Policy{}), split.NewBudget(&task)
	var nodes atomic.Uint64
	limited := len(r.Whole.From.Lines) > 0
	spent := func(more uint64) bool {
		total := nodes.Add(more)
		return limited && budget.Spent(time.Since(start), total)
	}
	if task.Limits.Nodes == 0 && budget.Deadline() == split.Forever {
		spent = nil
	}
	err := deepening.Run(func(work *split.Work) (split.Outcome, error) {
		return w.crew.perform(shift{ctx: r.ctx, run: r, spent: spent}, work)
	}, func(event split.Event) bool {
		progress := deepening.Progress()
		if event == split.Deepened {
			limited = true
			budget.Note(progress)
			if budget.Reached() || budget.Enough(time.Since(start)) || spent != nil && spent(0) {
				return false
			}
		}
		w.agenda.progress(r, wire.Result{Progress: &progress, Failure: deepening.Failure()}, !r.Whole.Alone)
		return true
	})
	if err == nil && r.ctx.Err() != nil {
		err = split.ErrStopped
	}
	return &wire.Result{Progress: new(deepening.Progress())}, err
}

// study answers a question on the first thread.
func (c *crew) study(s shift) (answer []byte, err error) {
	t := c.threads[0]
	studier, ok := t.Searcher.(job.Studier)
	if !ok {
		return nil, errors.New("this game has no such analysis")
	}
	err = t.serve(s, func() (err error) {
		answer, err = studier.Study(s.run.Question)
		if t.Host.Stopped() {
			return split.ErrStopped
		}
		return err
	})
	return answer, err
}
