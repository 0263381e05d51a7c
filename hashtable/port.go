package hashtable

import "brethren/internal/game"

// Never is a threshold that no depth reaches.
const Never game.Depth = 1 << 20

// Thresholds are the least depths at which a thread deals with others.
type Thresholds struct {
	Export   game.Depth // results go to the outbox
	Probe    game.Depth // a local miss asks the key's owner
	Claim    game.Depth // moves are marked busy
	Announce game.Depth // other workers hear of the marks
}

// Outbox is what a thread has for other workers.
type Outbox struct {
	Entries           []Entry
	Probes            []Probe
	Claimed, Released []uint64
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
	table  *Table
	outbox Outbox
	claims []claim
}

type claim struct {
	mark      uint64
	depth     game.Depth
	announced bool
}

// NewPort returns a port that shares nothing until its thresholds are lowered.
func NewPort(table *Table) *Port {
	return &Port{
		Thresholds: Thresholds{Never, Never, Never, Never},
		table:      table,
		claims:     make([]claim, 0, 2*game.MaxPly),
	}
}

// Prefetch starts loading the key's bucket into the cache.
func (p *Port) Prefetch(key uint64) { p.table.Prefetch(key) }

// Probe reads the local table for a node that is to be searched to depth. A
// deep miss asks the key's owner, whose answer reaches the local table later.
func (p *Port) Probe(key uint64, depth game.Depth, entry *Entry) bool {
	found := p.table.Probe(key, entry)
	if depth >= p.Thresholds.Probe && (!found || entry.Depth < depth) && len(p.outbox.Probes) < outboxSize {
		p.outbox.Probes = append(p.outbox.Probes, Probe{key, depth})
	}
	return found
}

// Store keeps a result. A private one rests on the game's history, and stays
// on this worker.
func (p *Port) Store(entry *Entry, private bool) {
	p.table.Store(entry)
	if entry.Depth >= p.Export && !private && len(p.outbox.Entries) < outboxSize {
		p.outbox.Entries = append(p.outbox.Entries, *entry)
	}
}

// Shares reports whether other threads may be at work on nodes of this depth,
// so that Busy, Claim and Release are worth calling.
func (p *Port) Shares(depth game.Depth) bool { return depth >= p.Thresholds.Claim }

func markOf(key uint64, move game.Move, depth game.Depth) uint64 {
	return key ^ scramble(uint64(move)<<8|uint64(uint8(depth)))
}

// Busy reports whether another thread is searching a move of the node with
// this key and depth. The caller then puts it off to the end of its list,
// unless it is the node's first move or was put off already.
func (p *Port) Busy(key uint64, move game.Move, depth game.Depth) bool {
	return p.table.marks.has(markOf(key, move, depth))
}

// Claim marks a move busy until the matching Release.
func (p *Port) Claim(key uint64, move game.Move, depth game.Depth) {
	mark := markOf(key, move, depth)
	p.table.marks.set(mark)
	p.claims = append(p.claims, claim{mark: mark, depth: depth})
}

// Release ends the latest Claim.
func (p *Port) Release() {
	last := p.claims[len(p.claims)-1]
	p.claims = p.claims[:len(p.claims)-1]
	p.table.marks.unset(last.mark)
	if last.announced && len(p.outbox.Released) < outboxSize {
		p.outbox.Released = append(p.outbox.Released, last.mark)
	}
}

// ReleaseAll ends every Claim.
func (p *Port) ReleaseAll() {
	for len(p.claims) > 0 {
		p.Release()
	}
}

// Drain hands the outbox to send, which must not keep it, and empties it. A
// claim that began and ended between two calls is never announced.
func (p *Port) Drain(send func(*Outbox)) {
	box := &p.outbox
	for i := range p.claims {
		if c := &p.claims[i]; !c.announced && c.depth >= p.Announce {
			c.announced = true
			box.Claimed = append(box.Claimed, c.mark)
		}
	}
	send(box)
	box.Entries, box.Probes = box.Entries[:0], box.Probes[:0]
	box.Claimed, box.Released = box.Claimed[:0], box.Released[:0]
}
