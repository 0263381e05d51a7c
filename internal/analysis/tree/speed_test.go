package tree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/cluster/private"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/estimate"
	"brethren/internal/lab/suite"
	"brethren/internal/testkit/testenv"
)

// rate grows a new tree on empty tables, and returns its positions a second.
func rate(t testing.TB, cluster *private.Cluster, request api.GrowRequest) float64 {
	if err := cluster.Clear(context.Background()); err != nil {
		t.Fatal(err)
	}
	trees := openTrees(t, t.TempDir(), cluster)
	defer trees.Close()
	began := time.Now()
	growth := grow(t, trees, "t", request).Growth
	if _, isTest := t.(*testing.T); isTest {
		t.Logf("%d positions took %d searches and %d nodes", growth.Positions, growth.Searches, growth.Nodes)
	}
	return float64(growth.Positions) / time.Since(began).Seconds()
}

// BenchmarkTwoWorkers grows trees of one size on one real worker and on two in
// turn, from another position each round. It needs two idle cores.
func BenchmarkTwoWorkers(b *testing.B) {
	start := func(workers int) *private.Cluster {
		cluster := testenv.Must(private.Start(private.Config{Workers: workers, Threads: 1, Hash: 16 << 20, StateDir: b.TempDir()}))
		b.Cleanup(cluster.Close)
		return cluster
	}
	one, two, roots := start(1), start(2), bench.Middlegames()
	var ratios []float64
	for b.Loop() {
		request := api.GrowRequest{
			Position: api.Position{FEN: roots[len(ratios)%len(roots)]}, TreeSettings: api.TreeSettings{Nodes: 50_000}, Positions: 80,
		}
		ratios = append(ratios, rate(b, two, request)/rate(b, one, request))
	}
	speedUp := estimate.Of(ratios)
	b.ReportMetric(speedUp.Mean, "speed-up")
	b.Logf("two workers against one: %v", speedUp)
}

func setting(name string, otherwise int) int {
	value, _ := strconv.Atoi(os.Getenv(name))
	return cmp.Or(value, otherwise)
}

// TestSimulatedWorkers runs the real coordinator, broker and workers on a virtual clock,
// with each worker paced so that a search takes 0.1 s. Only the searches and the links
// take time, not the coordinator's own work. It needs BRETHREN_TREE_WORKERS.
func TestSimulatedWorkers(t *testing.T) {
	workers := setting("BRETHREN_TREE_WORKERS", 0)
	if workers == 0 {
		t.Skip("BRETHREN_TREE_WORKERS is not set")
	}
	const nodes = 2000
	request := api.GrowRequest{TreeSettings: api.TreeSettings{Nodes: nodes}, Positions: setting("BRETHREN_TREE_POSITIONS", 3000)}
	simulate := func(workers int) (perSecond float64) {
		synctest.Test(t, func(t *testing.T) {
			cluster := testenv.Must(private.Start(private.Config{
				Workers: workers, Threads: 1, Hash: 1 << 20, MaxNPS: 10 * nodes, LinkDelay: 50 * time.Microsecond,
			}))
			defer cluster.Close()
			perSecond = rate(t, cluster, request)
		})
		return perSecond
	}
	one, many := simulate(1), simulate(workers)
	share := many / one / float64(workers)
	t.Logf("simulated: %.2f positions a second on 1 worker and %.1f on %d, which is %.1f%% of linear", one, many, workers, 100*share)
	if share < 0.9 {
		t.Error("that is less than 90%")
	}
}

// treeSolver answers a test position with a tree's best move.
type treeSolver struct {
	testing.TB
	cluster   *private.Cluster
	trees     *Trees
	positions int
}

func (treeSolver) Name() string { return "tree" }

func (s treeSolver) Solve(ctx context.Context, position chess.Position, limits api.Limits) (api.Report, error) {
	if err := s.cluster.Clear(ctx); err != nil {
		return api.Report{}, err
	}
	summary := grow(s, s.trees, "t", api.GrowRequest{
		Position: api.Position{FEN: position.FEN()}, TreeSettings: api.TreeSettings{Nodes: limits.Nodes}, Positions: s.positions,
	})
	best := summary.Best
	return api.Report{
		Type: api.Result, BestMove: &best.Move, Nodes: summary.Growth.Nodes,
		Lines: []api.Line{{Move: best.Move, Score: *best.Score, PV: best.PV, SAN: best.PVSAN}},
	}, s.trees.DeleteTree(ctx, "t")
}

// TestAgainstOneSearch scores a tree's move, and that of one search of the same total
// nodes, on the suite that BRETHREN_TREE_SUITE names. Both start from empty tables.
func TestAgainstOneSearch(t *testing.T) {
	path := os.Getenv("BRETHREN_TREE_SUITE")
	if path == "" {
		t.Skip("BRETHREN_TREE_SUITE is not set")
	}
	problems := testenv.Must(suite.Load(path, false))
	cluster := testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: 16 << 20}))
	defer cluster.Close()
	grower := treeSolver{t, cluster, openTrees(t, t.TempDir(), cluster), setting("BRETHREN_TREE_POSITIONS", 16)}
	solve := func(problem suite.Problem, solver suite.Solver, nodes uint64) suite.Summary {
		return testenv.Must(suite.Run(t.Context(), []suite.Problem{problem}, solver, api.Limits{Nodes: nodes}, func(suite.Verdict) {}))
	}
	var solved [2][2]int // by whether the tree solved it, then whether the search did
	var points [2]int
	var nodes uint64
	for _, problem := range problems {
		tree := solve(problem, grower, uint64(setting("BRETHREN_TREE_NODES", 10_000)))
		if err := cluster.Clear(t.Context()); err != nil {
			t.Fatal(err)
		}
		search := solve(problem, suite.Cluster{Cluster: cluster}, tree.Nodes)
		solved[tree.Solved][search.Solved]++
		points[0], points[1], nodes = points[0]+tree.Points, points[1]+search.Points, nodes+tree.Nodes
	}
	report := fmt.Sprintf("%d positions at %d nodes each: both solve %d, only the tree %d, only the search %d, neither %d",
		len(problems), nodes/uint64(len(problems)), solved[1][1], solved[1][0], solved[0][1], solved[0][0])
	t.Logf("%s; points: the tree %d, the search %d", report, points[0], points[1])
	if nodes == 0 {
		t.Error("the trees searched nothing")
	}
}
