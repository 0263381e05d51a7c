package share

import (
	"sync/atomic"

	"brethren/hashtable"
	"brethren/internal/game"
)

// pollNodes is how often a searching thread looks up from its work.
const pollNodes = 128

// The bits of Host.halt.
const (
	stopped   = 1 << iota // the job is over
	overtaken             // another thread settled a node on this one's path
)

// Thread is what a searching thread has of its surroundings. It is concrete, so
// that nothing dynamic sits on a per-node path. Only Stop may be called from
// another goroutine.
type Thread struct {
	// Counts are the searcher's to update, but for Nodes: see Visit.
	game.Counts
	// Port leads to the local table, and through it to the shared one.
	Port *Port
	// Poll, if set, is called every so many nodes. It may call Stop.
	Poll func()

	// OnHistory, if set, is given the lessons of other threads, as often.
	OnHistory func(HistoryUpdate)

	nextPoll uint64
	halt     atomic.Uint32
	watches  []watch
	settled  int // the index of the watch that was overtaken
	verdict  game.Score
}

// NewThread returns the host of a thread that has table to itself.
func NewThread(table *hashtable.Table) *Thread { return NewThreadAt(NewHub(table)) }

// NewThreadAt returns a host that shares nothing but the hub's table, until its
// port's thresholds are lowered.
func NewThreadAt(hub *Hub) *Thread {
	return &Thread{Port: hub.NewPort(), watches: make([]watch, 0, 4*game.MaxPly)}
}

// Begin starts the counts afresh, so that the same search stops at the same node.
func (h *Thread) Begin(poll func()) {
	h.Counts, h.nextPoll, h.Poll = game.Counts{}, 0, poll
	h.Resume()
}

// Reset drops the watches of a search that did not unwind. Its claims expire.
func (h *Thread) Reset() {
	h.watches = h.watches[:0]
}

// Visit counts a position made on the board.
func (h *Thread) Visit() {
	h.Nodes++
	if h.Nodes >= h.nextPoll {
		h.poll()
	}
}

// Stopped reports that the search must unwind, storing and learning nothing.
func (h *Thread) Stopped() bool { return h.halt.Load() != 0 }

// Stop makes the search unwind, until Resume or Begin.
func (h *Thread) Stop() { h.halt.Or(stopped) }

// Resume readies a host for the next search.
func (h *Thread) Resume() { h.halt.Store(0) }

func (h *Thread) poll() {
	h.nextPoll = h.Nodes + pollNodes
	if h.Poll != nil {
		h.Poll()
	}
	if h.Stopped() || !h.Port.HasNews() {
		return
	}
	if h.OnHistory != nil {
		h.Port.ApplyHistory(h.OnHistory)
	}
	h.lookOut()
}
