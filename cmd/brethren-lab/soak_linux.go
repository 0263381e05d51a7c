package main

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/testkit/soak"
)

func init() { commands = append(commands, newSoakCommand) }

func newSoakCommand() *cobra.Command {
	var config soak.Config
	command := &cobra.Command{
		Use:   "soak PATH-TO-BRETHREN",
		Short: "Play games on a cluster of real processes under random faults",
		Long: `Play games on a cluster of real processes under random faults. It fails on an
illegal move, a loss on time, a cluster that does not recover, or growth in memory
or goroutines. Network faults need root, and broker restarts need nats-server.`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			config.Binary, err = exec.LookPath(args[0])
			if err == nil {
				config.Binary, err = filepath.Abs(config.Binary)
			}
			if err != nil {
				return err
			}
			config.Broker, err = exec.LookPath(config.Broker)
			if err != nil {
				fmt.Fprintf(command.ErrOrStderr(), "leaving out the broker's restarts: %v\n", err)
			}
			config.Log = command.ErrOrStderr()
			report, err := soak.Run(command.Context(), config)
			if err != nil {
				return err
			}
			report.Print(command.OutOrStdout())
			if len(report.Failures) > 0 {
				return errors.New("the soak failed")
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.DurationVar(&config.Duration, "time", 30*time.Minute, "how long to play")
	flags.DurationVar(&config.Clock, "clock", 10*time.Second, "each side's time for a game")
	flags.DurationVar(&config.Increment, "increment", 200*time.Millisecond, "the increment per move")
	flags.DurationVar(&config.Calm, "calm", 5*time.Second, "the mean time between faults, and their mean length")
	flags.IntVar(&config.MaxNPS, "max-nps", 10_000, "each worker's speed limit, in nodes per second")
	flags.StringVar(&config.Broker, "nats-server", "nats-server", "the external broker's `program`")
	flags.Uint64Var(&config.Seed, "seed", 1, "the random seed for the faults and openings")
	return command
}
