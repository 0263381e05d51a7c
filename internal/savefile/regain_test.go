package savefile_test

import (
	"path/filepath"
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/bench"
	"brethren/internal/estimate"
	"brethren/internal/local"
	"brethren/internal/savefile"
)

// cost is what a search took, with any loading before it.
type cost struct{ nodes, seconds float64 }

// BenchmarkRegain saves a search of each position in turn, and loads it into
// fresh clusters. One goes on from the saved lines, as --load does. Another gets
// only the table, and searches to the saved depth again.
func BenchmarkRegain(b *testing.B) {
	const depth = 20
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	config := local.Config{Workers: 1, Threads: 1, Hash: 64 << 20}
	engine, err := config.NewEngine()
	check(err)
	defer engine.Close()
	path := ""
	// A search that does not load the file saves it.
	search := func(request api.Request, load, resume bool) cost {
		cluster, err := local.Start(config, engine)
		check(err)
		defer cluster.Close()
		began := time.Now()
		if load {
			saved, err := savefile.Open(path)
			check(err)
			_, err = saved.Restore(b.Context(), path, cluster)
			check(err)
			if resume {
				request.Resume = saved.ResumeFor(&request)
			}
		}
		result, err := api.Run(b.Context(), cluster, request, nil)
		check(err)
		took := cost{float64(result.Nodes), time.Since(began).Seconds()}
		if !load {
			_, err = savefile.Save(b.Context(), path, cluster, savefile.Analysis{Request: request, Report: result})
			check(err)
		}
		return took
	}
	percents := map[string][]float64{}
	for i, fens := 0, bench.Middlegames(); b.Loop(); i++ {
		path = filepath.Join(b.TempDir(), "save")
		request := api.Request{Position: api.Position{FEN: fens[i%len(fens)]}, Limits: api.Limits{Depth: depth}}
		first := search(request, false, false)
		lines, table := search(request, true, true), search(request, true, false)
		request.Depth++
		next := search(request, true, true)
		for name, ratio := range map[string]float64{
			"the saved depth, time":                    lines.seconds / first.seconds,
			"the saved depth from the table, time":     table.seconds / first.seconds,
			"the saved depth from the table, nodes":    table.nodes / first.nodes,
			"one ply more than the saved depth, nodes": next.nodes / first.nodes,
		} {
			percents[name] = append(percents[name], 100*ratio)
		}
	}
	for name, samples := range percents {
		b.Logf("%s: %v%% of the first search", name, estimate.Of(samples))
	}
}
