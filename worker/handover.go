package worker

import (
	"context"
	"slices"

	"brethren/hashtable"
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
	case x.redealt <- struct{}{}:
	default:
	}
}

// rebalance hands entries over after each new deal, until ctx ends.
func (x *exchange) rebalance(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-x.redealt:
			x.handOver(ctx)
		}
	}
}

// leave deals the shards among the others, if there are any, and hands all over.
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

// handOver sends away the entries that belong to others. Waiting for the broker
// after each stretch keeps it from crowding out a search's messages, and keeps
// the rest here if the broker is gone.
func (x *exchange) handOver(ctx context.Context) {
	for cursor := 0; ctx.Err() == nil && x.link.conn.IsConnected(); {
		owners, batches := x.owners.Load(), map[string][]byte{}
		cursor = x.shard.Scan(cursor, func(entry *hashtable.Entry) bool {
			owner := owners.Of(entry.Key)
			if owner != x.name {
				batches[owner] = hashtable.Pack(batches[owner], entry)
			}
			return owner == x.name
		})
		for owner, entries := range batches {
			x.give(owner, entries)
		}
		if len(batches) > 0 && x.link.flush(ctx) != nil || cursor == 0 {
			return
		}
	}
}
