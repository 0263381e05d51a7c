package scaling

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"time"

	"brethren/internal/api"
	"brethren/internal/cluster/machine"
	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/scaling/trial"
)

// Peer is another UCI engine, whose threads are measured beside the workers.
type Peer struct {
	Path  string
	Depth int // zero is the benchmark's
}

// AddPeer starts the engine for each cluster size, with as many threads and as
// much memory as those workers have.
func (b *Testbed) AddPeer(ctx context.Context, peer Peer, hardware Hardware, benchmark *Benchmark) error {
	if threads := benchmark.Workers[len(benchmark.Workers)-1] * hardware.Threads; threads > machine.This().Cores {
		b.Warnings = append(b.Warnings, fmt.Sprintf("the other engine's %d threads outnumber the %d cores", threads, machine.This().Cores))
	}
	for _, count := range benchmark.Workers {
		threads := count * hardware.Threads
		engine, err := uciclient.Start(ctx, uciclient.Config{Path: peer.Path, Options: peerOptions(threads, int64(count)*hardware.Hash, &benchmark.Trial)})
		if err != nil {
			return api.Invalidf("%w", err)
		}
		b.closers = append(b.closers, engine.Close)
		b.peers = append(b.peers, func(ctx context.Context, t api.Trial) (Row, error) {
			row := Row{Testbed: engine.Name(), Peer: true, Workers: count, Capacity: float64(threads)}
			row.Threads, row.Busy = threads, 1
			if len(t.Solutions) == 0 {
				t.Depth = cmp.Or(peer.Depth, t.Depth)
			}
			err := runPeer(ctx, engine, t, &row)
			return row, cmp.Or(err, ctx.Err())
		})
	}
	return nil
}

// runPeer has the engine search a trial, and puts the outcome in the row.
func runPeer(ctx context.Context, engine *uciclient.Process, t api.Trial, row *Row) error {
	if err := engine.NewGame(ctx); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	watch, start := trial.Stopwatch{Solutions: t.Solutions}, time.Now()
	result, err := engine.Go(ctx, uciclient.Search{
		FEN: t.FEN, Depth: t.Depth, MoveTime: time.Duration(t.TimeMS) * time.Millisecond,
		OnInfo: func(info uciclient.Info) {
			if info.MultiPV != 1 || len(info.PV) == 0 {
				return
			}
			row.Depth = info.Depth
			if watch.Note(info.PV[0], info.Depth, time.Since(start)) {
				stop()
			}
		},
	})
	row.Move, row.Nodes, row.SolvedSeconds = result.BestMove, result.Nodes, watch.Solved.Seconds()
	row.Seconds, row.WallSeconds = result.Elapsed.Seconds(), result.Elapsed.Seconds()
	return err
}

func peerOptions(threads int, hash int64, t *api.Trial) []uciclient.Option {
	options := []uciclient.Option{{Name: "Threads", Value: strconv.Itoa(threads)}, {Name: "Hash", Value: strconv.FormatInt(max(hash>>20, 1), 10)}}
	if t.Chess960 {
		options = append(options, uciclient.Option{Name: "UCI_Chess960", Value: "true"})
	}
	if t.MultiPV > 1 {
		options = append(options, uciclient.Option{Name: "MultiPV", Value: strconv.Itoa(t.MultiPV)})
	}
	return options
}
