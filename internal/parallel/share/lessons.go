package share

import (
	"sync/atomic"

	"brethren/internal/game"
)

// HistoryUpdate is one change to a thread's move ordering, for others to make too.
// Only the game knows what its bits mean, and it must bear any.
type HistoryUpdate uint64

// lessons is a ring of the latest from all threads, here and on other workers.
// A reader that lags, or meets a writer, gets old ones: they do little harm.
type lessons struct {
	ring    [1 << 12]taught
	written atomic.Uint64
}

type taught struct {
	lesson  HistoryUpdate
	teacher uint32 // a port's number; zero for another worker
}

//go:norace
func (l *lessons) add(lesson HistoryUpdate, teacher uint32) {
	l.ring[(l.written.Add(1)-1)%uint64(len(l.ring))] = taught{lesson, teacher}
}

// ReceiveHistory takes in another worker's lesson.
func (h *Hub) ReceiveHistory(lesson HistoryUpdate) { h.lessons.add(lesson, 0) }

// SendsHistory reports whether others want what a node of this depth teaches.
func (p *Port) SendsHistory(depth game.Depth) bool { return depth >= p.Thresholds.LocalHistory }

// SendHistory gives a node's lesson to this worker's other threads, and a deep one's to other workers too.
func (p *Port) SendHistory(lesson HistoryUpdate, depth game.Depth) {
	p.hub.lessons.add(lesson, p.number)
	if depth >= p.RemoteHistory && len(p.outbox.History) < outboxSize {
		p.outbox.History = append(p.outbox.History, lesson)
	}
}

// ApplyHistory visits the lessons that others have given since the last call.
//
//go:norace
func (p *Port) ApplyHistory(learn func(HistoryUpdate)) {
	l := &p.hub.lessons
	size, written := uint64(len(l.ring)), l.written.Load()
	for p.studied = max(p.studied, written-min(written, size)); p.studied < written; p.studied++ {
		if t := l.ring[p.studied%size]; t.teacher != p.number {
			learn(t.lesson)
		}
	}
}
