package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"brethren/internal/api"
	"brethren/internal/front/settings"
	"brethren/internal/game"
	"brethren/internal/lab/bench"
	"brethren/search"
)

func init() { register("", newBenchCommand) }

func newBenchCommand() *cobra.Command {
	var depth int
	var config search.Config
	command := &cobra.Command{
		Use:   "bench",
		Short: "Search fixed positions to a fixed depth on one thread",
		Long: `Search fixed positions to a fixed depth on one thread. The last line is
"N nodes M nps", and N is the same on every machine.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if depth < 1 || depth > int(game.MaxDepth) {
				return api.Invalidf("--depth is from 1 to %d", game.MaxDepth)
			}
			// Half a benchmark is worth nothing, so Ctrl-C need not wait for it.
			defer context.AfterFunc(command.Context(), func() { os.Exit(exitFailed) })()
			out := command.OutOrStdout()
			summary, err := bench.Run(config, game.Depth(depth), func(result bench.Result) {
				fmt.Fprintf(out, "%9d  %s\n", result.Nodes, result.FEN)
			})
			if err != nil {
				return api.Invalidf("%w", err) // only --eval-file can fail
			}
			_, err = fmt.Fprintf(out, "effective branching factor %.2f\n%d nodes %d nps\n", summary.EBF, summary.Nodes, summary.NPS)
			return err
		},
	}
	flags := command.Flags()
	flags.IntVar(&depth, "depth", int(bench.Depth), "the depth, in plies")
	flags.StringVar(&config.EvalFile, "eval-file", "", "evaluate with the network in this `file`")
	settings.FlagOnly(flags, "depth", "eval-file") // so that no setting changes N
	return command
}
