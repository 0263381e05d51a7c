package main

import (
	"github.com/spf13/cobra"

	"brethren/internal/front/settings"
	"brethren/internal/front/uci"
)

func init() { register("", newUCICommand) }

func newUCICommand() *cobra.Command {
	flags := clusterFlags{threads: 1, hash: 64 * settings.MB}
	command := &cobra.Command{
		Use:   "uci",
		Short: "Be a UCI engine on standard input and output (the default command)",
		Long:  "Be a UCI engine on standard input and output. The flags give the options their defaults.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			connect, err := flags.connectOptions(command)
			if err == nil {
				config := uci.Config{Version: version(), Private: flags.options(command), Address: flags.connect, Connect: connect}
				uci.Serve(command.Context(), command.InOrStdin(), command.OutOrStdout(), config)
			}
			return err
		},
	}
	flags.add(command)
	flags.addEngine(command)
	return command
}
