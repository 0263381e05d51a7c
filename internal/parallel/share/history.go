package share

import (
	"sync/atomic"

	"brethren/internal/game"
)

// HistoryUpdate is one change to a thread's history tables, for other threads to apply too. Only the game
// knows what its bits mean, and it must accept any value.
type HistoryUpdate uint64

// historyRing is a ring buffer of the latest updates from all threads, local and remote. A reader that
// lags or races with a writer gets old updates, which do little harm.
type historyRing struct {
	ring    [1 << 12]sentUpdate
	written atomic.Uint64
}

type sentUpdate struct {
	update HistoryUpdate
	sender uint32 // a port's number; zero for another worker
}

//go:norace
func (l *historyRing) add(update HistoryUpdate, sender uint32) {
	l.ring[(l.written.Add(1)-1)%uint64(len(l.ring))] = sentUpdate{update, sender}
}

// ReceiveHistory adds an update from another worker.
func (h *Hub) ReceiveHistory(update HistoryUpdate) { h.history.add(update, 0) }

// SendsHistory reports whether the updates from a node of this depth go to other threads.
func (p *Port) SendsHistory(depth game.Depth) bool { return depth >= p.LocalHistory }

// SendHistory sends an update to this worker's other threads and, from a deep node, to other workers too.
func (p *Port) SendHistory(update HistoryUpdate, depth game.Depth) {
	p.hub.history.add(update, p.number)
	if depth >= p.RemoteHistory && len(p.outbox.History) < outboxSize {
		p.outbox.History = append(p.outbox.History, update)
	}
}

// ApplyHistory calls apply with each update that other threads have sent since the last call.
//
//go:norace
func (p *Port) ApplyHistory(apply func(HistoryUpdate)) {
	l := &p.hub.history
	size, written := uint64(len(l.ring)), l.written.Load()
	for p.applied = max(p.applied, written-min(written, size)); p.applied < written; p.applied++ {
		if t := l.ring[p.applied%size]; t.sender != p.number {
			apply(t.update)
		}
	}
}
