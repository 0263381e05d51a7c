package trial

import (
	"slices"
	"time"
)

const (
	// A solution counts once it has lasted for steadyPlies, and to steadyDepth.
	steadyPlies, steadyDepth = 3, 14
	// leastTime keeps positions that every cluster solves at once from adding noise.
	leastTime = time.Millisecond
	// UnsolvedFactor times the limit stands for the time of a search that found no solution.
	UnsolvedFactor = 1.5
)

// Stopwatch follows a search's best move, and finds its time to solution.
type Stopwatch struct {
	Solutions []string
	// Solved is the time from which the best move has been a solution, or zero.
	Solved time.Duration
	depth  int // at that time
}

// Note takes the best move at a depth, and reports whether the search may end.
func (s *Stopwatch) Note(move string, depth int, elapsed time.Duration) (steady bool) {
	switch {
	case !slices.Contains(s.Solutions, move):
		s.Solved = 0
	case s.Solved == 0:
		s.Solved, s.depth = max(elapsed, leastTime), depth
	}
	return s.Solved != 0 && depth >= max(s.depth+steadyPlies, steadyDepth)
}
