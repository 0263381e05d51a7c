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
type costs struct {
	subtrees map[place]cost
	// byDepth is what PV nodes have lately taken. A new PV subtree is judged by it:
	// its null-window search says little, having been pruned far more.
	byDepth [game.MaxDepth + 1]float64
}

type cost struct {
	nodes  uint64
	worker string
}

func (c *costs) record(p place, nodes uint64, worker string) {
	c.subtrees[p] = cost{max(nodes, uint64(float64(c.subtrees[p].nodes)*costMemory), 1), worker}
}

func (c *costs) home(p place) string { return c.subtrees[p].worker }

// expect guesses the nodes that a subtree will take, from its depth if it is new.
func (c *costs) expect(p place, depth game.Depth) uint64 {
	if nodes := c.subtrees[p].nodes; nodes > 0 {
		return uint64(float64(nodes) * iterationGrowth)
	}
	return uint64(4 * math.Pow(iterationGrowth, float64(min(depth, 40))))
}

func (c *costs) recordPV(depth game.Depth, nodes uint64) {
	mean := &c.byDepth[min(max(depth, 0), game.MaxDepth)]
	if *mean == 0 {
		*mean = float64(nodes)
	}
	*mean += (float64(nodes) - *mean) * depthLearning
}

// splitDepth is the least depth at which a PV node is worth splitting.
func (c *costs) splitDepth(policy Policy) game.Depth {
	if policy.Spine == 0 {
		return 0
	}
	expected := 1.0
	for depth, known := range &c.byDepth {
		expected *= unknownGrowth
		if known > 0 {
			expected = known
		}
		if expected >= float64(policy.Spine) {
			return max(game.Depth(depth), 2)
		}
	}
	return 0
}
