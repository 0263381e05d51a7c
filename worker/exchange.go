package worker

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"brethren/hashtable"
	"brethren/internal/parallel/share"
	"brethren/wire"
)

// exchange owns a worker's tables, and serves other workers from them.
type exchange struct {
	name  string
	link  *link
	table *hashtable.Table
	hub   *share.Hub // around table
	shard *hashtable.Shard

	owners        atomic.Pointer[hashtable.Owners]
	ownersChanged chan struct{}
	mu            sync.Mutex  // also keeps vitals from reading a table that is being freed
	identity      wire.Vitals // those that searching does not change
	members       []string
	left          bool

	search atomic.Uint64 // the search that the local table is used for
	newest atomic.Uint64 // the newest search seen in any message
}

func newExchange(config Config, link *link) (*exchange, error) {
	table, err := hashtable.New(config.Hash)
	if err != nil {
		return nil, err
	}
	shard, err := hashtable.NewShard(config.Shard)
	if err != nil {
		table.Close()
		return nil, err
	}
	x := &exchange{name: config.Name, link: link, table: table, hub: share.NewHub(table), shard: shard, ownersChanged: make(chan struct{}, 1)}
	x.identity = wire.Vitals{Release: config.Version, Address: config.Address, HashBytes: config.Hash, ShardBytes: config.Shard}
	x.setMembers(nil)
	return x, nil
}

func (x *exchange) close() {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.table.Close()
	x.shard.Close()
}

// enter ages the tables when the worker turns to another search.
func (x *exchange) enter(search uint64) {
	if x.search.Swap(search) != search {
		x.hub.Age()
		x.ageShardFor(search)
	}
}

// ageShardFor ages the shard once for each search. Their numbers rise with time.
func (x *exchange) ageShardFor(search uint64) {
	if newest := x.newest.Load(); search > newest && x.newest.CompareAndSwap(newest, search) {
		x.shard.Age()
	}
}

// Owns reports whether the key belongs in this worker's shard.
func (x *exchange) Owns(key uint64) bool { return x.owners.Load().Of(key) == x.name }

// Answer gives the shard's entry for a probe, if it is deep enough.
func (x *exchange) Answer(probe share.Probe) (entry hashtable.Entry, found bool) {
	found = x.shard.Get(probe.Key, &entry) && entry.Depth >= probe.Depth
	return entry, found
}

// unpack visits a batch from another machine, and counts a bad one as dropped.
func (x *exchange) unpack(batch []byte, visit func(*hashtable.Entry)) {
	if hashtable.Unpack(batch, visit) != nil {
		x.link.count(func(t *wire.Traffic) { t.Drops++ })
	}
}

func (x *exchange) receive(batch *wire.Share) {
	if batch.From == x.name {
		return
	}
	x.ageShardFor(batch.Search)
	if batch.Keep {
		x.unpack(batch.Entries, x.shard.Put)
		return
	}
	// Probes come first, or they would be answered with their sender's own entries from this batch.
	x.answerProbes(batch)
	ours, store := batch.Search == x.search.Load(), orNever(batch.Store)
	if ours {
		defer x.hub.Notify()
		x.table.PrefetchBatch(batch.Entries)
		share.UnpackMarks(batch.Marks, x.hub.ReceiveMark)
		share.UnpackHistory(batch.Lessons, x.hub.ReceiveHistory)
	}
	x.unpack(batch.Entries, func(entry *hashtable.Entry) {
		if ours {
			x.table.Merge(entry)
		}
		if worthKeeping(entry, store) && x.Owns(entry.Key) {
			x.shard.Put(entry)
		}
	})
	if batch.Answers {
		x.link.count(func(t *wire.Traffic) { t.Hits += uint64(len(batch.Entries) / hashtable.PackedSize) })
	}
}

// answerProbes replies only with hits: a miss costs no message.
func (x *exchange) answerProbes(batch *wire.Share) {
	var answers []byte
	share.UnpackProbes(batch.Probes, func(probe share.Probe) {
		if !x.Owns(probe.Key) {
			return
		}
		if entry, found := x.Answer(probe); found {
			answers = hashtable.Pack(answers, &entry)
		}
	})
	for entries := range slices.Chunk(answers, x.link.batchBytes()) {
		x.link.send(wire.ShardSubject(batch.From), &wire.Share{From: x.name, Search: batch.Search, Entries: entries, Answers: true})
	}
}

// sendToShard sends entries to the shard of their owner.
func (x *exchange) sendToShard(owner string, entries []byte) {
	for batch := range slices.Chunk(entries, x.link.batchBytes()) {
		x.link.send(wire.ShardSubject(owner), &wire.Share{From: x.name, Entries: batch, Keep: true})
	}
}

// storeSettled stores the results of split nodes.
func (x *exchange) storeSettled(settled []byte) {
	x.unpack(settled, func(entry *hashtable.Entry) {
		x.table.Store(entry)
		x.keep(entry)
	})
}

func (x *exchange) keep(entry *hashtable.Entry) {
	if x.Owns(entry.Key) {
		x.shard.Put(entry)
	}
}

func (x *exchange) control(request *wire.Control) *wire.Control {
	var reply wire.Control
	switch request.Operation {
	case wire.ClearAll:
		x.hub.Clear()
		x.shard.Clear()
	case wire.ClearLocal:
		x.hub.Clear()
	case wire.Dump:
		reply = x.dump(request.Cursor, request.FromKey)
	case wire.Load:
		err := hashtable.Unpack(request.Entries, func(entry *hashtable.Entry) {
			x.table.Merge(entry)
			x.keep(entry)
		})
		if err != nil {
			reply.Error = err.Error()
		}
	default:
		reply.Error = fmt.Sprintf("unknown operation %d", request.Operation)
	}
	return &reply
}

// dump returns a part of the shard. If that is too large for one message, it goes in the order of its keys.
func (x *exchange) dump(cursor int, fromKey uint64) (reply wire.Control) {
	var entries []hashtable.Entry
	reply.Cursor = x.shard.Scan(cursor, func(entry *hashtable.Entry) bool {
		if entry.Key >= fromKey {
			entries = append(entries, *entry)
		}
		return true
	})
	if most := x.link.batchBytes() / hashtable.PackedSize; len(entries) > most {
		slices.SortFunc(entries, func(a, b hashtable.Entry) int { return cmp.Compare(a.Key, b.Key) })
		entries, reply.Cursor, reply.FromKey = entries[:most], cursor, entries[most].Key
	}
	for i := range entries {
		reply.Entries = hashtable.Pack(reply.Entries, &entries[i])
	}
	return reply
}

func (x *exchange) setAddress(address string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.identity.Address = address
}

func (x *exchange) vitals(effort wire.Effort) wire.Vitals {
	x.mu.Lock()
	defer x.mu.Unlock()
	vitals := x.identity
	vitals.Effort, vitals.Shards, vitals.Entries, vitals.HashFull = effort, x.owners.Load().Count(x.name), x.shard.Len(), x.table.Full()
	return vitals
}
