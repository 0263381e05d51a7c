package scaling

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"brethren/internal/api"
)

// speedTrialMS is how long each worker of a running cluster searches alone, to measure its speed.
const speedTrialMS = 1000

// Client is a running cluster.
type Client interface {
	Status(context.Context) (api.Status, error)
	Trial(context.Context, api.Trial) (api.Measurement, error)
}

// timedWorker is a worker with its nodes per second.
type timedWorker struct {
	name  string
	speed float64
}

// Remote uses subsets of a running cluster's workers. Each size takes the fastest, so that slow machines
// cannot flatter the larger sizes by making the baseline slow.
func Remote(ctx context.Context, client Client, b *Benchmark) (*Testbed, error) {
	workers, err := fastestFirst(ctx, client, b)
	if err != nil {
		return nil, err
	}
	b.defaultWorkers(max(len(workers), 1))
	if slices.Max(b.Workers) > len(workers) {
		return nil, api.Invalidf("the benchmark wants %d workers, and the cluster has %d ready", slices.Max(b.Workers), len(workers))
	}
	bed := &Testbed{Kind: "cluster", clusters: map[int]cluster{}}
	var expected uint64 // the next trial's SearchesBefore, if no other search comes first
	for _, count := range b.Workers {
		var names []string
		var capacity float64
		for _, worker := range workers[:count] {
			names, capacity = append(names, worker.name), capacity+worker.speed
		}
		bed.clusters[count] = cluster{capacity: capacity, measure: func(ctx context.Context, trial api.Trial) (api.Measurement, error) {
			trial.WorkerNames = names
			m, err := client.Trial(ctx, trial)
			if expected > 0 && m.SearchesBefore > expected {
				m.OtherSearches = max(m.OtherSearches, int(m.SearchesBefore-expected))
			}
			expected = m.SearchesBefore + 1
			return m, err
		}}
	}
	return bed, nil
}

// fastestFirst has each ready worker search the first position alone.
func fastestFirst(ctx context.Context, client Client, b *Benchmark) (workers []timedWorker, err error) {
	status, err := client.Status(ctx)
	if err != nil {
		return nil, err
	}
	trial := b.Trial
	trial.FEN, trial.Workers, trial.TimeMS = b.Positions[0], 1, speedTrialMS
	var refusal error
	for _, worker := range status.Workers {
		if worker.State != "idle" && worker.State != "searching" {
			continue
		}
		trial.WorkerNames = []string{worker.Name}
		m, err := client.Trial(ctx, trial)
		switch {
		case err == nil:
			workers = append(workers, timedWorker{worker.Name, nps(Row{Measurement: m})})
		case trial.Engine != "" && api.KindOf(err) == api.Invalid:
			refusal = err // it has another engine
		default:
			return nil, fmt.Errorf("measuring the speed of %s: %w", worker.Name, err)
		}
	}
	if len(workers) == 0 {
		return nil, refusal
	}
	slices.SortStableFunc(workers, func(a, b timedWorker) int { return cmp.Compare(b.speed, a.speed) })
	return workers, nil
}
