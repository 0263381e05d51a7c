package soak

import (
	"context"
	"fmt"

	"brethren/internal/analysis/service"
	"brethren/internal/engines/uciclient"
	"brethren/internal/testkit/rig"
)

// fillResults gives a new coordinator short searches until its list of results is full. Games alone take
// over ten minutes to fill it, which would look like a leak.
func (s *soak) fillResults(ctx context.Context) error {
	missing := service.KeptResults - int(s.cluster.Metrics()["brethren_searches_total"])
	if missing <= 0 {
		return nil // waiting for the turn would keep the next fault from the middle of a move
	}
	s.player.turn.Lock()
	defer s.player.turn.Unlock()
	for range missing {
		if _, err := s.player.engine.Go(ctx, uciclient.Search{Depth: 1, Timeout: recoveryLimit, OnInfo: s.player.onInfo}); err != nil {
			return fmt.Errorf("filling the coordinator's list of results: %w", err)
		}
	}
	return nil
}

// measure samples the long-lived processes, between faults.
func (s *soak) measure() {
	s.sample("coordinator", s.cluster.Coordinator.PID(), s.cluster.Metrics())
	s.sample("worker", s.workers[0].PID(), s.workers[0].Metrics())
	s.sample("UCI engine", s.player.engine.PID(), nil) // it serves no metrics
}

func (s *soak) sample(name string, pid int, metrics map[string]float64) {
	usage, err := rig.UsageOf(pid)
	if err != nil || metrics != nil && len(metrics) == 0 {
		return
	}
	const megabyte = 1 << 20
	next := sample{pid: pid, values: [...]float64{
		metrics["go_goroutines"], metrics["go_gc_heap_live_bytes"] / megabyte, float64(usage.Resident) / megabyte, float64(usage.Files),
	}}
	s.updateSummary(func(r *Summary) { r.add(name, next) })
}
