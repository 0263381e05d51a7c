package simulate

import (
	"math/rand/v2"
	"time"

	"brethren/coordinator"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/lab/estimate"
	"brethren/internal/lab/scaling/trial"
	"brethren/internal/lab/suite"
)

// Solve returns the tasks for some of a suite's positions on each size, which all have the same limit. They
// are shuffled, so that a run that is stopped early has a fair sample.
func Solve(problems []suite.Problem, seed uint64, positions int, sizes []int, nodes uint64) (tasks []Task, err error) {
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(len(problems))[:min(positions, len(problems))] {
		problem := &problems[i]
		solutions, err := problem.Solutions()
		if err != nil {
			return nil, err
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
	watch := trial.Stopwatch{Solutions: task.Solutions}
	_, err = c.search(coordinator.Request{Setup: setup, Limits: game.Limits{Time: task.Time}}, &g.Position, func(report *coordinator.Report) bool {
		return report.Depth == 0 || !watch.Note(g.Position.Coordinates(chess.Move(report.Lines[0].PV[0])), int(report.Depth), report.Elapsed)
	})
	outcome.Solved, outcome.Load = watch.Solved, c.load
	return err
}

// Speedup compares two sizes' times to solution or to depth, over the positions that both have searched.
func Speedup(outcomes []Outcome, workers, baseline int, nodes uint64) (speedup estimate.Estimate, unsolved int) {
	seconds := func(outcome Outcome) float64 {
		if outcome.Solved == 0 {
			return trial.UnsolvedFactor * (time.Duration(nodes) * NodeTime).Seconds()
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
