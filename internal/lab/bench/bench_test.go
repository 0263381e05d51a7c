package bench

import (
	"math"
	"testing"

	"brethren/search"
)

func TestCountsRepeatInAnyOrder(t *testing.T) {
	const depth = 5
	var results []Result
	summary, err := Run(search.Config{}, depth, func(r Result) { results = append(results, r) })
	if err != nil || len(results) != len(Positions()) || len(Middlegames()) < 32 {
		t.Fatalf("%d results, error %v", len(results), err)
	}
	runner, err := NewRunner(search.Config{}, HashMB)
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	var total uint64
	for i := len(results) - 1; i >= 0; i-- {
		again, err := runner.Search(results[i].FEN, depth)
		if err != nil || again.Nodes != results[i].Nodes || again.Depth != depth {
			t.Errorf("%s: %d nodes, then %d (error %v)", again.FEN, results[i].Nodes, again.Nodes, err)
		}
		total += again.Nodes
	}
	if total != summary.Nodes {
		t.Errorf("the summary has %d nodes, want %d", summary.Nodes, total)
	}
}

func TestGrowth(t *testing.T) {
	if got := Growth([]uint64{1, 10, 30, 40, 70, 160}); math.Abs(got-2) > 1e-9 {
		t.Errorf("sixteenfold in four plies is a factor of %v", got)
	}
	if got := Growth([]uint64{20}); got != 0 {
		t.Errorf("one iteration has a factor of %v", got)
	}
}

func BenchmarkSearch(b *testing.B) {
	for b.Loop() {
		summary, err := Run(search.Config{}, Depth, func(Result) {})
		if err != nil {
			b.Fatal(err)
		}
		b.ReportMetric(float64(summary.Nodes), "nodes")
		b.ReportMetric(float64(summary.NPS), "nps")
		b.ReportMetric(summary.EBF, "ebf")
	}
}
