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

// shift is one spell of work for a job.
type shift struct {
	ctx context.Context
	run *run
	// spent, if set, takes in more nodes and reports that a limit is reached.
	spent func(nodes uint64) bool
}

// thread is a searcher with its way to the rest of the worker.
type thread struct {
	split.Performer
	index  int
	engine job.Engine
	agenda *agenda
	sender *sender
	pacer  *pacer
	stale  atomic.Bool // the searcher must forget
	root   *search

	shift     shift
	polled    uint64 // the host's nodes at the last poll
	unflushed uint64 // nodes
	behind    time.Duration
	accounted game.Counts
}

func newThread(config Config, index int, sender *sender, agenda *agenda) *thread {
	t := &thread{
		index: index, engine: config.Engine, agenda: agenda, sender: sender,
		pacer: newPacer(float64(config.MaxNPS) / float64(config.Threads)),
	}
	t.Host = share.NewThreadAt(sender.exchange.hub)
	t.Host.Poll, t.Host.Port.Shards = t.poll, sender.exchange
	t.Searcher = t.engine.NewSearcher(t.Host)
	return t
}

func (t *thread) perform(s shift, work *split.Work, lane int) (outcome split.Outcome, err error) {
	err = t.serve(s, func() (err error) {
		outcome, err = t.Perform(work, lane)
		return err
	})
	return outcome, err
}

// serve readies the searcher for a shift, runs do, and books the work.
func (t *thread) serve(s shift, do func() error) (err error) {
	if s.ctx.Err() != nil {
		return split.ErrStopped
	}
	defer func() {
		// A job comes from another machine: a bad one fails, and the worker lives.
		if cause := recover(); cause != nil {
			t.root, err = nil, fmt.Errorf("the search failed: %v", cause)
			t.Host.Reset()
			t.Searcher = t.engine.NewSearcher(t.Host) // the old one is left in the middle of its path
		}
	}()
	if t.stale.Swap(false) {
		t.Searcher.Forget()
		t.root = nil
	}
	if t.root != s.run.search {
		t.root = nil
		if err := t.Searcher.SetRoot(&s.run.search.setup); err != nil {
			return err
		}
		t.root = s.run.search
	}
	t.shift, t.polled, t.accounted = s, 0, game.Counts{}
	t.Host.Port.Thresholds = t.sender.thresholds()
	t.Host.Begin(t.Host.Poll)
	t.pacer.resume()
	err = do()
	t.catchUp()
	t.account()
	return err
}

// poll is the thread's look at the world between nodes.
func (t *thread) poll() {
	if t.catchUp() || t.shift.ctx.Err() != nil {
		t.Host.Stop()
	}
	if t.unflushed >= max(t.shift.run.Sharing.FlushNodes, 1) {
		t.flush()
	}
	unaccounted, asked := t.Host.Nodes-t.accounted.Nodes, t.shift.run.ReportNodes
	if unaccounted >= accountNodes || asked > 0 && unaccounted >= asked {
		t.account()
	}
}

// catchUp pays for the latest nodes, and reports whether they passed a limit.
func (t *thread) catchUp() (spent bool) {
	nodes := t.Host.Nodes - t.polled
	t.polled = t.Host.Nodes
	t.unflushed += nodes
	t.behind += t.pacer.pay(t.shift.ctx, nodes)
	return t.shift.spent != nil && t.shift.spent(nodes)
}

func (t *thread) flush() {
	t.Host.Announce()
	t.Host.Port.Drain(func(outbox *share.Outbox) { t.sender.take(outbox, t.unflushed) })
	t.unflushed = 0
	t.Host.Port.Thresholds = t.sender.thresholds()
}

func (t *thread) account() {
	effort := wire.Effort{Behind: t.behind, Counts: t.Host.Since(t.accounted)}
	t.accounted, t.behind = t.Host.Counts, 0
	rootMove := game.NoMove
	if t.index == 0 {
		rootMove = t.RootMove()
	}
	t.agenda.account(t.shift.run, effort, rootMove)
}
