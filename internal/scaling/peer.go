package scaling

import (
	"context"
	"strconv"

	"brethren/internal/api"
	"brethren/internal/cluster"
	"brethren/internal/uciclient"
)

// Peer measures another UCI engine's threads, as many as the workers would have.
func Peer(ctx context.Context, path string, hardware Hardware, b *Benchmark) (*Testbed, error) {
	b.defaultWorkers(max(cluster.Cores()/hardware.Threads, 2))
	bed := &Testbed{rigs: map[int]rig{}}
	for _, count := range b.Workers {
		engine, err := uciclient.Start(ctx, uciclient.Config{Path: path})
		if err == nil {
			bed.closers = append(bed.closers, engine.Close)
			err = configurePeer(engine, count*hardware.Threads, int64(count)*hardware.Hash, &b.Trial)
		}
		if err != nil {
			bed.Close()
			return nil, api.Invalidf("%w", err)
		}
		bed.Kind, bed.rigs[count] = engine.Name(), rig{measure: func(ctx context.Context, trial api.Trial) (api.Measurement, error) {
			if err := engine.NewGame(ctx); err != nil {
				return api.Measurement{}, err
			}
			result, err := engine.Go(ctx, uciclient.Search{FEN: trial.FEN, Depth: trial.Depth})
			if err == nil {
				err = ctx.Err()
			}
			return api.Measurement{
				Threads: count * hardware.Threads, Depth: trial.Depth, Move: result.BestMove,
				Seconds: result.Elapsed.Seconds(), Nodes: result.Nodes, Busy: 1,
			}, err
		}}
	}
	return bed, nil
}

func configurePeer(engine *uciclient.Engine, threads int, hash int64, trial *api.Trial) error {
	options := map[string]string{"Threads": strconv.Itoa(threads), "Hash": strconv.FormatInt(max(hash>>20, 1), 10)}
	if trial.Chess960 {
		options["UCI_Chess960"] = "true"
	}
	if trial.MultiPV > 1 {
		options["MultiPV"] = strconv.Itoa(trial.MultiPV)
	}
	for name, value := range options {
		if err := engine.SetOption(name, value); err != nil {
			return err
		}
	}
	return nil
}
