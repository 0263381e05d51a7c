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
	"brethren/search"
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

// Run searches all the positions to a depth, and calls each with every result.
func Run(config search.Config, depth game.Depth, each func(Result)) (Summary, error) {
	runner, err := NewRunner(config, HashMB)
	if err != nil {
		return Summary{}, err
	}
	defer runner.Close()
	summary, positions := Summary{EBF: 1}, Positions()
	for _, fen := range positions {
		result, err := runner.Search(fen, depth)
		if err != nil {
			return Summary{}, err
		}
		each(result)
		summary.Nodes += result.Nodes
		summary.Elapsed += result.Elapsed
		summary.EBF *= math.Pow(result.Growth, 1/float64(len(positions)))
	}
	summary.NPS = uint64(float64(summary.Nodes) / max(summary.Elapsed, time.Microsecond).Seconds())
	return summary, nil
}

// Runner is the chess search on one thread, with no cluster around it.
type Runner struct {
	Thread   *share.Thread
	Searcher job.Searcher
	engine   *search.Engine
	table    *hashtable.Table
}

// NewRunner loads an engine and allocates its table. Close frees them.
func NewRunner(config search.Config, tableMB int64) (*Runner, error) {
	engine, err := search.New(config)
	if err != nil {
		return nil, err
	}
	table, err := hashtable.New(tableMB << 20)
	if err != nil {
		engine.Close()
		return nil, err
	}
	thread := share.NewThread(table)
	return &Runner{thread, engine.NewSearcher(thread), engine, table}, nil
}

// Close frees the engine and the table.
func (r *Runner) Close() {
	r.table.Close()
	r.engine.Close()
}

// Clear empties the hash table and the histories.
func (r *Runner) Clear() {
	r.table.Clear()
	r.Searcher.Forget()
}

// Run deepens a task to its limits. onIteration may be nil.
func (r *Runner) Run(task split.Task, onIteration func(split.Iteration)) (split.Iteration, error) {
	return split.Serial(r.Searcher, r.Thread, r.table, task, onIteration)
}

// Search clears the hash table and the history, and searches a position to a depth.
func (r *Runner) Search(fen string, depth game.Depth) (Result, error) {
	setup := &game.Setup{FEN: fen}
	root, err := chess.Open(setup)
	if err != nil {
		return Result{}, err
	}
	r.Clear()
	var nodes []uint64
	task := split.Task{Setup: setup, Moves: root.Moves(), Limits: game.Limits{Depth: depth}}
	last, err := r.Run(task, func(i split.Iteration) { nodes = append(nodes, i.Nodes) })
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
