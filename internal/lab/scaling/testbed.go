package scaling

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"brethren/internal/api"
	"brethren/internal/cluster/machine"
	"brethren/internal/cluster/private"
	"brethren/internal/lab/scaling/trial"
)

// Testbed is where trials run: a cluster for each number of workers.
type Testbed struct {
	Kind     string // "cluster", "local" or "emulated"
	clusters map[int]cluster
	peers    []runner // another engine, at each size
	closers  []func()
	Warnings []string
}

// runner makes one run.
type runner func(context.Context, api.Trial) (Row, error)

type cluster struct {
	measure  func(context.Context, api.Trial) (api.Measurement, error)
	capacity float64 // see Row
	// An emulated cluster searches at pace, with messages held for delay, and stands
	// for workers of the given speed.
	pace, speed float64
	delay       time.Duration
}

// Hardware describes each worker of a private cluster.
type Hardware struct {
	Threads     int
	Hash, Shard int64
	Engine      string // a UCI program for the workers to run, if any
	Logger      *slog.Logger
}

// Local starts a private cluster of each size.
func Local(hardware Hardware, b *Benchmark) (*Testbed, error) {
	b.defaultWorkers(max(machine.This().Cores/hardware.Threads, 2))
	bed := &Testbed{Kind: "local", clusters: map[int]cluster{}}
	if threads := slices.Max(b.Workers) * hardware.Threads; threads > machine.This().Cores {
		bed.Warnings = append(bed.Warnings, fmt.Sprintf("%d search threads outnumber the %d cores: use --emulate or --connect", threads, machine.This().Cores))
	}
	for _, count := range b.Workers {
		if err := bed.add(hardware, count, cluster{}); err != nil {
			return nil, err
		}
	}
	return bed, nil
}

// add starts a cluster's cluster, or closes the testbed.
func (b *Testbed) add(hardware Hardware, count int, r cluster) error {
	started, err := private.Start(private.Config{
		Workers: count, Threads: hardware.Threads, Hash: hardware.Hash, Shard: hardware.Shard,
		MaxNPS: int(r.pace), LinkDelay: r.delay, Engine: hardware.Engine, Logger: hardware.Logger,
	})
	if err != nil {
		b.Close()
		return err
	}
	r.capacity = float64(count * hardware.Threads)
	r.measure = func(ctx context.Context, t api.Trial) (api.Measurement, error) {
		return trial.Measure(ctx, started.Coordinator, t)
	}
	b.clusters[count], b.closers = r, append(b.closers, started.Close)
	return nil
}

// Close stops the private clusters and the other engine.
func (b *Testbed) Close() {
	for _, stop := range slices.Backward(b.closers) {
		stop()
	}
}

// Emulation slows workers and links alike, so that many workers fit on few
// cores. MaxNPS and LinkDelay are those of the largest cluster; smaller ones run
// faster in proportion, and all times are scaled back to real workers.
type Emulation struct {
	MaxNPS    int           // zero fits the cores
	LinkDelay time.Duration // zero follows from Network
	Network   time.Duration // the real link delay to stand for
}

const (
	// coreShare is how much of the cores paced workers may use for searching. The
	// rest is for messages, and for waking on time.
	coreShare = 0.4
	// calibrationNodes is the least search from which a worker's speed is taken.
	calibrationNodes = 500_000
)

// Emulated starts a paced private cluster of each size, after measuring a real
// worker's speed. One worker with one thread runs
// unpaced: its search does not depend on time, so its paced time is its nodes
// over its pace.
func Emulated(ctx context.Context, hardware Hardware, b *Benchmark, emulation Emulation) (*Testbed, error) {
	b.defaultWorkers(8)
	threads, counts := hardware.Threads, b.Workers
	threadSpeed, err := calibrate(ctx, hardware, b)
	if err != nil {
		return nil, err
	}
	speed, largest := threadSpeed*float64(threads), float64(slices.Max(counts))
	pace := float64(emulation.MaxNPS)
	if pace == 0 {
		pace = min(coreShare*float64(machine.This().Cores)*threadSpeed/largest, coreShare*speed)
	}
	nodesInFlight := speed * emulation.Network.Seconds()
	if emulation.LinkDelay > 0 {
		nodesInFlight = pace * emulation.LinkDelay.Seconds()
	}
	bed := &Testbed{Kind: "emulated", clusters: map[int]cluster{}}
	for _, count := range counts {
		r := cluster{speed: speed, pace: min(pace*largest/float64(count), max(pace, coreShare*speed))}
		r.delay = time.Duration(nodesInFlight / r.pace * float64(time.Second))
		if count*threads == 1 {
			r = cluster{speed: speed}
		}
		if err := bed.add(hardware, count, r); err != nil {
			return nil, err
		}
	}
	return bed, nil
}

func calibrate(ctx context.Context, hardware Hardware, b *Benchmark) (float64, error) {
	hardware.Threads = 1
	bed, err := Local(hardware, &Benchmark{Workers: []int{1}})
	if err != nil {
		return 0, err
	}
	defer bed.Close()
	trial, depth := b.Trial, b.Trial.Depth
	trial.FEN = b.Positions[0]
	for trial.Workers, trial.Depth = 1, min(2, depth); ; trial.Depth = min(trial.Depth+2, depth) {
		m, err := bed.clusters[1].measure(ctx, trial)
		if err != nil {
			return 0, fmt.Errorf("measuring a worker's speed: %w", err)
		}
		if m.Nodes >= calibrationNodes || trial.Depth == depth {
			return float64(m.Nodes) / max(m.Seconds, 1e-6), nil
		}
	}
}

func (b *Testbed) runner(workers int, warm bool) runner {
	return func(ctx context.Context, trial api.Trial) (Row, error) {
		trial.Workers, trial.KeepShards = workers, warm
		row, err := b.clusters[workers].run(ctx, trial)
		row.Testbed, row.Method, row.Warm = b.Kind, describe(trial.Method), warm
		return row, err
	}
}

// run measures a trial, in the time of the real workers that the cluster stands for.
func (r cluster) run(ctx context.Context, trial api.Trial) (Row, error) {
	scale := 1.0 // of the measured times
	if r.pace > 0 {
		scale = r.pace / r.speed
	}
	trial.TimeMS = int64(float64(trial.TimeMS) / scale)
	m, err := r.measure(ctx, trial)
	row := Row{Measurement: m, Workers: trial.Workers, Emulated: r.speed > 0, WallSeconds: m.Seconds, MaxNPS: int(r.pace), Capacity: r.capacity}
	row.RoundTripMS *= scale
	row.LinkDelayMS = r.delay.Seconds() * 1e3 * scale
	if r.pace == 0 && r.speed > 0 {
		scale = float64(m.Nodes) / r.speed / seconds(row)
	}
	row.Seconds *= scale
	row.SolvedSeconds *= scale
	return row, err
}
