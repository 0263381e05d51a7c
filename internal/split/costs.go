package split

import (
	"math"

	"brethren/internal/game"
)

// place is a hash of a path from the root.
type place uint64

func placeOf(path []game.Move) (p place) {
	for _, move := range path {
		p = p.after(move)
	}
	return p
}

func (p place) after(move game.Move) place { return (p ^ p>>29 + place(move) + 1) * 0x9e3779b97f4a7c15 }

// costs remember, from one iteration to the next, what subtrees took and where.
type costs map[place]cost

type cost struct {
	nodes  uint64
	worker string
	best   game.Move // of a node that was split
}

func (c costs) record(p place, nodes uint64, worker string) {
	old := c[p]
	c[p] = cost{max(nodes, uint64(float64(old.nodes)*costMemory), 1), worker, old.best}
}

func (c costs) follow(p place, best game.Move) {
	old := c[p]
	old.best = best
	c[p] = old
}

// expect guesses the nodes that a subtree will take, from its depth if it is new.
func (c costs) expect(p place, depth game.Depth) uint64 {
	if nodes := c[p].nodes; nodes > 0 {
		return uint64(float64(nodes) * iterationGrowth)
	}
	return uint64(4 * math.Pow(iterationGrowth, float64(min(depth, 40))))
}

// levels counts the PV nodes from p down that are worth splitting.
func (c costs) levels(p place, policy Policy) (levels int) {
	if !policy.Spine {
		return 0
	}
	for nodes := float64(c[p].nodes); nodes*iterationGrowth > 2*float64(policy.Grain); levels++ {
		p = p.after(c[p].best)
		if known := float64(c[p].nodes); known > 0 && known < nodes {
			nodes = known
		} else {
			nodes /= spineDecay
		}
	}
	return levels
}
