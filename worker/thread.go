package worker

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// threadRun is one uninterrupted run of a job on a thread.
type threadRun struct {
	ctx context.Context
	job *runningJob
	// spent, if set, is given the newly searched nodes, and reports whether a limit is reached.
	spent func(nodes uint64) bool
}

// thread is a searcher, connected to the rest of the worker.
type thread struct {
	split.Performer
	index  int
	engine job.Engine
	plan   *planState
	sender *sender
	pacer  *pacer
	stale  atomic.Bool // the searcher's histories must be cleared before its next run
	root   *search

	current   threadRun
	polled    uint64 // the node count at the last poll
	unflushed uint64 // nodes
	behind    time.Duration
	accounted game.Counts
}

func newThread(config Config, index int, sender *sender, plan *planState) *thread {
	t := &thread{
		index: index, engine: config.Engine, plan: plan, sender: sender,
		pacer: newPacer(float64(config.MaxNPS) / float64(config.Threads)),
	}
	t.Thread = share.NewThreadAt(sender.exchange.hub)
	t.Thread.Poll, t.Thread.Port.Shards = t.poll, sender.exchange
	t.Searcher = t.engine.NewSearcher(t.Thread)
	return t
}

func (t *thread) perform(s threadRun, work *split.Work, helperIndex int) (outcome split.Outcome, err error) {
	err = t.run(s, func() (err error) {
		outcome, err = t.Perform(work, helperIndex)
		return err
	})
	return outcome, err
}

// run prepares the searcher, calls do, and counts the work.
func (t *thread) run(s threadRun, do func() error) (err error) {
	if s.ctx.Err() != nil {
		return split.ErrStopped
	}
	defer func() {
		// A job comes from another machine, so a bad one must fail without crashing the worker.
		if cause := recover(); cause != nil {
			t.root, err = nil, fmt.Errorf("the search failed: %v", cause)
			t.Thread.Reset()
			t.Searcher = t.engine.NewSearcher(t.Thread) // the old one is left in the middle of its path
		}
	}()
	if t.stale.Swap(false) {
		t.Searcher.Forget()
		t.root = nil
	}
	if t.root != s.job.search {
		t.root = nil
		if err := t.Searcher.SetRoot(&s.job.search.setup); err != nil {
			return err
		}
		t.root = s.job.search
	}
	t.current, t.polled, t.accounted = s, 0, game.Counts{}
	t.Thread.Port.Thresholds = t.sender.thresholds()
	t.Thread.Begin(t.Thread.Poll)
	t.pacer.resume()
	err = do()
	t.countNodes()
	t.account()
	return err
}

// poll runs between nodes. It applies stops and limits, and sends batches and counts.
func (t *thread) poll() {
	if t.countNodes() || t.current.ctx.Err() != nil {
		t.Thread.Stop()
	}
	if t.unflushed >= max(t.current.job.Sharing.FlushNodes, 1) || t.Thread.Port.NearlyFull() {
		t.flush()
	}
	unaccounted, asked := t.Thread.Nodes-t.accounted.Nodes, t.current.job.ReportNodes
	if unaccounted >= accountNodes || asked > 0 && unaccounted >= asked {
		t.account()
	}
}

// countNodes counts and paces the latest nodes, and reports whether a limit is reached.
func (t *thread) countNodes() (spent bool) {
	nodes := t.Thread.Nodes - t.polled
	t.polled = t.Thread.Nodes
	t.unflushed += nodes
	t.behind += t.pacer.wait(t.current.ctx, nodes)
	return t.current.spent != nil && t.current.spent(nodes)
}

func (t *thread) flush() {
	t.Thread.Announce()
	t.Thread.Port.Drain(func(outbox *share.Outbox) { t.sender.take(outbox, t.unflushed) })
	t.unflushed = 0
	t.Thread.Port.Thresholds = t.sender.thresholds()
}

func (t *thread) account() {
	effort := wire.Effort{Behind: t.behind, Counts: t.Thread.Since(t.accounted)}
	t.accounted, t.behind = t.Thread.Counts, 0
	rootMove := game.NoMove
	if t.index == 0 {
		rootMove = t.RootMove()
	}
	t.plan.account(t.current.job, effort, rootMove)
}
