package split

import (
	"math"

	"brethren/internal/game"
)

// pathKey is a hash of a path from the root.
type pathKey uint64

func keyOf(path []game.Move) (p pathKey) {
	for _, move := range path {
		p = p.after(move)
	}
	return p
}

func (p pathKey) after(move game.Move) pathKey {
	return (p ^ p>>29 + pathKey(move) + 1) * 0x9e3779b97f4a7c15
}

// costs remembers, from one iteration to the next, how many nodes each subtree took and which worker
// searched it.
type costs struct {
	subtrees map[pathKey]cost
	// byDepth is the recent mean cost of PV nodes. It predicts the cost of a new PV subtree, whose own
	// null-window search was pruned too much to be a guide.
	byDepth [game.MaxDepth + 1]float64
}

type cost struct {
	nodes  uint64
	worker string
}

func (c *costs) record(p pathKey, nodes uint64, worker string) {
	c.subtrees[p] = cost{max(nodes, uint64(float64(c.subtrees[p].nodes)*costMemory), 1), worker}
}

func (c *costs) lastWorker(p pathKey) string { return c.subtrees[p].worker }

// expect guesses the nodes that a subtree will take, from its depth if it is new.
func (c *costs) expect(p pathKey, depth game.Depth) uint64 {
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
	if policy.SpineNodes == 0 {
		return 0
	}
	expected := 1.0
	for depth, known := range &c.byDepth {
		expected *= unknownGrowth
		if known > 0 {
			expected = known
		}
		if expected >= float64(policy.SpineNodes) {
			return max(game.Depth(depth), 2)
		}
	}
	return 0
}
