package schedule

import (
	"math"

	"brethren/internal/game"
	"brethren/wire"
)

// sharing sets what the search's workers tell each other.
func (q *search) sharing() wire.Sharing {
	sharing := wire.Sharing{FlushNodes: flushNodes}
	if q.alone() {
		return sharing
	}
	sharing.Store = storeDepth
	if !q.Method.NoProbe {
		sharing.Probe = probeDepth
	}
	workers := uint64(len(q.workers))
	if workers < 2 {
		return sharing
	}
	sharing.FlushNodes = q.flushNodes()
	sharing.PushBudget = min(pushBudget, pushBandwidth/(q.speed()*float64(workers))) / float64(workers-1)
	if !q.Method.NoPush {
		sharing.Push = pushDepth
	}
	if !q.Method.NoHistory {
		sharing.History = pushDepth
	}
	if !q.Method.NoMarks {
		delay := q.tripNodes() + float64(sharing.FlushNodes)/2
		sharing.Announce = game.Depth(math.Round(markDepth + math.Log(delay/markNodes)/math.Log(markGrowth)))
	}
	return sharing
}

// flushNodes is the nodes between a thread's batches, in a search with two workers or more.
func (q *search) flushNodes() uint64 {
	workers, threads := uint64(len(q.workers)), q.mean(1, func(m *member) float64 { return float64(m.Threads) })
	least := max(flushNodes, flushNodesEach*workers)
	grown := min(q.effort().Nodes/workers/flushesPerSearch, lateFlushNodes)
	return max(least, uint64(float64(grown)/threads))
}
