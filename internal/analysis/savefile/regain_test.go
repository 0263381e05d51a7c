package savefile_test

import (
	"path/filepath"
	"testing"
	"time"

	"brethren/internal/analysis/savefile"
	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/estimate"
)

// cost is what a search took, with any loading before it.
type cost struct{ nodes, lastPlyNodes, seconds float64 }

// BenchmarkRegain saves a search of each position in turn, and loads it into
// fresh clusters. One goes on from the saved lines, as --load does. Another gets
// only the table, and searches to the saved depth again. A third goes a ply
// deeper, beside a search that was never interrupted.
func BenchmarkRegain(b *testing.B) {
	const depth = 20
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	config := private.Config{Workers: 1, Threads: 1, Hash: 64 << 20}
	search := func(request api.Request, load, save string) (took cost) {
		cluster, err := private.Start(config)
		check(err)
		defer cluster.Close()
		began := time.Now()
		if load != "" {
			saved, err := savefile.Open(load)
			check(err)
			_, err = saved.Restore(b.Context(), load, cluster)
			check(err)
		}
		result, err := api.Run(b.Context(), cluster, request, func(report api.Report) {
			if report.Type == api.Iteration {
				took.lastPlyNodes, took.nodes = float64(report.Nodes)-took.nodes, float64(report.Nodes)
			}
		})
		check(err)
		took.seconds = time.Since(began).Seconds()
		if save != "" {
			_, err = savefile.Save(b.Context(), save, cluster, savefile.Analysis{Request: request, Report: result})
			check(err)
		}
		return took
	}
	ratios := map[string][]float64{}
	for i, fens := 0, bench.Middlegames(); b.Loop(); i++ {
		path := filepath.Join(b.TempDir(), "save")
		fresh := api.Request{Position: api.Position{FEN: fens[i%len(fens)]}, Limits: api.Limits{Depth: depth}}
		first := search(fresh, "", path)
		saved, err := savefile.Open(path)
		check(err)
		resumed := fresh
		saved.Resume(&resumed)
		lines, table := search(resumed, path, ""), search(fresh, path, "")
		fresh.Depth, resumed.Depth = depth+1, depth+1
		next, straight := search(resumed, path, ""), search(fresh, "", "")
		for name, ratio := range map[string]float64{
			"the saved depth, % of the time":                  100 * lines.seconds / first.seconds,
			"the saved depth from the table, % of the time":   100 * table.seconds / first.seconds,
			"the saved depth from the table, % of the nodes":  100 * table.nodes / first.nodes,
			"the next depth, times the nodes without a break": next.nodes / straight.lastPlyNodes,
		} {
			ratios[name] = append(ratios[name], ratio)
		}
	}
	for name, samples := range ratios {
		b.Logf("%s: %v", name, estimate.Of(samples))
	}
}
