package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"brethren/internal/lab/book"
	"brethren/internal/lab/match"
	"brethren/internal/lab/tune"
)

func init() { commands = append(commands, newTuneCommand) }

func newTuneCommand() *cobra.Command {
	var config tune.Config
	var bookPath, clock string
	var options []string
	command := &cobra.Command{
		Use:   "tune STATE [CONSTANT[=PERTURBATION]...]",
		Short: "Tune the search's constants by SPSA",
		Long: "Builds the engine with some constants as variables, tunes them in games, and keeps its state in\n" +
			"the file STATE. Stop it at any time: the same command resumes. It needs Go and Brethren's source.",
		Example: "  brethren-lab tune margins.json futilityBase futilityMargin=10 --nodes 20000 --book uho.epd",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			config.File = args[0]
			config.Parameters, err = parseParameters(args[1:])
			if err == nil {
				config.Options, err = parseOptions(options)
			}
			if err == nil && clock != "" {
				config.Limits.Clock, err = match.ParseTimeControl(clock)
			}
			if err == nil && bookPath != "" {
				config.Book, err = book.Read(bookPath, false)
			}
			if err != nil {
				return err
			}
			return runTune(command, config)
		},
	}
	flags := command.Flags()
	flags.IntVar(&config.Games, "games", 20000, "games to play, an even number")
	flags.StringVar(&clock, "tc", "", "each engine's clock, as `[MOVES/]SECONDS[+INCREMENT]`")
	flags.Uint64Var(&config.Limits.Nodes, "nodes", 0, "the nodes for each move")
	flags.StringVar(&bookPath, "book", "", "an EPD or FEN `file` of openings (default: four random plies)")
	flags.StringArrayVar(&options, "option", nil, "a UCI option for both engines, as `NAME=VALUE`; repeatable")
	flags.Float64Var(&config.Rate, "rate", 0.004, "the share of its perturbation by which one more win moves a value, at the end of the run")
	flags.IntVar(&config.Concurrency, "concurrency", runtime.GOMAXPROCS(0), "games to play in parallel")
	flags.StringVar(&config.Source, "source", ".", "the `folder` of Brethren's source")
	flags.Uint64Var(&config.Seed, "seed", 1, "the random seed for the openings and the perturbations")
	return command
}

func parseParameters(args []string) (parameters []tune.Parameter, err error) {
	if len(args) == 0 {
		args = tune.Usual
	}
	for _, arg := range args {
		name, size, sized := strings.Cut(arg, "=")
		p := tune.Parameter{Name: name}
		if sized {
			p.Perturbation, err = strconv.ParseFloat(size, 64)
			if err != nil || !(p.Perturbation > 0 && p.Perturbation < 1e9) {
				return nil, fmt.Errorf("the perturbation of %q is not a positive number", arg)
			}
		}
		if slices.ContainsFunc(parameters, func(other tune.Parameter) bool { return other.Name == name }) {
			return nil, fmt.Errorf("%q is named twice", name)
		}
		parameters = append(parameters, p)
	}
	return parameters, nil
}

func runTune(command *cobra.Command, config tune.Config) error {
	line := newProgressLine()
	config.OnPair = func(state *tune.State) { line.show("%d of %d games", 2*state.Done, 2*state.Pairs) }
	state, err := tune.Run(command.Context(), config)
	line.clear()
	if state != nil && state.Done > 0 {
		err = errors.Join(err, printTuned(command.OutOrStdout(), state))
	}
	if err == nil && state.Done < state.Pairs {
		return fmt.Errorf("interrupted: the same command resumes from %s", config.File)
	}
	return err
}

func printTuned(to io.Writer, state *tune.State) error {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Constant\tStart\tAfter %d games\n", 2*state.Done)
	for _, p := range state.Parameters {
		fmt.Fprintf(table, "%s\t%g\t%.5g\n", p.Name, p.Start, p.Value)
	}
	return table.Flush()
}
