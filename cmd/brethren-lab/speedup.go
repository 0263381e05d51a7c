package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"brethren/internal/game"
	"brethren/internal/lab/book"
	"brethren/internal/lab/estimate"
	"brethren/internal/lab/scaling"
	"brethren/internal/lab/simulate"
	"brethren/internal/lab/suite"
	"brethren/internal/outfile"
)

// speedupResult compares one size of simulated cluster with the smallest.
type speedupResult struct {
	Workers  int     `json:"workers"`
	Speedup  float64 `json:"speedup"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
	Unsolved int     `json:"unsolved"`
	load
}

func (r speedupResult) String() string {
	unsolved := ""
	if r.Unsolved > 0 {
		unsolved = fmt.Sprintf(", %d unsolved", r.Unsolved)
	}
	return fmt.Sprintf("%d workers, speed-up %.2f (%.2f to %.2f)%s; %v", r.Workers, r.Speedup, r.Low, r.High, unsolved, r.load)
}

// compareSizes runs the tasks, and prints each size's speed-up. nodes is the limit of a search that may find no solution.
func (f *simulateFlags) compareSizes(command *cobra.Command, input string, tasks []simulate.Task, sizes []int, nodes uint64) error {
	if f.chart != "" {
		if err := cmp.Or(scaling.CheckChartName(f.chart), outfile.Rule{Force: f.force, Inputs: []string{input}}.Check(f.chart)); err != nil {
			return err
		}
	}
	resultOf := func(outcomes []simulate.Outcome, workers int) speedupResult {
		speedup, unsolved := simulate.Speedup(outcomes, workers, sizes[0], nodes)
		return speedupResult{workers, rounded(speedup.Mean), rounded(speedup.Low), rounded(speedup.High), unsolved, loadOf(outcomes, workers)}
	}
	outcomes, err := f.run(command, input, tasks, func(outcomes []simulate.Outcome) string { return resultOf(outcomes, sizes[len(sizes)-1]).String() })
	if err != nil {
		return err
	}
	var summaries []scaling.Summary
	for _, workers := range sizes {
		result := resultOf(outcomes, workers)
		if err := f.print(command, result); err != nil {
			return err
		}
		summaries = append(summaries, scaling.Summary{Workers: workers, SolveSpeedUp: estimate.Estimate{Mean: result.Speedup, Low: result.Low, High: result.High}})
	}
	if f.chart == "" {
		return nil
	}
	return scaling.Chart(f.chart, "simulated", summaries)
}

func (f *simulateFlags) newSolveCommand() *cobra.Command {
	command := &cobra.Command{Use: "solve [SUITE]", Short: "Measure the speed-up to solution on the built-in suite, or on an EPD file", Args: cobra.MaximumNArgs(1)}
	sizes := command.Flags().IntSlice("workers", []int{1, 2, 8}, "the sizes to compare with the smallest")
	nodes := command.Flags().Uint64("nodes", 12_000_000, "give up on a position after the time that one thread takes for this many nodes")
	command.Flags().StringVar(&f.chart, "chart", "", "draw the speed-up in this `file` (.png, .svg or .pdf)")
	positions := command.Flags().Int("positions", 0, "how many of the suite's positions to solve (default: all)")
	command.RunE = func(command *cobra.Command, args []string) error {
		sizes := slices.Compact(slices.Sorted(slices.Values(*sizes)))
		if len(sizes) == 0 || sizes[0] < 1 || *nodes < 1000 || *positions < 0 {
			return errors.New("give sizes of at least one worker, at least 1000 nodes, and no negative --positions")
		}
		name := suite.Critical
		if len(args) > 0 {
			name = args[0]
		}
		problems, err := suite.Load(name, false)
		if err != nil {
			return err
		}
		tasks, err := simulate.Solve(problems, f.seed, cmp.Or(*positions, len(problems)), sizes, *nodes)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return f.compareSizes(command, name, tasks, sizes, *nodes)
	}
	return command
}

func (f *simulateFlags) newDepthCommand() *cobra.Command {
	command := &cobra.Command{Use: "depth BOOK", Short: "Measure the speed-up to a depth on a file of EPD or FEN lines", Args: cobra.ExactArgs(1)}
	flags := command.Flags()
	sizes := flags.IntSlice("workers", []int{1, 2, 8}, "the sizes to compare with the smallest")
	depth := flags.Int("depth", 20, "the depth of each search")
	multiPV := flags.Int("multipv", 1, "the lines of each search")
	positions := flags.Int("positions", 24, "how many of the file's positions to search")
	command.RunE = func(command *cobra.Command, args []string) error {
		sizes := slices.Compact(slices.Sorted(slices.Values(*sizes)))
		if len(sizes) == 0 || min(sizes[0], *depth, *multiPV, *positions) < 1 || *depth > int(game.MaxDepth) {
			return fmt.Errorf("--workers, --depth, --multipv and --positions are at least 1, and --depth at most %d", game.MaxDepth)
		}
		openings, err := book.Read(args[0], false)
		if err != nil {
			return err
		}
		return f.compareSizes(command, args[0], simulate.Deepen(openings, f.seed, *positions, sizes, game.Depth(*depth), *multiPV), sizes, 0)
	}
	return command
}
