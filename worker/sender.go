package worker

import (
	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/payload"
	"brethren/internal/share"
	"brethren/wire"
)

// sender turns one thread's outbox into messages.
type sender struct {
	exchange *exchange
	search   uint64
	sharing  payload.Sharing

	// raise is how far the thresholds of a broadcast stand above the job's, to
	// keep to the budget, and credit the bytes that the thread has in hand.
	raise  game.Depth
	credit float64

	push    wire.Share        // its buffers are used again
	stores  map[string][]byte // by owner
	flushes int
}

func newSender(exchange *exchange) *sender {
	return &sender{exchange: exchange, stores: map[string][]byte{}}
}

func (s *sender) reset() {
	s.raise, s.credit = 0, 0
	clear(s.stores)
}

func orNever(depth game.Depth) game.Depth {
	if depth <= 0 {
		return share.Never
	}
	return depth
}

func (s *sender) pushDepth() game.Depth { return orNever(s.sharing.Push) + s.raise }

func (s *sender) thresholds() share.Thresholds {
	least := s.raise + rareDepth
	return share.Thresholds{
		Export: min(orNever(s.sharing.Store), s.pushDepth()), Probe: max(orNever(s.sharing.Probe), least),
		Claim: orNever(s.sharing.Announce), Announce: max(orNever(s.sharing.Announce), least),
		Teach: orNever(s.sharing.Teach) + s.raise, Tell: orNever(s.sharing.Teach) + s.raise,
		Refute: s.sharing.FlushNodes / refutationsPerFlush,
	}
}

// send deals with what the thread gathered in so many nodes. Pushes, probes,
// marks and lessons go out as one broadcast, which the shards' owners read too.
func (s *sender) send(outbox *share.Outbox, nodes uint64) {
	x, owners := s.exchange, s.exchange.owners.Load()
	s.push = wire.Share{
		From: x.name, Search: s.search, Store: s.sharing.Store,
		Entries: s.push.Entries[:0], Probes: s.push.Probes[:0], Marks: s.push.Marks[:0], Lessons: s.push.Lessons[:0],
	}
	for _, lesson := range outbox.Lessons {
		s.push.Lessons = share.PackLesson(s.push.Lessons, lesson)
	}
	for _, mark := range outbox.Marks {
		s.push.Marks = share.PackMark(s.push.Marks, mark)
	}
	var stores, hits uint64
	for i := range outbox.Entries {
		if s.route(&outbox.Entries[i], owners) {
			stores++
		}
	}
	var answer hashtable.Entry
	for _, probe := range outbox.Probes {
		if owners.Of(probe.Key) != x.name {
			s.push.Probes = share.PackProbe(s.push.Probes, probe)
		} else if x.answer(probe, &answer) {
			x.table.Merge(&answer)
			hits++
		}
	}
	pushes := len(s.push.Entries) / hashtable.PackedSize
	size := len(s.push.Entries) + len(s.push.Probes) + len(s.push.Marks) + len(s.push.Lessons)
	if size > 0 {
		x.link.send(wire.PushSubject, &s.push)
	}
	x.link.count(func(t *payload.Traffic) {
		t.Stores += stores
		t.Probes += uint64(len(outbox.Probes))
		t.Hits += hits
		t.Pushes += uint64(pushes)
	})
	s.budget(size, nodes)
	if s.flushes++; s.flushes%storeFlushes == 0 {
		s.sendStores()
	}
}

// route puts an entry on its ways, and reports whether one leads to a shard.
func (s *sender) route(entry *hashtable.Entry, owners *hashtable.Owners) (stored bool) {
	pushed := entry.Depth >= s.pushDepth()
	if pushed {
		s.push.Entries = hashtable.Pack(s.push.Entries, entry)
	}
	if entry.Depth < orNever(s.sharing.Store) {
		return false
	}
	if owner := owners.Of(entry.Key); owner == s.exchange.name {
		s.exchange.shard.Put(entry)
	} else if !pushed {
		s.stores[owner] = hashtable.Pack(s.stores[owner], entry)
	}
	return true
}

// budget moves the thresholds so that, over time, the thread broadcasts what
// the job allows for each node.
func (s *sender) budget(size int, nodes uint64) {
	if s.sharing.PushBudget == 0 {
		return
	}
	s.credit += float64(nodes)*s.sharing.PushBudget - float64(size)
	switch {
	case s.credit < -pushSlack:
		s.raise, s.credit = min(s.raise+1, maxRaise), 0
	case s.credit > pushSlack:
		s.raise, s.credit = max(s.raise-1, 0), 0
	}
}

func (s *sender) sendStores() {
	for owner, entries := range s.stores {
		s.exchange.give(owner, entries)
	}
	clear(s.stores)
}
