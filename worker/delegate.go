package worker

import (
	"context"
	"errors"
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Delegate is another engine, which searches whole positions in place of the worker's threads.
type Delegate interface {
	// Name is what the engine calls itself, and Program the name of its file.
	Name() string
	Program() string
	// Takes reports whether it plays the set-up's game.
	Takes(setup *game.Setup) bool
	// Search returns the lines and counts at the task's limits, or when ctx ends. It tells observe of its
	// progress. A call waits for the one before it to return.
	Search(ctx context.Context, task split.Task, observe func(split.EngineUpdate)) (split.Iteration, error)
	// IgnoresSearchMoves reports that the engine has been seen to search moves that it was not given.
	IgnoresSearchMoves() bool
	// Forget clears the engine's table.
	Forget()
}

// delegate runs a job on the other engine. If the job is cancelled, the worker goes on without waiting for
// the engine to stop, so an engine that hangs does not hold up the built-in search.
func (w *Worker) delegate(r *runningJob) (*wire.Result, error) {
	engine := w.config.Delegate
	if engine == nil || !engine.Takes(&r.search.setup) {
		return nil, errors.New("this worker has no other engine for this game")
	}
	var (
		counted   game.Counts
		iteration split.Iteration
		err       error
	)
	observe := func(update split.EngineUpdate) {
		w.plan.account(r, wire.Effort{Counts: update.Counts.Since(counted)}, game.NoMove)
		counted = update.Counts
		if update.Warning != "" {
			w.plan.warn(r, update.Warning, engine.IgnoresSearchMoves())
		}
		if update.Progress != nil && r.ctx.Err() == nil {
			w.plan.progress(r, wire.Result{Progress: update.Progress, Failure: update.Failure}, !r.Whole.Alone)
		}
	}
	done := make(chan struct{})
	w.running.Go(func() {
		defer close(done)
		iteration, err = engine.Search(r.ctx, taskOf(r), observe)
	})
	select {
	case <-done:
	case <-r.ctx.Done():
		sleep(time.NewTimer(stopGrace), stopGrace, done)
	}
	if r.ctx.Err() != nil {
		return nil, split.ErrStopped
	}
	return &wire.Result{Progress: &iteration.Progress}, err
}
