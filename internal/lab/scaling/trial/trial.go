// Package trial runs one search of the scaling benchmark on a coordinator.
package trial

import (
	"cmp"
	"context"
	"slices"

	"brethren/coordinator"
	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

var schemes = map[string]coordinator.Scheme{
	"": coordinator.YBWC, "ybwc": coordinator.YBWC, "pv": coordinator.PVSplit, "root": coordinator.RootSplit, "lazy": coordinator.Lazy,
}

// Measure runs one trial on a coordinator's first workers, by name. All the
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
	before := readyWorkers(c, request.Engine)
	if trial.Workers < 1 || trial.Workers > len(before) {
		return api.Measurement{}, api.Invalidf("the trial wants %d workers, and the cluster has %d ready", trial.Workers, len(before))
	}
	request.Workers = names(before[:trial.Workers])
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
	result := search.Wait(ctx)
	if result.Err != nil {
		return api.Measurement{}, result.Err
	}
	after := readyWorkers(c, request.Engine)
	m := measurementOf(result, after, request.Workers)
	m.Move = root.Coordinates(result.Lines[0].PV[0])
	m.MembersChanged = !slices.Equal(names(before), names(after)) || len(result.Workers) != trial.Workers && request.Engine == api.OwnEngine
	return m, ctx.Err()
}

// Check refuses a trial that no cluster could run.
func Check(trial api.Trial) error {
	_, _, err := prepare(trial)
	return err
}

func prepare(trial api.Trial) (coordinator.Request, game.Position, error) {
	scheme, known := schemes[trial.Scheme]
	switch {
	case !known:
		return coordinator.Request{}, nil, api.Invalidf("unknown scheme %q: use root, pv, ybwc or lazy", trial.Scheme)
	case trial.Depth < 1 || trial.Depth > int(game.MaxDepth):
		return coordinator.Request{}, nil, api.Invalidf("a trial needs a depth from 1 to %d", game.MaxDepth)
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
		Limits: game.Limits{Depth: game.Depth(trial.Depth)},
		Method: coordinator.Method{
			Scheme: scheme, NoPush: trial.NoPush, NoProbe: trial.NoProbe, NoHelp: trial.NoHelp, NoMarks: trial.NoMarks, NoHistory: trial.NoHistory,
		},
	}, root, nil
}

func readyWorkers(c *coordinator.Coordinator, engine string) []coordinator.WorkerStatus {
	return slices.DeleteFunc(c.Status().Workers, func(w coordinator.WorkerStatus) bool {
		return !w.Ready || engine != api.OwnEngine && w.Engine != engine
	})
}

func names(workers []coordinator.WorkerStatus) (names []string) {
	for _, worker := range workers {
		names = append(names, worker.Name)
	}
	return names
}

func measurementOf(result coordinator.Report, workers []coordinator.WorkerStatus, used []string) api.Measurement {
	m := api.Measurement{
		Depth: int(result.Depth), Seconds: result.Elapsed.Seconds(), Nodes: result.Nodes, Engine: result.Engine,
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
