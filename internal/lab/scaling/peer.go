package scaling

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"brethren/internal/api"
	"brethren/internal/cluster/machine"
	"brethren/internal/engines/uciclient"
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
		b.peers = append(b.peers, func(ctx context.Context, trial api.Trial) (Row, error) {
			row := Row{Testbed: engine.Name(), Peer: true, Workers: count}
			row.Threads, row.Depth, row.Busy = threads, cmp.Or(peer.Depth, trial.Depth), 1
			if err := engine.NewGame(ctx); err != nil {
				return row, err
			}
			result, err := engine.Go(ctx, uciclient.Search{FEN: trial.FEN, Depth: row.Depth})
			row.Move, row.Nodes = result.BestMove, result.Nodes
			row.Seconds, row.WallSeconds = result.Elapsed.Seconds(), result.Elapsed.Seconds()
			return row, cmp.Or(err, ctx.Err())
		})
	}
	return nil
}

func peerOptions(threads int, hash int64, trial *api.Trial) []uciclient.Option {
	options := []uciclient.Option{{Name: "Threads", Value: strconv.Itoa(threads)}, {Name: "Hash", Value: strconv.FormatInt(max(hash>>20, 1), 10)}}
	if trial.Chess960 {
		options = append(options, uciclient.Option{Name: "UCI_Chess960", Value: "true"})
	}
	if trial.MultiPV > 1 {
		options = append(options, uciclient.Option{Name: "MultiPV", Value: strconv.Itoa(trial.MultiPV)})
	}
	return options
}
