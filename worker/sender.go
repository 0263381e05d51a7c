package worker

import (
	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/wire"
)

// sender turns one thread's outbox into messages.
type sender struct {
	exchange *exchange
	search   uint64
	sharing  wire.Sharing

	// raise is how far the push threshold stands above the job's, to keep to
	// the budget, and credit the entries that the thread has in hand.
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
		return hashtable.Never
	}
	return depth
}

func (s *sender) pushDepth() game.Depth { return orNever(s.sharing.Push) + s.raise }

func (s *sender) thresholds() hashtable.Thresholds {
	return hashtable.Thresholds{
		Export: min(orNever(s.sharing.Store), s.pushDepth()),
		Probe:  orNever(s.sharing.Probe), Announce: orNever(s.sharing.Announce),
	}
}

// send deals with what the thread gathered in so many nodes. Pushes, probes and
// marks go out as one broadcast, which the shards' owners read too.
func (s *sender) send(outbox *hashtable.Outbox, nodes uint64) {
	x, owners := s.exchange, s.exchange.owners.Load()
	s.push = wire.Share{
		From: x.name, Search: s.search, Store: s.sharing.Store,
		Entries: s.push.Entries[:0], Probes: s.push.Probes[:0],
		Claimed:  wire.PackMarks(s.push.Claimed[:0], outbox.Claimed),
		Released: wire.PackMarks(s.push.Released[:0], outbox.Released),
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
			s.push.Probes = wire.PackProbe(s.push.Probes, probe)
		} else if x.answer(probe, &answer) {
			x.table.Merge(&answer)
			hits++
		}
	}
	pushes := len(s.push.Entries) / hashtable.PackedSize
	if pushes+len(s.push.Probes)+len(s.push.Claimed)+len(s.push.Released) > 0 {
		x.link.send(wire.PushSubject, &s.push)
	}
	x.link.count(func(t *wire.Traffic) {
		t.Stores += stores
		t.Probes += uint64(len(outbox.Probes))
		t.Hits += hits
		t.Pushes += uint64(pushes)
	})
	s.budget(pushes, nodes)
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

// budget moves the push threshold so that, over time, the thread pushes what
// the job allows for each node.
func (s *sender) budget(pushes int, nodes uint64) {
	s.credit += float64(nodes)*s.sharing.PushBudget - float64(pushes)
	switch {
	case s.credit < -pushSlack:
		s.raise, s.credit = s.raise+1, 0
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
