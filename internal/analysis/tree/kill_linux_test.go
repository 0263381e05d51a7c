package tree

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"brethren/internal/api"
	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

func newRig(t *testing.T) *rig.Cluster {
	cluster := testenv.Must(rig.New(rig.Config{Binary: testenv.Binary(t, "brethren"), Dir: t.TempDir(), MaxNPS: 100_000}))
	t.Cleanup(func() {
		cluster.Close()
		for _, process := range cluster.Processes() {
			if t.Failed() {
				t.Logf("%s wrote:\n%s", process.Name, process.Stderr.String())
			}
		}
	})
	return cluster
}

// checkWhole derives every node of a stored tree again from its children.
func checkWhole(t *testing.T, trees *Trees, name string) {
	t.Helper()
	_, err := view(t.Context(), trees.db, name, func(h *header, g *graph) (int, error) {
		positions := 0
		x := exporter{header: h, graph: g, top: cursor{node: g.root()}}
		err := x.walk(func(n *node, _ int64) error {
			if n.value != g.minimax(n) || n.costs[forBoth] != g.leastCost(n, forBoth) {
				t.Errorf("%s is out of step with its children", n.fen)
			}
			if n.state == searched {
				positions++
			}
			return nil
		})
		if positions != g.root().size {
			t.Errorf("the tree has %d positions, and says that it has %d", positions, g.root().size)
		}
		return 0, err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestAKilledCommandLosesOnlyTheSearchesInFlight(t *testing.T) {
	r := newRig(t)
	state := filepath.Join(r.Dir, "state")
	trees := openTrees(t, state, startCluster(t, 1))
	command := testenv.Must(r.Start(nil, "grow", r.Command("tree", "grow", "t", "--depth", "4", "--state", state, "--hash", "2", "--threads", "1")))
	var seen api.TreeSummary
	testenv.Eventually(t, "20 positions", func() bool {
		seen, _ = trees.TreeSummary(t.Context(), "t")
		return seen.Positions >= 20
	})
	command.Kill()
	after := testenv.Must(trees.TreeSummary(t.Context(), "t"))
	if after.Positions < seen.Positions || after.Growth.Positions != after.Positions || after.Growth.Message != "interrupted" {
		t.Errorf("before the kill: %+v; after it: %+v", seen, after)
	}
	checkWhole(t, trees, "t")
	if more := grow(t, trees, "t", api.GrowRequest{Positions: 5}); more.Positions != after.Positions+5 {
		t.Errorf("5 more than %d positions are %d", after.Positions, more.Positions)
	}
}

func TestADetachedGrowthGoesOnAfterItsCoordinatorIsKilled(t *testing.T) {
	r := newRig(t)
	if err := r.StartCoordinator(); err != nil {
		t.Fatal(err)
	}
	testenv.Must(r.StartWorker(nil, "a"))
	testenv.Eventually(t, "the worker", func() bool { return len(r.Status().Workers) == 1 })
	run := func(into any, args ...string) {
		output, err := r.Command(append(args, "--json", "--connect", r.HTTP.String())...).Output()
		if err != nil || json.Unmarshal(output, into) != nil {
			t.Fatalf("%q: %v: %s", args, err, output)
		}
	}
	var before, after api.TreeSummary
	run(&before, "tree", "grow", "t", "--moves", "e4", "--nodes", "2000", "--detach")
	testenv.Eventually(t, "10 positions", func() bool { return r.Get("/trees/t", &before) == nil && before.Positions >= 10 })
	r.Coordinator.Kill()
	trees := openTrees(t, filepath.Join(r.Dir, "state"), nil)
	kept := testenv.Must(trees.TreeSummary(t.Context(), "t")).Positions
	if kept < before.Positions {
		t.Errorf("the coordinator had told of %d positions, and kept %d", before.Positions, kept)
	}
	if err := r.StartCoordinator(); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "10 more positions", func() bool { return r.Get("/trees/t", &after) == nil && after.Positions >= kept+10 })
	run(&after, "tree", "stop", "t")
	var below api.TreePosition
	run(&below, "tree", "show", "t", "--moves", "e4")
	if !after.Growth.Started.Equal(before.Growth.Started) || after.Growth.Positions != after.Positions || below.Positions < after.Positions-1 {
		t.Errorf("the growth began as %+v, and ended as %+v with %d positions below 1. e4", before.Growth, after.Growth, below.Positions)
	}
	checkWhole(t, trees, "t")
}
