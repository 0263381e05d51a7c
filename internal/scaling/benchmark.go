package scaling

import (
	"context"
	"fmt"
	"runtime"

	"brethren/internal/api"
	"brethren/internal/cluster"
)

// Benchmark is what to measure.
type Benchmark struct {
	Trial     api.Trial // all but its FEN and Workers
	Positions []string
	Workers   []int // rising; the first is the baseline
	Repeat    int
	// Deeper is the plies by which the baseline searches on, for the move that the
	// runs are compared with. Zero skips that.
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
func (b *Benchmark) Runs() int {
	runs := len(b.Positions) * len(b.Workers) * b.Repeat
	if b.Warm {
		return 2 * runs
	}
	return runs
}

// Run takes the cluster sizes in turn on each position, so that a change in the
// machine's mood touches all alike. It returns the rows so far with any error.
func (b *Benchmark) Run(ctx context.Context, bed *Testbed, each func(Row) error) (rows []Row, err error) {
	hardware := fmt.Sprintf("%s/%s, %d cores%s", runtime.GOOS, runtime.GOARCH, cluster.Cores(), processor())
	for _, fen := range b.Positions {
		trial := b.Trial
		trial.FEN = fen
		deeper, err := b.deeperMove(ctx, bed, trial)
		if err != nil {
			return rows, err
		}
		for run := range b.Runs() / len(b.Positions) {
			if b.Warm {
				run, trial.KeepShards = run/2, run%2 == 1
			}
			trial.Workers = b.Workers[run%len(b.Workers)]
			row, err := bed.rigs[trial.Workers].run(ctx, trial)
			if err != nil {
				return rows, err
			}
			row.Version, row.Hardware, row.Testbed, row.Method = b.Version, hardware, bed.Kind, describe(trial.Method)
			row.FEN, row.Repeat, row.Warm, row.DeeperMove = fen, 1+run/len(b.Workers), trial.KeepShards, deeper
			rows = append(rows, row)
			if err := each(row); err != nil {
				return rows, err
			}
		}
	}
	return rows, nil
}

func (b *Benchmark) deeperMove(ctx context.Context, bed *Testbed, trial api.Trial) (string, error) {
	if b.Deeper == 0 {
		return "", nil
	}
	trial.Workers, trial.Depth = b.Workers[0], trial.Depth+b.Deeper
	m, err := bed.rigs[trial.Workers].measure(ctx, trial)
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
