package bench

import (
	"fmt"
	"math"
	"time"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/parallel/split"
)

const (
	// Depth is the benchmark's usual depth.
	Depth game.Depth = 13
	// HashMB is the size of its table.
	HashMB = 16
	// growthPlies is how many of the last iterations a branching factor spans.
	growthPlies = 4
)

// Result is the search of one position.
type Result struct {
	FEN string
	split.Iteration
	// Growth is the effective branching factor of the last few iterations.
	Growth float64
}

// Summary adds up the results.
type Summary struct {
	Nodes, NPS uint64
	Elapsed    time.Duration
	EBF        float64 // the geometric mean of Growth
}

// Run searches all the positions to a depth, where zero means Depth. It calls each, if not nil, with
// every result.
func Run(engine job.Engine, depth game.Depth, each func(Result)) (Summary, error) {
	runner, err := NewRunner(engine)
	if err != nil {
		return Summary{}, err
	}
	defer runner.Close()
	if depth == 0 {
		depth = Depth
	}
	summary, positions := Summary{EBF: 1}, Positions()
	for _, fen := range positions {
		result, err := runner.Search(fen, depth)
		if err != nil {
			return Summary{}, err
		}
		if each != nil {
			each(result)
		}
		summary.Nodes += result.Nodes
		summary.Elapsed += result.Elapsed
		summary.EBF *= math.Pow(result.Growth, 1/float64(len(positions)))
	}
	summary.NPS = uint64(float64(summary.Nodes) / max(summary.Elapsed, time.Microsecond).Seconds())
	return summary, nil
}

// Runner is the bare search: one thread with its own table.
type Runner struct {
	table    *hashtable.Table
	thread   *share.Thread
	searcher job.Searcher
}

// NewRunner allocates a thread and its table. Close frees them.
func NewRunner(engine job.Engine) (*Runner, error) {
	table, err := hashtable.New(HashMB << 20)
	if err != nil {
		return nil, err
	}
	thread := share.NewThread(table)
	return &Runner{table, thread, engine.NewSearcher(thread)}, nil
}

// Close frees the table.
func (r *Runner) Close() { r.table.Close() }

// Search clears the hash table and the history, and searches a position to a depth.
func (r *Runner) Search(fen string, depth game.Depth) (Result, error) {
	setup := &game.Setup{FEN: fen}
	root, err := chess.Open(setup)
	if err != nil {
		return Result{}, err
	}
	r.table.Clear()
	r.searcher.Forget()
	var nodes []uint64
	task := split.Task{Setup: setup, Moves: root.Moves(), Limits: game.Limits{Depth: depth}}
	last, err := split.Serial(r.searcher, r.thread, r.table, task, func(i split.Iteration) { nodes = append(nodes, i.Nodes) })
	if err != nil {
		return Result{}, fmt.Errorf("searching %s: %w", fen, err)
	}
	return Result{fen, last, Growth(nodes)}, nil
}

// Growth is the mean of nodes(N)/nodes(N-1) over the last four iterations, given
// the nodes at the end of each. It is zero if there are not two.
func Growth(nodes []uint64) float64 {
	last := len(nodes) - 1
	plies := min(growthPlies, last)
	if plies < 1 || nodes[last-plies] == 0 {
		return 0
	}
	return math.Pow(float64(nodes[last])/float64(nodes[last-plies]), 1/float64(plies))
}
