package main

import (
	"github.com/spf13/cobra"

	"brethren/internal/cluster/daemon"
	"brethren/worker"
)

func init() { register("", newServeCommand) }

func newServeCommand() *cobra.Command {
	var config daemon.CoordinatorConfig
	var f workerFlags
	command := &cobra.Command{
		Use:   "serve",
		Short: "Run a coordinator and one worker, and print the analysis page's address",
		Long: `Run a coordinator and one worker in one process until stopped, and print the
analysis page's address. It takes the flags of both; the addresses are the
coordinator's. With --lan, workers on other machines can join.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := completeCoordinator(command, &config); err != nil {
				return err
			}
			return f.run(command, func(settings worker.Config) error { return daemon.Serve(command.Context(), config, settings) })
		},
	}
	addCoordinatorFlags(command, &config)
	f.add(command)
	return command
}
