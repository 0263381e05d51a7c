package share

import (
	"brethren/hashtable"
	"brethren/internal/game"
)

// Never is a threshold that no depth reaches.
const Never game.Depth = 1 << 20

// Thresholds are the least depths at which a thread deals with others.
type Thresholds struct {
	Export   game.Depth // results go to the outbox
	Probe    game.Depth // a local miss asks the key's owner
	Claim    game.Depth // moves are marked busy
	Announce game.Depth // other workers hear of the marks
	Teach    game.Depth // what a node teaches is a Lesson
	Tell     game.Depth // other workers hear of it

	Refute uint64 // nodes, not plies, in a refutation that other workers hear of
}

// Outbox is what a thread has for other workers.
type Outbox struct {
	Entries []hashtable.Entry
	Probes  []Probe
	Marks   []Mark
	Lessons []Lesson
}

// Probe asks a key's owner for an entry of at least this depth.
type Probe struct {
	Key   uint64
	Depth game.Depth
}

// outboxSize bounds each of an outbox's lists: more is dropped, never waited for.
const outboxSize = 1024

// Port is one thread's way to the table. Beside the local reads and writes it
// collects the deep results, misses and busy marks for other workers.
type Port struct {
	Thresholds
	table   *hashtable.Table
	hub     *Hub
	outbox  Outbox
	number  uint32
	studied uint64 // lessons
	news    uint32
}

// NewPort returns a port that shares nothing until its thresholds are lowered.
func (h *Hub) NewPort() *Port {
	return &Port{
		Thresholds: Thresholds{Never, Never, Never, Never, Never, Never, 0},
		number:     h.ports.Add(1),
		table:      h.Table,
		hub:        h,
	}
}

// Prefetch starts loading the key's bucket into the cache.
func (p *Port) Prefetch(key uint64) { p.table.Prefetch(key) }

// Probe reads the local table for a node that is to be searched to depth. A
// deep miss asks the key's owner, whose answer reaches the local table later.
func (p *Port) Probe(key uint64, depth game.Depth, entry *hashtable.Entry) bool {
	found := p.table.Probe(key, entry)
	if depth >= p.Thresholds.Probe && (!found || entry.Depth < depth) && len(p.outbox.Probes) < outboxSize {
		p.outbox.Probes = append(p.outbox.Probes, Probe{key, depth})
	}
	return found
}

// Store keeps a result. A private one rests on the game's history, and stays
// on this worker.
func (p *Port) Store(entry *hashtable.Entry, private bool) {
	p.table.Store(entry)
	if entry.Depth >= p.Export && !private && len(p.outbox.Entries) < outboxSize {
		p.outbox.Entries = append(p.outbox.Entries, *entry)
	}
}

// Shares reports whether other threads may be at work on nodes of this depth.
func (p *Port) Shares(depth game.Depth) bool { return depth >= p.Claim }

// Look returns the latest news of a move.
func (p *Port) Look(moveKey uint64) Mark { return p.hub.marks.get(moveKey) }

// Mark gives news of a move to this worker's threads, and with tell to other workers too.
func (p *Port) Mark(mark Mark, tell bool) {
	p.hub.marks.put(mark)
	if tell && len(p.outbox.Marks) < outboxSize {
		p.outbox.Marks = append(p.outbox.Marks, mark)
	}
}

// Drain hands the outbox to send, which must not keep it, and empties it.
func (p *Port) Drain(send func(*Outbox)) {
	box := &p.outbox
	send(box)
	box.Entries, box.Probes, box.Marks, box.Lessons = box.Entries[:0], box.Probes[:0], box.Marks[:0], box.Lessons[:0]
}

// HasNews reports whether others may have written anything since the last call.
func (p *Port) HasNews() bool {
	news := p.hub.news.Load()
	fresh := news != p.news
	p.news = news
	return fresh || p.hub.ports.Load() > 1
}
