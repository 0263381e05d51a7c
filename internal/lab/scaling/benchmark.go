package scaling

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"brethren/internal/api"
	"brethren/internal/cluster/machine"
	"brethren/internal/game"
)

// Benchmark is what to measure.
type Benchmark struct {
	Trial     api.Trial // all but its FEN and Workers
	Positions []string
	// Problems are searched after the Positions, each until it is solved or SolveTime has passed.
	Problems  []Problem
	SolveTime time.Duration
	Workers   []int // rising; the first is the baseline
	Repeat    int
	// Deeper is how many plies deeper the baseline searches to find the reference move that the runs are
	// compared with. Zero skips that.
	Deeper int
	// Warm repeats each run with only the shards left.
	Warm    bool
	Version string
}

// Row is one run.
type Row struct {
	Version  string `json:"version"`
	Hardware string `json:"hardware"` // of the machine that ran the benchmark
	Testbed  string `json:"testbed"`
	Peer     bool   `json:"peer"` // the run is another engine's, which Testbed names
	Emulated bool   `json:"emulated"`
	// An emulated run was paced to MaxNPS and took WallSeconds. Its other times,
	// LinkDelayMS among them, are those of the real cluster that it stands for.
	MaxNPS      int     `json:"max_nps"`
	LinkDelayMS float64 `json:"link_delay_ms"`
	WallSeconds float64 `json:"wall_seconds"`

	Method  string `json:"method"`
	FEN     string `json:"fen"`
	Workers int    `json:"workers"`
	Repeat  int    `json:"repeat"`
	Warm    bool   `json:"warm"`
	api.Measurement
	DeeperMove string `json:"deeper_move"`
	// Capacity is the sum of the workers' speeds when each searches alone, or else of their threads.
	Capacity float64 `json:"capacity"`

	// SolveSeconds is set if the run was for the time to solution, and is its limit.
	SolveSeconds float64 `json:"solve_seconds"`
	// SolveSpeedUp compares that time with the smallest size's, in the same repeat.
	SolveSpeedUp float64 `json:"solve_speedup"`
}

// defaultWorkers chooses 1, 2, 4, … up to most, unless the user chose.
func (b *Benchmark) defaultWorkers(most int) {
	if len(b.Workers) > 0 {
		return
	}
	for count := 1; count < most; count *= 2 {
		b.Workers = append(b.Workers, count)
	}
	b.Workers = append(b.Workers, most)
}

// Runs is how many rows the benchmark gives.
func (b *Benchmark) Runs(bed *Testbed) int {
	return b.Repeat * (len(b.Positions)*len(b.round(bed, b.Warm)) + len(b.Problems)*len(b.round(bed, false)))
}

// round lists the runs of one repeat of a position. The cluster sizes alternate, so that a change in the
// machine's load affects all alike.
func (b *Benchmark) round(bed *Testbed, warm bool) (runs []runner) {
	for _, count := range b.Workers {
		runs = append(runs, bed.runner(count, false))
		if warm {
			runs = append(runs, bed.runner(count, true))
		}
	}
	return append(runs, bed.peers...)
}

// Run searches the positions, and then the problems. It returns the rows so far with any error.
func (b *Benchmark) Run(ctx context.Context, bed *Testbed, each func(Row) error) (rows []Row, err error) {
	hardware := fmt.Sprintf("%s/%s, %d cores%s", runtime.GOOS, runtime.GOARCH, machine.This().Cores, processor())
	repeat := func(trial api.Trial, round []runner, deeper string) error {
		var baseline Row
		for i, run := range slices.Repeat(round, b.Repeat) {
			row, err := run(ctx, trial)
			if err != nil {
				return err
			}
			row.Version, row.Hardware, row.FEN, row.Repeat, row.DeeperMove = b.Version, hardware, trial.FEN, 1+i/len(round), deeper
			if len(trial.Solutions) > 0 {
				row.SolveSeconds = b.SolveTime.Seconds()
				if row.Workers == b.Workers[0] {
					baseline = row
				}
				row.SolveSpeedUp = timeToSolution(baseline) / timeToSolution(row)
			}
			rows = append(rows, row)
			if err := each(row); err != nil {
				return err
			}
		}
		return nil
	}
	trial := b.Trial
	for _, trial.FEN = range b.Positions {
		deeper, err := b.deeperMove(ctx, bed, trial)
		if err == nil {
			err = repeat(trial, b.round(bed, b.Warm), deeper)
		}
		if err != nil {
			return rows, err
		}
	}
	trial.Depth, trial.TimeMS = int(game.MaxDepth), b.SolveTime.Milliseconds()
	for _, problem := range b.Problems {
		trial.FEN, trial.Solutions = problem.FEN, problem.Solutions
		if err := repeat(trial, b.round(bed, false), ""); err != nil {
			return rows, err
		}
	}
	return rows, nil
}

func (b *Benchmark) deeperMove(ctx context.Context, bed *Testbed, trial api.Trial) (string, error) {
	if b.Deeper == 0 {
		return "", nil
	}
	trial.Workers, trial.Depth = b.Workers[0], trial.Depth+b.Deeper
	m, err := bed.clusters[trial.Workers].measure(ctx, trial)
	return m.Move, err
}

func describe(method api.Method) string {
	text := method.Scheme
	for i, off := range []bool{method.NoPush, method.NoProbe, method.NoHelp, method.NoMarks, method.NoHistory} {
		if off {
			text += []string{" no-push", " no-probe", " no-help", " no-marks", " no-history"}[i]
		}
	}
	return text
}
