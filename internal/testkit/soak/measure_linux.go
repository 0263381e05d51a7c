package soak

import "brethren/internal/testkit/rig"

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
