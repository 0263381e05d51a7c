package worker

import (
	"context"
	"slices"
	"time"

	"brethren/hashtable"
	"brethren/wire"
)

func (x *exchange) setMembers(names []string) {
	members := append(slices.Clone(names), x.name)
	slices.Sort(members)
	members = slices.Compact(members)
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.left || slices.Equal(members, x.members) {
		return
	}
	x.members = members
	x.owners.Store(hashtable.NewOwners(members))
	select {
	case x.ownersChanged <- struct{}{}:
	default:
	}
}

// rebalance hands entries over whenever the shards' owners change, until ctx ends. A new worker is a
// member before it has subscribed, so a failed handover is tried again.
func (x *exchange) rebalance(ctx context.Context) {
	var again <-chan time.Time
	var pause time.Duration
	for {
		select {
		case <-ctx.Done():
			return
		case <-x.ownersChanged:
			pause = firstOfferPause
		case <-again:
			pause = min(2*pause, lastOfferPause)
		}
		again = nil
		if !x.handOver(ctx) {
			again = time.After(pause)
		}
	}
}

// leave divides the shards among the other workers, if there are any, and hands all entries over.
func (x *exchange) leave(ctx context.Context) {
	x.mu.Lock()
	others := slices.DeleteFunc(slices.Clone(x.members), func(name string) bool { return name == x.name })
	x.left = true
	x.mu.Unlock()
	if len(others) > 0 {
		x.owners.Store(hashtable.NewOwners(others))
		x.handOver(ctx)
	}
}

// handOver sends away the entries that belong to others, and reports whether all
// were taken. The rest stay here. Waiting for each receipt also keeps it from
// crowding out a search's messages.
func (x *exchange) handOver(ctx context.Context) bool {
	unreachable := map[string]bool{}
	for cursor := 0; ctx.Err() == nil; {
		owners, batches := x.owners.Load(), map[string][]byte{}
		cursor = x.shard.Scan(cursor, func(entry *hashtable.Entry) bool {
			owner := owners.Of(entry.Key)
			if owner == x.name || unreachable[owner] {
				return true
			}
			batches[owner] = hashtable.Pack(batches[owner], entry)
			return false
		})
		for owner, entries := range batches {
			for batch := range slices.Chunk(entries, x.link.batchBytes()) {
				if unreachable[owner] || x.link.deliver(ctx, wire.ShardSubject(owner), &wire.Share{From: x.name, Entries: batch, Keep: true}) != nil {
					unreachable[owner] = true
					x.unpack(batch, x.shard.Put)
				}
			}
		}
		if cursor == 0 {
			return len(unreachable) == 0
		}
	}
	return false
}
