package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"brethren/internal/front/display"
)

func init() { register("", newStatusCommand) }

func newStatusCommand() *cobra.Command {
	var flags connectFlags
	var asJSON bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show a cluster's workers, speeds, shards and searches",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			client, err := flags.dial(command)
			if err != nil {
				return err
			}
			defer client.Close()
			status, err := client.Status(command.Context())
			if err != nil {
				return err
			}
			if asJSON {
				return json.NewEncoder(command.OutOrStdout()).Encode(status)
			}
			return display.Status(command.OutOrStdout(), client.Address(), &status)
		},
	}
	flags.add(command)
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return command
}
