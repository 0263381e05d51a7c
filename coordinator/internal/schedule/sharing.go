package schedule

import (
	"math"

	"brethren/internal/game"
	"brethren/internal/payload"
)

// sharing sets what the search's workers tell each other.
func (q *search) sharing() payload.Sharing {
	sharing := payload.Sharing{FlushNodes: maxFlushNodes}
	if q.alone() {
		return sharing
	}
	if sharing.Store = storeDepth; !q.Method.NoProbe {
		sharing.Probe = probeDepth
	}
	workers := uint64(len(q.crew))
	if workers < 2 {
		return sharing
	}
	least := max(minFlushNodes, pairFlushNodes/(workers-1))
	sharing.FlushNodes = min(max(q.effort().Nodes/workers/flushes, least), maxFlushNodes) + flushNodesEach*workers
	sharing.PushBudget = pushBudget / float64(workers-1)
	if !q.Method.NoPush {
		sharing.Push = pushDepth
	}
	if !q.Method.NoHistory {
		sharing.Teach = pushDepth
	}
	if !q.Method.NoMarks {
		delay := q.trip() + float64(sharing.FlushNodes)/2
		sharing.Announce = game.Depth(math.Round(markDepth + math.Log(delay/markNodes)/math.Log(markGrowth)))
	}
	return sharing
}
