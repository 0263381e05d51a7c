package batch_test

import (
	"strings"
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/estimate"
)

// BenchmarkTwoWorkers times one file, at a fixed number of nodes a position, on
// one worker and on two in turn. It needs two idle cores.
func BenchmarkTwoWorkers(b *testing.B) {
	took := func(on api.Cluster) float64 {
		file := analysisOf(strings.Join(bench.Middlegames(), "\n"))
		file.Search.Limits = api.Limits{Nodes: 100_000}
		start := time.Now()
		analyse(b, on, file)
		return time.Since(start).Seconds()
	}
	one, two := startWorkers(b, 1), startWorkers(b, 2)
	var ratios []float64
	for b.Loop() {
		ratios = append(ratios, took(one)/took(two))
	}
	speedUp := estimate.Of(ratios)
	b.ReportMetric(speedUp.Mean, "speed-up")
	b.Logf("two workers against one: %v", speedUp)
}
