package simulate

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"brethren/coordinator"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/lab/estimate"
	"brethren/internal/lab/suite"
)

const (
	// A solution counts once it has lasted for steadyPlies, and to steadyDepth.
	steadyPlies, steadyDepth game.Depth = 3, 14
	// leastTime keeps positions that every size solves at once from adding noise.
	leastTime = time.Millisecond
	// unsolvedFactor times the limit is the time of a search that found no solution.
	unsolvedFactor = 1.5
)

// Solve returns the tasks for a suite on each size, which all have the same limit. They
// are shuffled, so that a run that is stopped early has a fair sample.
func Solve(problems []suite.Problem, seed uint64, sizes []int, nodes uint64) (tasks []Task, err error) {
	if len(problems) == 0 {
		return nil, errors.New("it has no positions")
	}
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(problems)) {
		problem := &problems[i]
		var solutions []string
		for _, move := range problem.Solutions() {
			solutions = append(solutions, move.String())
		}
		if len(solutions) == 0 {
			return nil, fmt.Errorf("line %d names no best move and no move to avoid", problem.Line)
		}
		for _, workers := range sizes {
			tasks = append(tasks, Task{Index: i, Workers: workers, FEN: problem.Position.FEN(), Time: time.Duration(nodes) * NodeTime, Solutions: solutions})
		}
	}
	return tasks, nil
}

func (b *bubble) solve(task *Task, outcome *Outcome) error {
	c, err := b.cleared(task.Workers)
	if err != nil {
		return err
	}
	setup := game.Setup{FEN: task.FEN}
	g, err := chess.Replay(&setup)
	if err != nil {
		return err
	}
	var foundAt game.Depth
	_, err = c.search(setup, &g.Position, task.Time, func(report *coordinator.Report) bool {
		switch {
		case report.Depth == 0:
		case !slices.Contains(task.Solutions, chess.Move(report.Lines[0].PV[0]).String()):
			outcome.Solved = 0
		case outcome.Solved == 0:
			outcome.Solved, foundAt = max(report.Elapsed, leastTime), report.Depth
		}
		return outcome.Solved == 0 || report.Depth < max(foundAt+steadyPlies, steadyDepth)
	})
	outcome.Load = c.load
	return err
}

// Speedup compares two sizes' times to solution, over the positions that both have searched.
func Speedup(outcomes []Outcome, workers, baseline int, nodes uint64) (speedup estimate.Estimate, unsolved int) {
	seconds := func(outcome Outcome) float64 {
		if outcome.Solved == 0 {
			return unsolvedFactor * (time.Duration(nodes) * NodeTime).Seconds()
		}
		return outcome.Solved.Seconds()
	}
	base := map[int]float64{}
	for _, outcome := range outcomes {
		if outcome.Workers == baseline {
			base[outcome.Index] = seconds(outcome)
		}
	}
	var ratios []float64
	for _, outcome := range outcomes {
		if outcome.Workers == workers && base[outcome.Index] > 0 {
			ratios = append(ratios, base[outcome.Index]/seconds(outcome))
			if outcome.Solved == 0 {
				unsolved++
			}
		}
	}
	if len(ratios) == 0 {
		return estimate.Estimate{}, 0
	}
	return estimate.Of(ratios), unsolved
}
