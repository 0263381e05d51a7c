package split

import (
	"math"
	"time"

	"brethren/internal/game"
)

// Iteration is a search's progress with what it has cost, counted from the start.
type Iteration struct {
	game.Progress
	game.Counts
	Elapsed time.Duration

	// EBF is the effective branching factor, nodes(N)/nodes(N-1), and EBF2 the
	// root of nodes(N)/nodes(N-2), which evens out odd and even depths. Each is
	// zero until there are iterations to compare. MeanBranching is all nodes over
	// interior nodes.
	EBF, EBF2, MeanBranching float64
}

// Meter derives branching factors from the node counts at the ends of iterations.
type Meter struct {
	nodes     map[game.Depth]uint64
	ebf, ebf2 float64
}

// Note records the nodes at which an iteration ended.
func (m *Meter) Note(depth game.Depth, nodes uint64) {
	if m.nodes == nil {
		m.nodes = map[game.Depth]uint64{}
	}
	m.nodes[depth] = nodes
	m.ebf, m.ebf2 = ratio(nodes, m.nodes[depth-1]), math.Sqrt(ratio(nodes, m.nodes[depth-2]))
}

// Describe puts the last iteration's factors beside the present counts.
func (m *Meter) Describe(progress game.Progress, counts game.Counts, elapsed time.Duration) Iteration {
	return Iteration{progress, counts, elapsed, m.ebf, m.ebf2, ratio(counts.Nodes, counts.Interior)}
}

func ratio(a, b uint64) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}
