package worker

import (
	"slices"
	"sync"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
	"brethren/wire"
)

// sender turns the threads' outboxes into messages. With n threads it broadcasts once for every n
// outboxes, so that more threads make no more messages.
type sender struct {
	exchange *exchange
	threads  int

	mu      sync.Mutex
	sharing wire.Sharing
	budget  budget

	push     wire.Share        // its buffers are used again
	stores   map[string][]byte // by owner
	outboxes int
}

func newSender(exchange *exchange, threads int) *sender {
	return &sender{exchange: exchange, threads: threads, push: wire.Share{From: exchange.name}, stores: map[string][]byte{}}
}

// begin applies a job's sharing settings.
func (s *sender) begin(search uint64, sharing wire.Sharing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sharing, s.push.Search, s.push.Store = sharing, search, sharing.Store
}

func (s *sender) reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.budget = budget{}
	clear(s.stores)
}

func orNever(depth game.Depth) game.Depth {
	if depth <= 0 {
		return share.Never
	}
	return depth
}

func (s *sender) pushDepth() game.Depth { return s.budget.pushDepth(&s.sharing) }

func (s *sender) thresholds() share.Thresholds {
	s.mu.Lock()
	defer s.mu.Unlock()
	least := s.budget.rareDepth()
	history := max(orNever(s.sharing.History), least-1)
	thresholds := share.Thresholds{
		Export: min(orNever(s.sharing.Store), s.pushDepth()), Probe: max(orNever(s.sharing.Probe), least),
		Claim: orNever(s.sharing.Announce), Announce: max(orNever(s.sharing.Announce), least),
		LocalHistory: history, RemoteHistory: history, Refute: s.sharing.FlushNodes / refutationsPerFlush,
	}
	if s.threads > 1 {
		thresholds.Claim, thresholds.LocalHistory = min(thresholds.Claim, markDepth), min(thresholds.LocalHistory, historyDepth)
	}
	return thresholds
}

// take handles the outbox that a thread filled in so many nodes. Pushes, probes, marks and history updates
// go out as one broadcast, which the shards' owners read too.
func (s *sender) take(outbox *share.Outbox, nodes uint64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.budget.fit(outbox, &s.sharing, nodes, s.threads)
	for _, update := range outbox.History {
		s.push.Lessons = share.PackHistory(s.push.Lessons, update)
	}
	for _, mark := range outbox.Marks {
		s.push.Marks = share.PackMark(s.push.Marks, mark)
	}
	for _, probe := range outbox.Probes {
		s.push.Probes = share.PackProbe(s.push.Probes, probe)
	}
	var stores uint64
	owners := s.exchange.owners.Load()
	for i := range outbox.Entries {
		if s.route(&outbox.Entries[i], owners) {
			stores++
		}
	}
	s.exchange.link.count(func(t *wire.Traffic) {
		t.Stores += stores
		t.Probes += outbox.Asked
		t.Hits += outbox.Hits
	})
	s.outboxes++
	if s.outboxes%s.threads == 0 || s.size() > s.exchange.link.batchBytes()/2 { // the next outbox must fit too
		s.broadcast()
	}
	if s.outboxes%storeOutboxes == 0 {
		s.sendStores()
	}
}

func (s *sender) size() int {
	return len(s.push.Entries) + len(s.push.Probes) + len(s.push.Marks) + len(s.push.Lessons)
}

func (s *sender) broadcast() {
	if s.size() == 0 {
		return
	}
	p, link := &s.push, s.exchange.link
	var later []byte // entries that the broker would refuse in the same message
	if s.size() > link.batchBytes() {
		later, p.Entries = p.Entries, p.Entries[:0]
	}
	link.send(wire.PushSubject, p)
	for entries := range slices.Chunk(later, link.batchBytes()) {
		link.send(wire.PushSubject, &wire.Share{From: p.From, Search: p.Search, Store: p.Store, Entries: entries})
	}
	link.count(func(t *wire.Traffic) { t.Pushes += uint64((len(p.Entries) + len(later)) / hashtable.PackedSize) })
	p.Entries, p.Probes, p.Marks, p.Lessons = p.Entries[:0], p.Probes[:0], p.Marks[:0], p.Lessons[:0]
}

// worthKeeping reports that an entry belongs in a shard: it is deep, or on a PV.
func worthKeeping(entry *hashtable.Entry, store game.Depth) bool {
	return entry.Depth >= store || entry.Bound == game.Exact && store != share.Never
}

// route queues an entry for the broadcast and for its shard, as its depth allows. It reports whether it
// goes to a shard.
func (s *sender) route(entry *hashtable.Entry, owners *hashtable.Owners) (stored bool) {
	pushed := entry.Depth >= s.pushDepth()
	if pushed {
		s.push.Entries = hashtable.Pack(s.push.Entries, entry)
	}
	if !worthKeeping(entry, orNever(s.sharing.Store)) {
		return false
	}
	if owner := owners.Of(entry.Key); owner == s.exchange.name {
		s.exchange.shard.Put(entry)
	} else if !pushed {
		s.stores[owner] = hashtable.Pack(s.stores[owner], entry)
	}
	return true
}

// flush sends the pending broadcast. If all is set, it also sends the entries that wait for the shards.
func (s *sender) flush(all bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.broadcast()
	if all {
		s.sendStores()
	}
}

func (s *sender) sendStores() {
	for owner, entries := range s.stores {
		s.exchange.sendToShard(owner, entries)
	}
	clear(s.stores)
}
