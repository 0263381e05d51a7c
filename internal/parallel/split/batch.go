package split

import (
	"cmp"
	"slices"

	"brethren/internal/game/job"
)

// batch is the younger brothers that are scouted in one job.
type batch struct {
	lastWorker string
	cost       uint64
	indices    []int
}

// makeScoutJobs makes jobs of a node's pending brothers. They wait for the eldest, and a serial search has one job at a time.
func (t *tree) makeScoutJobs(n *node) {
	if !n.eldestDone || t.policy.MaxBatches <= 1 && t.descent != nil {
		return
	}
	for _, h := range t.batches(n) {
		slices.Sort(h.indices)
		children := make([]job.Child, len(h.indices))
		for i, index := range h.indices {
			children[i] = n.Children[index]
			n.brothers[index].state = running
		}
		at := n.Node
		at.Alpha, at.Beta = n.alpha, n.alpha+1
		t.jobs = append(t.jobs, &Assignment{
			Work: Work{Node: at, Key: n.Key, Children: children, Best: n.best.Score, Margins: n.Margins},
			Cost: h.cost, LastWorker: h.lastWorker, Ply: len(n.Path), owner: n, indices: h.indices,
		})
	}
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
