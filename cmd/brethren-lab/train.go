package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/lab/train"
	"brethren/internal/outfile"
)

func init() { commands = append(commands, newTrainCommand) }

func newTrainCommand() *cobra.Command {
	var config train.Config
	var memory int64
	var force bool
	command := &cobra.Command{
		Use:   "train DATA... -o NETWORK",
		Short: "Train a network on files that datagen made",
		Long: "Trains a network, keeping its state in NETWORK.checkpoint.\n" +
			"Stop it at any time: the same command resumes.",
		Example: "  brethren-lab train first.data second.data -o my.nnue --epochs 10",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			config.Data, config.ShuffleBytes = args, min(memory, 1<<40)<<20
			if config.Output == "" {
				return errors.New("name the network's file with -o")
			}
			if err := checkTrainOutputs(config, force); err != nil {
				return err
			}
			return runTrain(command.Context(), config)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&config.Output, "output", "o", "", "the network's `file`")
	flags.BoolVar(&force, "force", false, "replace a network that exists and has no checkpoint")
	flags.StringVar(&config.From, "from", "", "start from the weights in a checkpoint or network `file`, which may be narrower or have fewer king buckets")
	flags.IntVar(&config.Width, "width", 256, "the size of each side's accumulator, a multiple of 64")
	flags.IntVar(&config.KingBuckets, "king-buckets", 1, "sets of first-layer weights, chosen by the king's square: 1, 2, 4, 8 or 16")
	flags.IntVar(&config.Epochs, "epochs", 10, "passes over the data")
	flags.IntVar(&config.Batch, "batch", 4096, "positions in each step")
	flags.Float64Var(&config.Rate, "rate", 0.004, "the highest learning rate; it decays linearly to the final rate")
	flags.Float64Var(&config.FinalRate, "final-rate", 0, "the learning rate at the end; set it if a later run goes on --from this one")
	flags.Float64Var(&config.Decay, "decay", 1.5, "the weight decay, which pulls a feature's weights towards those of nearby squares")
	flags.Float64Var(&config.ResultWeight, "result-weight", 0, "the share of a target that is the game's result, not the score")
	flags.Int64Var(&memory, "memory", 1024, "the most `MB` of positions to shuffle in memory at a time")
	flags.IntVar(&config.Threads, "threads", runtime.GOMAXPROCS(0), "threads that share each step")
	flags.Uint64Var(&config.Seed, "seed", 1, "the random seed for the first weights and the order of the data")
	return command
}

// checkTrainOutputs lets a run that has a checkpoint replace its own network.
func checkTrainOutputs(config train.Config, force bool) error {
	checkpoint := train.CheckpointPath(config.Output)
	_, err := os.Stat(checkpoint)
	rule := outfile.Rule{Force: force || err == nil, Inputs: append([]string{config.From}, config.Data...)}
	return rule.Check(config.Output, checkpoint)
}

func runTrain(ctx context.Context, config train.Config) error {
	line := newProgressLine()
	var start time.Time
	var first int
	config.OnProgress = func(p train.Progress) {
		if first == 0 {
			start, first = time.Now(), p.Step
			if first > 1 {
				fmt.Printf("resuming from step %d of %d\n", first, p.Steps)
			}
		}
		if p.EpochDone {
			line.clear()
			fmt.Printf("epoch %d: loss %.6f, held-out loss %.6f\n", p.Epoch, p.Loss, p.HeldOutLoss)
		}
		if p.Step > first {
			each := time.Since(start) / time.Duration(p.Step-first)
			line.show("epoch %d of %d, %d%% done, loss %.6f, %.0f positions/s, %v left", p.Epoch, config.Epochs, 100*p.Step/p.Steps,
				p.Loss, float64(config.Batch)/each.Seconds(), (each * time.Duration(p.Steps-p.Step)).Round(time.Second))
		}
	}
	network, err := train.Run(ctx, config)
	line.clear()
	if errors.Is(err, context.Canceled) && first == 0 {
		return errors.New("interrupted before the first step")
	} else if errors.Is(err, context.Canceled) {
		return fmt.Errorf("interrupted: the same command resumes from %s", train.CheckpointPath(config.Output))
	} else if err != nil {
		return err
	}
	fmt.Printf("wrote %s (%s)\n", config.Output, network.ID())
	return nil
}
