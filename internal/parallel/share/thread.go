package share

import (
	"sync/atomic"

	"brethren/hashtable"
	"brethren/internal/game"
)

// pollNodes is the number of nodes between two polls.
const pollNodes = 128

// The bits of Thread.halt.
const (
	stopped   = 1 << iota // the job is over
	overtaken             // another thread settled a node on this one's path
)

// Thread connects a searcher to its worker: the node counts, the stop flag and the shared tables. It is a
// struct and not an interface, so that a node makes no dynamic call. Only Stop may be called from another
// goroutine.
type Thread struct {
	// The searcher updates the Counts, except Nodes, which Visit does.
	game.Counts
	// Port gives access to the local table and the shards.
	Port *Port
	// Poll, if set, is called every pollNodes nodes. It may call Stop.
	Poll func()

	// OnHistory, if set, gets the history updates of other threads at each poll.
	OnHistory func(HistoryUpdate)

	nextPoll     uint64
	halt         atomic.Uint32
	watches      []watch
	settled      int // the index of the watch that was overtaken
	settledScore game.Score
}

// NewThread returns a thread that has table to itself.
func NewThread(table *hashtable.Table) *Thread { return NewThreadAt(NewHub(table)) }

// NewThreadAt returns a thread on hub. It shares only the hub's table, until its port's thresholds are
// lowered.
func NewThreadAt(hub *Hub) *Thread {
	return &Thread{Port: hub.NewPort(), watches: make([]watch, 0, 4*game.MaxPly)}
}

// Begin resets the counts, so that the same search polls, and stops, at the same nodes.
func (t *Thread) Begin(poll func()) {
	t.Counts, t.nextPoll, t.Poll = game.Counts{}, 0, poll
	t.Resume()
}

// Reset drops the watches of a search that ended without unwinding. Its claims are left to expire.
func (t *Thread) Reset() {
	t.watches = t.watches[:0]
}

// Visit counts a position made on the board.
func (t *Thread) Visit() {
	t.Nodes++
	if t.Nodes >= t.nextPoll {
		t.poll()
	}
}

// Stopped reports that the search must unwind, without storing entries or updating histories.
func (t *Thread) Stopped() bool { return t.halt.Load() != 0 }

// Stop makes the search unwind, until Resume or Begin.
func (t *Thread) Stop() { t.halt.Or(stopped) }

// Resume clears the stop flag, for the next search.
func (t *Thread) Resume() { t.halt.Store(0) }

func (t *Thread) poll() {
	t.nextPoll = t.Nodes + pollNodes
	if t.Poll != nil {
		t.Poll()
	}
	if t.Stopped() || !t.Port.HasNews() {
		return
	}
	if t.OnHistory != nil {
		t.Port.ApplyHistory(t.OnHistory)
	}
	t.checkWatches()
}
