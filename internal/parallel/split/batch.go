package split

import (
	"cmp"
	"slices"

	"brethren/internal/game"
	"brethren/internal/game/job"
)

// batch is the younger brothers that are scouted in one job.
type batch struct {
	lastWorker string
	cost       uint64
	indices    []int
}

// makeScoutJobs makes jobs of a node's pending brothers.
func (t *tree) makeScoutJobs(n *node) {
	alpha, ok := t.alphaFor(n)
	if !ok {
		return
	}
	best := alpha
	if n.eldestDone {
		best = n.best.Score
	}
	for _, h := range t.batches(n) {
		slices.Sort(h.indices)
		children := make([]job.Child, len(h.indices))
		for i, index := range h.indices {
			children[i] = n.Children[index]
			n.brothers[index].state = running
		}
		at := n.Node
		at.Alpha, at.Beta = alpha, alpha+1
		t.jobs = append(t.jobs, &Assignment{
			Work: Work{Node: at, Key: n.Key, Children: children, Best: best, Margins: n.Margins},
			Cost: h.cost, LastWorker: h.lastWorker, Ply: len(n.Path), owner: n, indices: h.indices,
		})
	}
}

// alphaFor gives the alpha to scout a node's brothers against, and whether they may start.
func (t *tree) alphaFor(n *node) (game.Score, bool) {
	if n.eldestDone {
		return n.alpha, t.policy.MaxBatches > 1 || t.descent == nil
	}
	guess := min(max(n.rootSide(t.guess), n.Alpha), n.Beta-1)
	return guess, t.policy.Early && !guess.IsDecisive()
}

// batches packs the pending brothers, costliest first, into jobs of similar cost that are each worth a
// round trip. A brother stays with its last worker if it fits.
func (t *tree) batches(n *node) []batch {
	var singles []batch
	var total uint64
	for i, child := range n.Children {
		if n.brothers[i].state == pending {
			key := n.pathKey.after(child.Move)
			cost := t.costs.expect(key, child.Reduced)
			singles = append(singles, batch{t.costs.lastWorker(key), cost, []int{i}})
			total += cost
		}
	}
	slices.SortStableFunc(singles, func(a, b batch) int { return cmp.Compare(b.cost, a.cost) })
	count := max(1, min(uint64(t.policy.MaxBatches), total/max(t.policy.BatchNodes, 1)))
	var batches []batch
	for _, single := range singles {
		to := slices.IndexFunc(batches, func(h batch) bool { return h.lastWorker == single.lastWorker })
		if to < 0 || batches[to].cost+single.cost > total/count {
			if uint64(len(batches)) < count {
				batches = append(batches, single)
				continue
			}
			to = lightest(batches)
		}
		batches[to].cost += single.cost
		batches[to].indices = append(batches[to].indices, single.indices...)
	}
	return batches
}

func lightest(batches []batch) int {
	best := 0
	for i := range batches {
		if batches[i].cost < batches[best].cost {
			best = i
		}
	}
	return best
}
