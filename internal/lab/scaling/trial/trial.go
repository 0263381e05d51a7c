// Package trial runs one search of the scaling benchmark on a coordinator.
package trial

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"brethren/coordinator"
	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

// Schemes gives the scheme for each name. No name means the default.
var Schemes = map[string]coordinator.Scheme{
	"": coordinator.YBWC, "ybwc": coordinator.YBWC, "root": coordinator.RootSplit, "lazy": coordinator.Lazy,
}

// Measure runs one trial on some of a coordinator's workers. All the
// workers are reserved meanwhile, so that nothing else touches the tables.
func Measure(ctx context.Context, c *coordinator.Coordinator, trial api.Trial) (api.Measurement, error) {
	request, root, err := prepare(trial)
	if err != nil {
		return api.Measurement{}, err
	}
	defer c.Reserve()()
	request.Engine, err = c.Engine(cmp.Or(trial.Engine, api.OwnEngine))
	if err != nil {
		return api.Measurement{}, api.Invalidf("%w", err)
	}
	before := c.Status()
	ready := readyWorkers(before, request.Engine)
	request.Workers, err = choose(trial, ready)
	if err != nil {
		return api.Measurement{}, err
	}
	wipe := c.Clear
	if trial.KeepShards {
		wipe = c.ClearLocal
	}
	if err := wipe(ctx); err != nil {
		return api.Measurement{}, err
	}
	search, err := c.Search(request)
	if err != nil {
		return api.Measurement{}, err
	}
	defer context.AfterFunc(ctx, search.Stop)()
	watch := Stopwatch{Solutions: trial.Solutions}
	var result coordinator.Report
	for result = range search.Reports() {
		if result.Depth > 0 && watch.Note(root.Coordinates(result.Lines[0].PV[0]), int(result.Depth), result.Elapsed) {
			search.Stop()
		}
	}
	if result.Err != nil {
		return api.Measurement{}, result.Err
	}
	after := c.Status()
	m := measurementOf(result, after.Workers, request.Workers)
	m.Move, m.SolvedSeconds = root.Coordinates(result.Lines[0].PV[0]), watch.Solved.Seconds()
	m.SearchesBefore = before.Totals.Searches
	m.OtherSearches = len(before.Searches) + int(after.Totals.Searches-m.SearchesBefore) - 1
	m.MembersChanged = !slices.Equal(ready, readyWorkers(after, request.Engine)) || len(result.Workers) != trial.Workers && request.Engine == api.OwnEngine
	return m, ctx.Err()
}

// choose names the trial's workers.
func choose(trial api.Trial, ready []string) ([]string, error) {
	if trial.Workers < 1 || trial.Workers > len(ready) {
		return nil, api.Invalidf("the trial wants %d workers, and the cluster has %d ready", trial.Workers, len(ready))
	}
	if len(trial.WorkerNames) == 0 {
		return ready[:trial.Workers], nil
	}
	for i, name := range trial.WorkerNames {
		if !slices.Contains(ready, name) || slices.Contains(trial.WorkerNames[:i], name) {
			return nil, api.Invalidf("the worker %.70q is not ready for this trial, or is named twice", name)
		}
	}
	if len(trial.WorkerNames) != trial.Workers {
		return nil, api.Invalidf("the trial wants %d workers, and names %d", trial.Workers, len(trial.WorkerNames))
	}
	return trial.WorkerNames, nil
}

// Check refuses a trial that no cluster could run.
func Check(trial api.Trial) error {
	_, _, err := prepare(trial)
	return err
}

func prepare(trial api.Trial) (coordinator.Request, game.Position, error) {
	scheme, known := Schemes[trial.Scheme]
	switch {
	case !known:
		return coordinator.Request{}, nil, api.Invalidf("unknown scheme %q: use root, ybwc or lazy", trial.Scheme)
	case trial.Depth < 1 || trial.Depth > int(game.MaxDepth):
		return coordinator.Request{}, nil, api.Invalidf("a trial needs a depth from 1 to %d", game.MaxDepth)
	case trial.TimeMS < 0 || trial.TimeMS > math.MaxInt64/int64(time.Millisecond):
		return coordinator.Request{}, nil, api.Invalidf("a trial cannot take %d ms", trial.TimeMS)
	}
	setup, root, err := variants.Read(api.Position{FEN: trial.FEN, Chess960: trial.Chess960, Variant: trial.Variant, Definition: trial.Definition})
	if err != nil {
		return coordinator.Request{}, nil, err
	}
	if len(root.Moves()) == 0 {
		return coordinator.Request{}, nil, api.Invalidf("the game is over in %s", root.FEN())
	}
	return coordinator.Request{
		Setup: setup, Moves: root.Moves(), MultiPV: trial.MultiPV, Priority: coordinator.Trial,
		Limits: game.Limits{Depth: game.Depth(trial.Depth), Time: time.Duration(trial.TimeMS) * time.Millisecond},
		Method: coordinator.Method{
			Scheme: scheme, NoPush: trial.NoPush, NoProbe: trial.NoProbe, NoHelp: trial.NoHelp, NoMarks: trial.NoMarks, NoHistory: trial.NoHistory,
		},
	}, root, nil
}

func readyWorkers(status coordinator.Status, engine string) (names []string) {
	for _, w := range status.Workers {
		if w.Ready && (engine == api.OwnEngine || w.Engine == engine) {
			names = append(names, w.Name)
		}
	}
	return names
}

func measurementOf(result coordinator.Report, workers []coordinator.WorkerStatus, used []string) api.Measurement {
	m := api.Measurement{
		Depth: int(result.Depth), Seconds: result.Elapsed.Seconds(), Nodes: result.Nodes, Engine: result.Engine, WorkerNames: used,
		EBF: result.EBF2, MeanBranching: result.MeanBranching,
		Messages: result.Hash.MessagesIn + result.Hash.MessagesOut, Bytes: result.Hash.BytesIn + result.Hash.BytesOut,
		Stores: result.Hash.Stores, Probes: result.Hash.Probes, Hits: result.Hash.Hits, Drops: result.Hash.Drops,
	}
	share := 1 / float64(max(len(result.Workers), 1))
	for _, worker := range result.Workers {
		m.Threads += worker.Threads
		m.Jobs += worker.Jobs
		m.MostNodes = max(m.MostNodes, worker.Nodes)
		m.Busy += worker.Busy * share
		m.Behind += worker.Behind.Seconds() / max(m.Seconds, 1e-9) * share / float64(max(worker.Threads, 1))
		m.MostBytesIn = max(m.MostBytesIn, worker.Traffic.BytesIn)
	}
	for _, worker := range workers {
		if slices.Contains(used, worker.Name) {
			m.RoundTripMS += worker.RoundTrip.Seconds() * 1e3 * share
		}
	}
	return m
}
