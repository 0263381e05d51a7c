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

// Host is what a searching thread has of its surroundings. It is concrete, so
// that nothing dynamic sits on a per-node path. Only Stop may be called from
// another goroutine.
type Host struct {
	// Counts are the searcher's to update, but for Nodes: see Visit.
	game.Counts
	// Port leads to the local table, and through it to the shared one.
	Port *Port
	// Poll, if set, is called every so many nodes. It may call Stop.
	Poll func()

	// Learn, if set, is given the lessons of other threads, as often.
	Learn func(Lesson)

	nextPoll uint64
	halt     atomic.Uint32
	watches  []watch
	settled  int // the index of the watch that was overtaken
	verdict  game.Score
}

// NewHost returns the host of a thread that has table to itself.
func NewHost(table *hashtable.Table) *Host { return NewHostAt(NewHub(table)) }

// NewHostAt returns a host that shares nothing but the hub's table, until its
// port's thresholds are lowered.
func NewHostAt(hub *Hub) *Host {
	return &Host{Port: hub.NewPort(), watches: make([]watch, 0, 4*game.MaxPly)}
}

// Begin starts the counts afresh, so that the same search stops at the same node.
func (h *Host) Begin(poll func()) {
	h.Counts, h.nextPoll, h.Poll = game.Counts{}, 0, poll
	h.Resume()
}

// Reset drops the watches of a search that did not unwind. Its claims expire.
func (h *Host) Reset() {
	h.watches = h.watches[:0]
}

// Visit counts a position made on the board.
func (h *Host) Visit() {
	h.Nodes++
	if h.Nodes >= h.nextPoll {
		h.poll()
	}
}

// Stopped reports that the search must unwind, storing and learning nothing.
func (h *Host) Stopped() bool { return h.halt.Load() != 0 }

// Stop makes the search unwind, until Resume or Begin.
func (h *Host) Stop() { h.halt.Or(stopped) }

// Resume readies a host for the next search.
func (h *Host) Resume() { h.halt.Store(0) }

func (h *Host) poll() {
	h.nextPoll = h.Nodes + pollNodes
	if h.Poll != nil {
		h.Poll()
	}
	if h.Stopped() || !h.Port.HasNews() {
		return
	}
	if h.Learn != nil {
		h.Port.Study(h.Learn)
	}
	h.lookOut()
}
