package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"brethren/internal/chess/nnue"
	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/book"
	"brethren/internal/lab/datagen"
	"brethren/internal/lab/teacher"
)

func init() { commands = append(commands, newDatagenCommand) }

func newDatagenCommand() *cobra.Command {
	var config datagen.Config
	var bookPath, guide, teacherPath string
	var options []string
	command := &cobra.Command{
		Use:   "datagen FILE",
		Short: "Append labelled quiet positions to a file of training data",
		Long: "Plays varied games and appends their labelled quiet positions to FILE.\n" +
			"Stop it at any time: the same command resumes.",
		Example: "  brethren-lab datagen first.data --engine /usr/games/stockfish --positions 5000000",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			config.Output = args[0]
			if config.Nodes > 0 && !command.Flags().Changed("depth") {
				config.Depth = 0
			}
			config.EngineOptions, err = parseOptions(options)
			if err != nil {
				return err
			}
			config.Guide, err = loadGuide(guide)
			if err != nil {
				return err
			}
			if teacherPath != "" {
				config.Teacher, err = teacher.Load(teacherPath)
				if err != nil {
					return err
				}
			}
			if bookPath != "" {
				config.Book, err = book.Read(bookPath, true)
				if err != nil {
					return err
				}
			}
			return runDatagen(command, config)
		},
	}
	flags := command.Flags()
	flags.Int64Var(&config.Positions, "positions", 0, "stop when the file holds this many positions (default: run until interrupted)")
	flags.IntVar(&config.Threads, "threads", runtime.GOMAXPROCS(0), "games to generate in parallel")
	flags.StringVar(&config.Engine, "engine", "", "the UCI engine that scores the positions (default: Brethren's own search)")
	flags.StringArrayVar(&config.EngineArgs, "engine-arg", nil, "an argument for the engine; repeatable")
	flags.StringArrayVar(&options, "engine-option", nil, "a UCI option as `NAME=VALUE`; repeatable")
	flags.IntVar(&config.Depth, "depth", 1, "the depth of each search")
	flags.Uint64Var(&config.Nodes, "nodes", 0, "the node limit of each search, instead of a depth")
	flags.IntVar(&config.Lines, "lines", 8, "MultiPV lines in each search; the position at the end of each is labelled too")
	flags.BoolVar(&config.Shortlist, "shortlist", false, "let the guide pick the lines' first moves, and search only those")
	flags.IntVar(&config.Stride, "stride", 7, "plies from one search to the next")
	flags.StringVar(&guide, "guide", "embedded", "the evaluation that picks the moves between searches: embedded, material or a network's `file`")
	flags.StringVar(&bookPath, "book", "", "an EPD or FEN `file` of openings to use instead of the start position")
	flags.Uint64Var(&config.Seed, "seed", 1, "the random seed; use a different one for each file")
	flags.StringVar(&teacherPath, "teacher", "", "score positions without a search, by a network `file` that Stockfish 15.1 exported")
	for _, searchFlag := range []string{"engine", "engine-arg", "engine-option", "depth", "nodes", "lines", "shortlist", "stride"} {
		command.MarkFlagsMutuallyExclusive("teacher", searchFlag)
	}
	return command
}

func runDatagen(command *cobra.Command, config datagen.Config) error {
	line, start := newProgressLine(), time.Now()
	var before, total int64
	config.OnProgress = func(positions, games int64) {
		total = positions
		if games == 0 {
			before = positions
		}
		line.show("%s positions; this run: %d games, %.0f positions/s",
			humanize.Comma(total), games, float64(total-before)/time.Since(start).Seconds())
	}
	err := datagen.Run(command.Context(), config)
	line.clear()
	if err == nil {
		fmt.Printf("%s holds %s positions, %s of them new\n", config.Output, humanize.Comma(total), humanize.Comma(total-before))
	}
	return err
}

func loadGuide(name string) (*nnue.Network, error) {
	switch name {
	case "embedded":
		return nnue.Default(), nil
	case "material":
		return nil, nil
	}
	return nnue.Load(name)
}

func parseOptions(texts []string) ([]uciclient.Option, error) {
	options := make([]uciclient.Option, len(texts))
	for i, text := range texts {
		var err error
		options[i], err = uciclient.ParseOption(text)
		if err != nil {
			return nil, err
		}
	}
	return options, nil
}
