package private_test

import (
	"runtime"
	"testing"
	"time"

	"go.uber.org/goleak"

	"brethren/coordinator"
	"brethren/internal/chess"
	"brethren/internal/cluster/private"
	"brethren/internal/game"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/estimate"
	"brethren/internal/testkit/testenv"
	"brethren/search"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func startPrivate(t testing.TB, workers int) *private.Cluster {
	t.Helper()
	cluster := testenv.Must(private.Start(private.Config{Workers: workers, Threads: 1, Hash: bench.HashMB << 20, Shard: 4 << 20}))
	t.Cleanup(cluster.Close)
	return cluster
}

func TestPrivateClusterSearches(t *testing.T) {
	c := startPrivate(t, 3).Coordinator
	if workers := c.Status().Workers; len(workers) != 3 || !workers[2].Ready || runtime.GOMAXPROCS(0) < 4 {
		t.Errorf("workers %+v on %d Ps; want 3 that are ready, and a P to spare", workers, runtime.GOMAXPROCS(0))
	}
	setup := game.Setup{FEN: "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"}
	position, err := chess.Open(&setup)
	if err != nil {
		t.Fatal(err)
	}
	s, err := c.Search(coordinator.Request{Setup: setup, Moves: position.Moves(), Limits: game.Limits{Depth: 4}})
	if err != nil {
		t.Fatal(err)
	}
	if result := s.Wait(t.Context()); result.Err != nil || position.Coordinates(result.Lines[0].PV[0]) != "a1a8" {
		t.Errorf("got %+v, want the mate by a1a8", result)
	}
}

func BenchmarkStartPrivate(b *testing.B) {
	for b.Loop() {
		startPrivate(b, 1).Close()
	}
}

// BenchmarkOneWorker compares a one-worker cluster's nodes per second, as its
// client sees them, with the bare search's, position by position.
func BenchmarkOneWorker(b *testing.B) {
	const depth = 16
	c := startPrivate(b, 1).Coordinator
	runner := testenv.Must(bench.NewRunner(search.Config{}, bench.HashMB))
	defer runner.Close()
	var ratios []float64
	for b.Loop() {
		for _, fen := range bench.Middlegames() {
			bare, setup := testenv.Must(runner.Search(fen, depth)), game.Setup{FEN: fen}
			if err := c.Clear(b.Context()); err != nil {
				b.Fatal(err)
			}
			start, request := time.Now(), coordinator.Request{Setup: setup, Moves: testenv.Must(chess.Open(&setup)).Moves(), Limits: game.Limits{Depth: depth}}
			nodes := testenv.Must(c.Search(request)).Wait(b.Context()).Nodes
			ratios = append(ratios, float64(nodes)/time.Since(start).Seconds()*bare.Elapsed.Seconds()/float64(bare.Nodes))
		}
	}
	b.Logf("one worker against the bare search: %v", estimate.Of(ratios))
}
