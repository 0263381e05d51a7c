package worker

import (
	"context"
	"errors"
	"sync/atomic"

	"brethren/internal/game/job"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// work runs the plan's jobs until ctx ends. Its goroutine is the pool's first thread.
func (w *Worker) work(ctx context.Context) {
	lowerPriority(w.config.Nice)
	for ctx.Err() == nil {
		if w.plan.isEmpty() {
			w.pool.flush(true) // before the report that ends the search: its client may save the shards
		}
		r := w.plan.next(ctx)
		if r == nil {
			select {
			case <-ctx.Done():
			case <-w.plan.wake:
			}
			continue
		}
		if r.Search != w.exchange.search.Load() {
			w.pool.flush(true) // while the last search's sharing settings still apply
		}
		w.exchange.enter(r.Search)
		w.pool.sender.begin(r.Search, r.Sharing)
		result, err := w.do(r)
		switch {
		case errors.Is(err, split.ErrStopped):
			result = nil
		case err != nil:
			w.log.Warn("a job failed", "search", r.Search, "error", err)
			result = &wire.Result{Error: err.Error()}
		}
		if r.Work == nil {
			w.pool.flush(true)
		}
		w.plan.finish(r, result)
		if w.pool.threads[0].unflushed >= r.Sharing.FlushNodes/2 {
			w.pool.flush(false)
		}
	}
}

func (w *Worker) do(r *runningJob) (*wire.Result, error) {
	switch {
	case r.Work != nil:
		outcome, err := w.pool.perform(threadRun{ctx: r.ctx, job: r}, r.Work)
		return &wire.Result{Alpha: r.Work.Node.Alpha, Beta: r.Work.Node.Beta, Outcome: &outcome}, err
	case r.Whole == nil:
		answer, err := w.pool.study(threadRun{ctx: r.ctx, job: r})
		return &wire.Result{Answer: answer}, err
	case len(r.Whole.Moves) == 0:
		return nil, errors.New("there is no move to search")
	case r.Whole.Delegate:
		return w.delegate(r)
	}
	return w.deepen(r)
}

func taskOf(r *runningJob) split.Task {
	return split.Task{Setup: &r.search.setup, Moves: r.Whole.Moves, MultiPV: r.Whole.MultiPV, Limits: r.Whole.Limits}
}

// deepen searches a whole position to its limits.
func (w *Worker) deepen(r *runningJob) (*wire.Result, error) {
	task := taskOf(r)
	if err := split.CheckProgress(&r.Whole.From, task.Moves); err != nil {
		return nil, err
	}
	loop := split.NewLoop(&task, r.Whole.From)
	var nodes atomic.Uint64
	run := threadRun{ctx: r.ctx, job: r, spent: func(more uint64) bool { return loop.Spent(nodes.Add(more)) }}
	perform := func(work *split.Work) (split.Outcome, error) { return w.pool.perform(run, work) }
	err := loop.Search(perform, nodes.Load, func(split.Event) {
		w.plan.progress(r, wire.Result{Progress: new(loop.Progress()), Failure: loop.Failure()}, !r.Whole.Alone)
	})
	if err == nil && r.ctx.Err() != nil {
		err = split.ErrStopped
	}
	return &wire.Result{Progress: new(loop.Progress())}, err
}

// study answers a question on the first thread.
func (p *threadPool) study(s threadRun) (answer []byte, err error) {
	t := p.threads[0]
	studier, ok := t.Searcher.(job.Studier)
	if !ok {
		return nil, errors.New("this game has no such analysis")
	}
	err = t.run(s, func() (err error) {
		answer, err = studier.Study(s.job.Question)
		if t.Thread.Stopped() {
			return split.ErrStopped
		}
		return err
	})
	return answer, err
}

// rank answers from the tablebases, beside whatever job the threads are on.
func (w *Worker) rank(request *wire.RankRequest) {
	ranking, err := w.ranker.Rank(&split.Task{Setup: &request.Setup, Moves: request.Moves, MultiPV: request.MultiPV})
	if err != nil {
		w.log.Warn("cannot rank a root's moves by the tablebases", "search", request.Search, "error", err)
	}
	w.plan.reportRanking(&wire.RankResult{Search: request.Search, Ranking: ranking})
}
