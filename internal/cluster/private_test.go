package cluster_test

import (
	"runtime"
	"testing"

	"go.uber.org/goleak"

	"brethren/coordinator"
	"brethren/internal/chess"
	"brethren/internal/cluster"
	"brethren/internal/game"
	"brethren/search"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func startPrivate(t testing.TB, workers int) *cluster.Private {
	t.Helper()
	engine, err := search.New(search.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	private, err := cluster.StartPrivate(cluster.PrivateConfig{Workers: workers, Hash: 4 << 20, Shard: 4 << 20, Engine: engine})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(private.Close)
	return private
}

func TestPrivateClusterSearches(t *testing.T) {
	c := startPrivate(t, 3).Coordinator()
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
