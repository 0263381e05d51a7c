package worker

import (
	"slices"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
	"brethren/wire"
)

// budget holds a worker's broadcasts to the bytes that its job allows for each node, by sending only the
// deepest work.
type budget struct {
	raise  game.Depth // the plies that are added to the job's thresholds
	credit float64    // unspent bytes
}

// pushDepth is the least depth of the entries that are broadcast.
func (b *budget) pushDepth(sharing *wire.Sharing) game.Depth { return orNever(sharing.Push) + b.raise }

// rareDepth is the least depth of marks and probes.
func (b *budget) rareDepth() game.Depth { return rareDepth + b.raise }

// fit pays for an outbox that took so many nodes. The thresholds fall by a ply if there are bytes to spare,
// and rise at once by as many as it takes: in a large cluster, one batch over the budget from each worker
// fills the broker's link for a long time. fit removes what is then too shallow, except for the entries,
// which may still go to a shard, and the marks that end a claim.
func (b *budget) fit(outbox *share.Outbox, sharing *wire.Sharing, nodes uint64, threads int) {
	if sharing.PushBudget == 0 {
		return
	}
	slack := slackNodes * sharing.PushBudget * float64(threads)
	if b.credit > slack {
		b.raise, b.credit = max(b.raise-1, 0), slack
	}
	b.credit += float64(nodes) * sharing.PushBudget
	for b.raise < maxRaise && b.cost(outbox, sharing) > b.credit+slack {
		b.raise++
		outbox.Probes = slices.DeleteFunc(outbox.Probes, func(p share.Probe) bool { return p.Depth < b.rareDepth() })
		outbox.Marks = slices.DeleteFunc(outbox.Marks, func(m share.Mark) bool { return m.Depth < b.rareDepth() && m.State == share.Claimed })
		outbox.History = outbox.History[:len(outbox.History)/2] // the updates do not say their depth
	}
	b.credit -= b.cost(outbox, sharing)
}

func (b *budget) cost(outbox *share.Outbox, sharing *wire.Sharing) float64 {
	bytes := len(outbox.Probes)*share.ProbeSize + len(outbox.Marks)*share.MarkSize + len(outbox.History)*share.HistoryUpdateSize
	for i := range outbox.Entries {
		if outbox.Entries[i].Depth >= b.pushDepth(sharing) {
			bytes += hashtable.PackedSize
		}
	}
	return float64(bytes)
}
