package main

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"github.com/spf13/cobra"

	"brethren/internal/chess/syzygy"
	"brethren/internal/game"
	"brethren/internal/lab/outcomes"
)

func init() { commands = append(commands, newRecognizersCommand) }

func newRecognizersCommand() *cobra.Command {
	command := &cobra.Command{Use: "recognizers", Short: "Check the endgame recognizers, and measure what they gain"}
	command.AddCommand(newCheckCommand(), newNodesCommand(), newGamesCommand())
	return command
}

func newCheckCommand() *cobra.Command {
	var (
		folders string
		scope   outcomes.Scope
	)
	command := &cobra.Command{
		Use:     "check --syzygy DIR [MATERIAL...]",
		Short:   "Compare the recognizers with tablebases in every position of up to four pieces, KNNvKB and KNNvKN",
		Example: "  brethren-lab recognizers check --syzygy ~/syzygy KPvK KBNvK",
		RunE: func(cmd *cobra.Command, names []string) error {
			tables := syzygy.Open(folders, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
			defer tables.Close()
			for _, name := range names {
				if !slices.Contains(tables.Names(), name) {
					return fmt.Errorf("there is no table %s.rtbw", name)
				}
			}
			if len(names) == 0 {
				names = outcomes.Materials()
			}
			const row = "%-8v%11v%11v%11v%11v%7v%9v%10v  %v\n"
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, row, "", "Positions", "Draws", "Wins", "Bounds", "Wrong", "Longest", "Promised", "")
			var failure error
			for _, name := range names {
				t, err := outcomes.Check(cmd.Context(), tables, name, scope)
				if err != nil {
					return err
				}
				fmt.Fprintf(out, row, name, t.Positions, t.Draws, t.Wins, t.Bounds, t.Wrong, t.Longest, t.Promised, t.Example)
				if !t.Sound() {
					failure = errors.Join(failure, fmt.Errorf("the recognizer of %s is wrong", name))
				}
			}
			return failure
		},
	}
	flags := command.Flags()
	flags.StringVar(&folders, "syzygy", "", "the tablebases' `DIR`")
	flags.IntVar(&scope.Sample, "sample", 0, "check only this many random positions of each material, with their mirror images")
	flags.BoolVar(&scope.Images, "images", false, "also check each position's mirror images, and the same with colours swapped")
	_ = command.MarkFlagRequired("syzygy")
	return command
}

func newNodesCommand() *cobra.Command {
	var depth, positions uint16
	command := &cobra.Command{
		Use:   "nodes",
		Short: "Count the nodes to a depth in random endings, with recognizers and without",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pair, err := outcomes.NewPair(game.Limits{Depth: game.Depth(max(depth, 1))})
			if err != nil {
				return err
			}
			defer pair.Close()
			fmt.Fprintf(cmd.OutOrStdout(), "%-8s%11s%11s%8s\n", "", "With", "Without", "Saved")
			row := func(name string, with, without uint64) {
				fmt.Fprintf(cmd.OutOrStdout(), "%-8s%11d%11d%7.0f%%\n", name, with, without, 100-100*float64(with)/float64(without))
			}
			for i, names := range [][]string{outcomes.Covered, outcomes.Trading} {
				var allWith, allWithout uint64
				for _, name := range names {
					with, without, err := pair.Nodes(cmd.Context(), name, int(positions))
					if err != nil {
						return err
					}
					row(name, with, without)
					allWith, allWithout = allWith+with, allWithout+without
				}
				row([]string{"Covered", "Trading"}[i], allWith, allWithout)
			}
			return nil
		},
	}
	command.Flags().Uint16Var(&depth, "depth", 14, "search depth in plies")
	command.Flags().Uint16Var(&positions, "positions", 10, "positions per material")
	return command
}

func newGamesCommand() *cobra.Command {
	var (
		limits    game.Limits
		positions int
	)
	command := &cobra.Command{
		Use:   "games",
		Short: "Play random endings with recognizers against none, each from both sides",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			limits.Nodes = max(limits.Nodes, 1)
			pair, err := outcomes.NewPair(limits)
			if err != nil {
				return err
			}
			defer pair.Close()
			record, score, err := pair.Games(cmd.Context(), slices.Concat(outcomes.Covered, outcomes.Trading), positions)
			if err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "With recognizers: %v, %v\n", record, score)
			return nil
		},
	}
	command.Flags().Uint64Var(&limits.Nodes, "nodes", 10000, "nodes per move")
	command.Flags().IntVar(&positions, "positions", 100, "positions to play, each from both sides")
	return command
}
