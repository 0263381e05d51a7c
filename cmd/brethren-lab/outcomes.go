package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/chess/epd"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/lab/outcomes"
)

func init() { commands = append(commands, newMopUpCommand, newMatesCommand, newSwindlesCommand) }

// withPeer starts the UCI engine that a command's first argument names, and stops it afterwards.
func withPeer(command *cobra.Command, run func(cmd *cobra.Command, args []string, peer outcomes.Peer) error) *cobra.Command {
	var options []string
	command.Flags().StringArrayVar(&options, "option", nil, "a UCI option of ENGINE, as `NAME=VALUE`")
	command.RunE = func(cmd *cobra.Command, args []string) error {
		config := uciclient.Config{Path: args[0]}
		for _, text := range options {
			option, err := uciclient.ParseOption(text)
			if err != nil {
				return err
			}
			config.Options = append(config.Options, option)
		}
		engine, err := uciclient.Start(cmd.Context(), config)
		if err != nil {
			return err
		}
		defer engine.Close()
		return run(cmd, args[1:], outcomes.Peer{Process: engine})
	}
	return command
}

func newMopUpCommand() *cobra.Command {
	var (
		limits game.Limits
		games  int
	)
	command := &cobra.Command{
		Use:     "mop-up ENGINE [MATERIAL...]",
		Short:   "Mate another engine's bare king with KQK, KRK, KBBK and KBNK, without tablebases",
		Example: "  brethren-lab mop-up stockfish --option SyzygyPath=$HOME/syzygy",
		Args:    cobra.MinimumNArgs(1),
	}
	command.Flags().DurationVar(&limits.Time, "time", 100*time.Millisecond, "time per move")
	command.Flags().Uint64Var(&limits.Nodes, "nodes", 0, "nodes per move, instead of a time")
	command.Flags().IntVar(&games, "games", 10, "games per material")
	return withPeer(command, func(cmd *cobra.Command, names []string, peer outcomes.Peer) error {
		limits.Time = max(limits.Time, time.Millisecond)
		if limits.Nodes > 0 {
			limits.Time = 0
		}
		peer.Limits = uciclient.Search{MoveTime: limits.Time, Nodes: limits.Nodes}
		if len(names) == 0 {
			names = outcomes.BasicMates
		}
		for _, name := range names {
			if !slices.Contains(outcomes.BasicMates, name) {
				return fmt.Errorf("%s is not one of %v", name, outcomes.BasicMates)
			}
			result, err := outcomes.MateBareKing(cmd.Context(), name, games, limits, peer)
			if err != nil {
				return err
			}
			slices.Sort(result.Moves)
			fmt.Fprintf(cmd.OutOrStdout(), "%s: %d of %d mated, in %v moves\n", name, len(result.Moves), games, result.Moves)
			for _, fen := range result.Failed {
				fmt.Fprintln(cmd.OutOrStdout(), "  failed:", fen)
			}
		}
		return nil
	})
}

func newMatesCommand() *cobra.Command {
	var nodes, every uint64
	command := &cobra.Command{
		Use:     "mates ENGINE FILE",
		Short:   "Count the mates that a UCI engine finds in an EPD suite, and check their scores and lines",
		Example: "  brethren-lab mates ./brethren mates2000.epd --option Workers=2",
		Args:    cobra.ExactArgs(2),
	}
	command.Flags().Uint64Var(&nodes, "nodes", 50000, "nodes per position")
	moveTime := command.Flags().Duration("movetime", 0, "the time per position, instead of nodes")
	command.MarkFlagsMutuallyExclusive("nodes", "movetime")
	command.Flags().Uint64Var(&every, "every", 1, "take only every `N`th position")
	return withPeer(command, func(cmd *cobra.Command, args []string, peer outcomes.Peer) error {
		all, err := epd.ReadFile(args[0])
		if err != nil {
			return err
		}
		var records []epd.Record
		for i := uint64(0); i < uint64(len(all)); i += max(every, 1) {
			records = append(records, all[i])
		}
		if *moveTime > 0 {
			peer.Limits.MoveTime = *moveTime
		} else {
			peer.Limits.Nodes = max(nodes, 1)
		}
		count, err := outcomes.CountMates(cmd.Context(), peer, records)
		if err != nil {
			return err
		}
		for _, fault := range count.Faults {
			fmt.Fprintln(cmd.OutOrStdout(), fault)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "%s: %d mates in %d positions, %d of them the best known; %d faults\n",
			peer.Name(), count.Found, count.Positions, count.Best, len(count.Faults))
		return nil
	})
}

func newSwindlesCommand() *cobra.Command {
	var (
		plan           outcomes.SwindlePlan
		mode, mistakes string
		ours, theirs   uint8
	)
	command := &cobra.Command{
		Use:     "swindles ENGINE --syzygy DIR",
		Short:   "Play drawn or lost endings against a depth-limited engine, with swindles and without",
		Example: "  brethren-lab swindles stockfish --syzygy ~/syzygy",
		Args:    cobra.ExactArgs(1),
	}
	flags := command.Flags()
	flags.StringVar(&plan.Tables, "syzygy", "", "a `DIR` with all tablebases of up to four pieces")
	flags.BoolVar(&plan.Blind, "blind", false, "play without the tablebases")
	flags.IntVar(&plan.Endings, "endings", 500, "endings to play, each with swindles and without")
	flags.Uint8Var(&ours, "depth", 3, "our search depth, in plies")
	flags.Uint8Var(&theirs, "opponent-depth", 2, "the opponent's search depth, in plies")
	flags.StringVar(&mode, "swindle", "safe", "the swindle mode: safe, bold or model")
	flags.StringVar(&mistakes, "mistakes", "plausible", "the opponent's mistakes to play for: plausible or any")
	_ = command.MarkFlagRequired("syzygy")
	return withPeer(command, func(cmd *cobra.Command, _ []string, peer outcomes.Peer) (err error) {
		plan.Mode, err = swindle.ParseMode(mode)
		if err != nil {
			return err
		}
		plan.Mistakes, err = swindle.ParseMistakes(mistakes)
		if err != nil {
			return err
		}
		progress := newProgressLine()
		plan.Limits.Depth, peer.Limits.Depth = game.Depth(max(ours, 1)), int(max(theirs, 1))
		plan.Opponent, plan.OnEnding = peer, func(done int) { progress.show("ending %d of %d", done, plan.Endings) }
		result, err := outcomes.Swindles(cmd.Context(), plan)
		progress.clear()
		if err != nil {
			return err
		}
		for on, name := range []swindle.Mode{swindle.Off, plan.Mode} {
			fmt.Fprintf(cmd.OutOrStdout(), "%-5v  drawn endings %v, lost endings %v\n", name, result.Drawn[on], result.Lost[on])
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Gain in score: %v\n", result.Gain)
		return nil
	})
}
