package split

import (
	"cmp"
	"slices"

	"brethren/internal/game"
	"brethren/internal/game/job"
)

// hand is the brothers that go out as one job.
type hand struct {
	home    string
	cost    uint64
	indices []int
}

// deal makes jobs of a node's pending brothers.
func (t *tree) deal(n *node) {
	alpha, ok := t.alphaFor(n)
	if !ok {
		return
	}
	best := alpha
	if n.ripe {
		best = n.best.Score
	}
	for _, h := range t.hands(n) {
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
			Cost: h.cost, Home: h.home, Ply: len(n.Path), owner: n, indices: h.indices,
		})
	}
}

// alphaFor gives the bound for a node's brothers to try, if they may start.
func (t *tree) alphaFor(n *node) (game.Score, bool) {
	if n.ripe {
		return n.alpha, t.policy.Hands > 1 || t.descent == nil
	}
	guess := min(max(n.rootSide(t.guess), n.Alpha), n.Beta-1)
	return guess, t.policy.Early && !guess.IsDecisive()
}

// hands packs the pending brothers, dearest first, into jobs of like cost that
// are each worth a round trip. A brother stays with its last worker if it fits.
func (t *tree) hands(n *node) []hand {
	var singles []hand
	var total uint64
	for i, child := range n.Children {
		if n.brothers[i].state == pending {
			place := n.place.after(child.Move)
			cost := t.costs.expect(place, child.Reduced)
			singles = append(singles, hand{t.costs.home(place), cost, []int{i}})
			total += cost
		}
	}
	slices.SortStableFunc(singles, func(a, b hand) int { return cmp.Compare(b.cost, a.cost) })
	count := max(1, min(uint64(t.policy.Hands), total/max(t.policy.Grain, 1)))
	var hands []hand
	for _, single := range singles {
		to := slices.IndexFunc(hands, func(h hand) bool { return h.home == single.home })
		if to < 0 || hands[to].cost+single.cost > total/count {
			if uint64(len(hands)) < count {
				hands = append(hands, single)
				continue
			}
			to = lightest(hands)
		}
		hands[to].cost += single.cost
		hands[to].indices = append(hands[to].indices, single.indices...)
	}
	return hands
}

func lightest(hands []hand) int {
	best := 0
	for i := range hands {
		if hands[i].cost < hands[best].cost {
			best = i
		}
	}
	return best
}
