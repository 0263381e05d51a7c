package main

import (
	"context"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/bench/peer"
	"brethren/search"
)

func init() { commands = append(commands, newCompareCommand) }

// The depths that take about a third of a second a position.
const (
	compareDepth = 14
	perftDepth   = 5
)

func newCompareCommand() *cobra.Command {
	var (
		plan    = peer.Plan{Positions: bench.Positions()}
		config  search.Config
		options []string
		perft   bool
	)
	command := &cobra.Command{
		Use:   "compare ENGINE",
		Short: "Measure speed and branching factor beside another UCI engine",
		Long: "Compare searches the benchmark's positions on one thread, taking turns with another UCI engine.\n" +
			"Speed is measured in processor time. Each figure is a geometric mean with its 95% interval.",
		Example: "  brethren-lab compare ethereal-chess\n  brethren-lab compare --perft stockfish",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			plan.Peer.Path = args[0]
			for _, text := range options {
				option, err := uciclient.ParseOption(text)
				if err != nil {
					return err
				}
				plan.Peer.Options = append(plan.Peer.Options, option)
			}
			if perft && !cmd.Flags().Changed("depth") {
				plan.Depth = perftDepth
			}
			report, err := compare(cmd.Context(), plan, config, perft)
			if err != nil {
				return err
			}
			return printComparison(cmd.OutOrStdout(), report, perft)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&perft, "perft", false, "compare move generators; the engine must support \"go perft\"")
	flags.IntVar(&plan.Depth, "depth", compareDepth, fmt.Sprintf("search depth in plies; %d with --perft", perftDepth))
	flags.IntVar(&plan.Rounds, "rounds", 8, "rounds to split the positions into; each gives one sample of speed")
	flags.StringArrayVar(&options, "option", nil, "a UCI option of the other engine, as `NAME=VALUE`")
	flags.StringVar(&config.EvalFile, "eval-file", "", "a network `FILE` to search with")
	return command
}

func compare(ctx context.Context, plan peer.Plan, config search.Config, perft bool) (peer.Comparison, error) {
	progress := newProgressLine()
	defer progress.clear()
	plan.OnRound = func(done int) { progress.show("round %d of %d", done, plan.Rounds) }
	if perft {
		return peer.Perfts(ctx, plan)
	}
	return peer.Searches(ctx, config, plan)
}

func printComparison(out io.Writer, report peer.Comparison, perft bool) error {
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	row := func(name string, f peer.Figure) {
		fmt.Fprintf(table, "%s\t%v\t%v\t%v\n", name, f.Ours, f.Peer, f.Ratio)
	}
	fmt.Fprintf(table, "\tBrethren\t%s\tRatio\n", report.Peer)
	if perft {
		row("Million leaves a CPU second", report.Speed)
	} else {
		row("Million nodes a CPU second", report.Speed)
		row("Effective branching factor", report.EBF)
	}
	return table.Flush()
}
