package share

import (
	"brethren/hashtable"
	"brethren/internal/game"
)

// Never is a threshold that no depth reaches.
const Never game.Depth = 1 << 20

// Thresholds are the least depths at which a thread shares each kind of work.
type Thresholds struct {
	Export        game.Depth // results go to the outbox
	Probe         game.Depth // a local miss asks the key's owner
	Claim         game.Depth // moves get ABDADA marks
	Announce      game.Depth // the marks go to other workers
	LocalHistory  game.Depth // history updates go to this worker's other threads
	RemoteHistory game.Depth // they go to other workers too

	Refute uint64 // the fewest nodes in a move whose Refuted mark goes to other workers
}

// Outbox is what a thread has collected to send to other workers.
type Outbox struct {
	Entries []hashtable.Entry
	Probes  []Probe
	Marks   []Mark
	History []HistoryUpdate

	Asked, Hits uint64 // all probes, and those that the own shard answered
}

// Probe asks a key's owner for an entry of at least this depth.
type Probe struct {
	Key   uint64
	Depth game.Depth
}

// Shards are the shards that this worker owns.
type Shards interface {
	Owns(key uint64) bool
	Answer(Probe) (hashtable.Entry, bool)
}

// outboxSize bounds each list in an outbox. More items are dropped, so that a search never waits.
const outboxSize = 1024

// Port is one thread's access to the transposition table. It reads and writes the local table, and
// collects deep results, deep misses, marks and history updates for other workers.
type Port struct {
	Thresholds
	Shards  Shards // optional
	table   *hashtable.Table
	hub     *Hub
	outbox  Outbox
	number  uint32
	applied uint64 // how much of the hub's history ring was applied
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

// Probe reads the local table for a node that is to be searched to depth. At a deep node, a missing or
// shallower entry is also requested from the key's owner.
func (p *Port) Probe(key uint64, depth game.Depth, entry *hashtable.Entry) bool {
	found := p.table.Probe(key, entry)
	if depth >= p.Thresholds.Probe && (!found || entry.Depth < depth) {
		return p.ask(Probe{key, depth}, entry) || found
	}
	return found
}

// ProbeAnyDepth is Probe, but asks the key's owner however shallow the node is.
func (p *Port) ProbeAnyDepth(key uint64, depth game.Depth, entry *hashtable.Entry) bool {
	found := p.table.Probe(key, entry)
	if p.Thresholds.Probe != Never && (!found || entry.Depth < depth) {
		return p.ask(Probe{key, depth}, entry) || found
	}
	return found
}

// ask requests an entry from its owner. This worker's own shard answers at once. Another worker's answer
// reaches the local table later.
func (p *Port) ask(probe Probe, entry *hashtable.Entry) bool {
	p.outbox.Asked++
	if p.Shards == nil || !p.Shards.Owns(probe.Key) {
		if len(p.outbox.Probes) < outboxSize {
			p.outbox.Probes = append(p.outbox.Probes, probe)
		}
		return false
	}
	answer, found := p.Shards.Answer(probe)
	if found {
		p.outbox.Hits++
		*entry = answer
		p.table.Merge(entry)
	}
	return found
}

// Store keeps a result, and collects a deep or exact one for other workers. Its key must include all that
// its score depends on, such as a repetition of the game's positions.
func (p *Port) Store(entry *hashtable.Entry) {
	p.table.Store(entry)
	exported := entry.Depth >= p.Export || entry.Bound == game.Exact && entry.Depth > 0 && p.Export != Never
	if exported && len(p.outbox.Entries) < outboxSize {
		p.outbox.Entries = append(p.outbox.Entries, *entry)
	}
}

// Shares reports whether nodes of this depth use ABDADA.
func (p *Port) Shares(depth game.Depth) bool { return depth >= p.Claim }

// ReadMark returns a move's latest mark.
func (p *Port) ReadMark(moveKey uint64) Mark { return p.hub.marks.get(moveKey) }

// WriteMark sets a move's mark for this worker's threads and, with announce, for other workers too.
func (p *Port) WriteMark(mark Mark, announce bool) {
	p.hub.marks.put(mark)
	if announce && len(p.outbox.Marks) < outboxSize {
		p.outbox.Marks = append(p.outbox.Marks, mark)
	}
}

// NearlyFull reports that the outbox may drop entries before the next poll.
func (p *Port) NearlyFull() bool { return len(p.outbox.Entries) >= outboxSize-pollNodes }

// Drain hands the outbox to send, which must not keep it, and empties it.
func (p *Port) Drain(send func(*Outbox)) {
	box := &p.outbox
	send(box)
	*box = Outbox{Entries: box.Entries[:0], Probes: box.Probes[:0], Marks: box.Marks[:0], History: box.History[:0]}
}

// HasNews reports whether another thread or worker may have written to the hub since the last call.
func (p *Port) HasNews() bool {
	news := p.hub.news.Load()
	fresh := news != p.news
	p.news = news
	return fresh || p.hub.ports.Load() > 1
}
