package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"brethren/internal/api"
	"brethren/internal/front/settings"
	"brethren/internal/game/variants"
	"brethren/internal/lab/scaling"
	"brethren/internal/lab/suite"
	"brethren/internal/outfile"
)

func init() { register("bench", newScalingCommand) }

// The default depths make one worker's search take a few seconds.
const (
	chessScalingDepth = 24
	shogiScalingDepth = 12
)

type scalingFlags struct {
	connectFlags
	testbed   scaling.Hardware
	benchmark scaling.Benchmark
	peer      scaling.Peer
	emulate   bool
	emulation scaling.Emulation
	hash      settings.Size
	shard     settings.Size

	positions, suite, variant string
	output, chart             string
	problems                  int
	json, force               bool
}

func newScalingCommand() *cobra.Command {
	f := scalingFlags{hash: 64 * settings.MB}
	command := &cobra.Command{
		Use:   "scaling",
		Short: "Measure speed and speed-up by number of workers",
		Long: `Measure the time to solve hard positions, and to reach a depth, with each number
of workers, from cleared tables. Each number is compared with the smallest. The
workers are local, or part of a running cluster (--connect), or many slow ones
that stand for as many machines (--emulate).`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	f.add(command)
	flags, b := command.Flags(), &f.benchmark
	flags.IntSliceVar(&b.Workers, "workers", nil, "the numbers of workers, as 1,3,6 (default 1, 2, 4, … as far as there are workers or cores; emulated, to 8)")
	flags.IntVar(&f.testbed.Threads, "threads", 1, "search threads for each local worker")
	flags.Var(&f.hash, "hash", "each local worker's table")
	flags.Var(&f.shard, "shard", "each local worker's part of the shared table (default: a quarter of --hash)")
	flags.StringVar(&f.positions, "positions", "24", "a `number` of built-in middlegames, or a file of positions")
	flags.StringVar(&f.suite, "suite", suite.Critical, "the problems for the time to solution: the built-in ones, an EPD `file`, or none")
	flags.IntVar(&f.problems, "problems", 0, "how many of them to solve (default: all of a file's, or as many built-in ones as positions)")
	flags.DurationVar(&b.SolveTime, "solve-time", 12*time.Second, "give up on a problem after this long")
	flags.StringVar(&f.variant, "variant", "", "the game: a `name`, or a definition file (default chess)")
	flags.BoolVar(&b.Trial.Chess960, "chess960", false, "castle as in Chess960")
	flags.IntVar(&b.Trial.Depth, "depth", 0, "the depth, in plies (default 24; large shogi 12)")
	flags.IntVar(&b.Trial.MultiPV, "multipv", 1, "the lines to search")
	flags.IntVar(&b.Repeat, "repeat", 1, "runs for each position and number of workers")
	flags.IntVar(&b.Deeper, "deeper", 2, "compare the moves with a search so many `plies` deeper; 0 skips it")
	flags.BoolVar(&b.Warm, "warm", false, "repeat each run with the local tables cleared and the shards kept")
	flags.Var(settings.Choice(&b.Trial.Scheme, "ybwc", "root", "lazy"), "scheme", "how to divide the search among the workers")
	flags.BoolVar(&b.Trial.NoPush, "no-push", false, "do not broadcast deep entries")
	flags.BoolVar(&b.Trial.NoProbe, "no-probe", false, "do not probe the shards")
	flags.BoolVar(&b.Trial.NoHelp, "no-help", false, "idle workers do not join running jobs")
	flags.BoolVar(&b.Trial.NoMarks, "no-marks", false, "workers do not send each other ABDADA marks")
	flags.BoolVar(&b.Trial.NoHistory, "no-history", false, "workers do not send each other history updates")
	flags.StringVar(&f.peer.Path, "engine", "", "measure this UCI `program` beside the workers, with as many threads")
	flags.IntVar(&f.peer.Depth, "engine-depth", 0, "its depth, in plies (default --depth)")
	flags.StringVar(&f.testbed.Engine, "worker-engine", "", "the workers search with this UCI `program`; with --connect, the name of one of their engines")
	flags.BoolVar(&f.emulate, "emulate", false, "slow workers and links alike, to fit many on this machine")
	flags.DurationVar(&f.emulation.Network, "network", 100*time.Microsecond, "the real link delay that an emulation stands for")
	flags.IntVar(&f.emulation.MaxNPS, "max-nps", 0, "nodes per second for each worker of the largest emulated cluster (default: what the cores allow)")
	flags.DurationVar(&f.emulation.LinkDelay, "link-delay", 0, "the delay of those workers' messages (default: --network, slowed as the worker is)")
	flags.BoolVar(&f.json, "json", false, "print a line of JSON for each run, not the table")
	flags.StringVarP(&f.output, "output", "o", "", "write a row for each run to this `file`: CSV if it ends in .csv, else JSON")
	flags.StringVar(&f.chart, "chart", "", "draw the speed-up in this `file` (.png, .svg or .pdf)")
	flags.BoolVar(&f.force, "force", false, "replace the --output and --chart files if they exist")
	// A login must not be enough to reserve a shared cluster, and clear its tables.
	settings.FlagOnly(flags, "connect", "workers", "threads", "depth", "multipv", "max-nps", "link-delay", "engine", "engine-depth", "worker-engine", "output", "chart", "force")
	return command
}

func (f *scalingFlags) run(command *cobra.Command) error {
	if err := f.complete(command); err != nil {
		return err
	}
	if err := f.outputRule().Check(f.output, f.chart); err != nil {
		return api.Invalidf("%w", err)
	}
	bed, closeBed, err := f.open(command)
	if err != nil {
		return err
	}
	defer closeBed()
	if f.peer.Path != "" {
		if err := bed.AddPeer(command.Context(), f.peer, f.testbed, &f.benchmark); err != nil {
			return err
		}
	}
	record, closeOutput, err := f.recorder(command.OutOrStdout())
	if err != nil {
		return err
	}
	warn := func(warnings []string) {
		for _, warning := range warnings {
			command.PrintErrln("warning:", warning)
		}
	}
	warn(bed.Warnings)
	bar := progressbar.NewOptions(f.benchmark.Runs(bed), progressbar.OptionSetWriter(command.ErrOrStderr()),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))), progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
	rows, err := f.benchmark.Run(command.Context(), bed, func(row scaling.Row) error {
		_ = bar.Add(1) // only a display
		return record(row)
	})
	_ = bar.Finish()
	if command.Context().Err() != nil && err != nil {
		err = fmt.Errorf("interrupted after %d of %d runs", len(rows), f.benchmark.Runs(bed))
	}
	err = cmp.Or(err, closeOutput())
	if len(rows) == 0 {
		return err
	}
	summaries := scaling.Summarise(rows)
	warn(scaling.Warnings(summaries))
	if !f.json {
		err = cmp.Or(err, scaling.WriteTable(command.OutOrStdout(), summaries))
	}
	if f.chart != "" {
		method := ""
		if f.emulate {
			method = "emulated"
		}
		err = cmp.Or(err, scaling.Chart(f.chart, method, summaries))
	}
	return err
}

func (f *scalingFlags) outputRule() outfile.Rule {
	return outfile.Rule{Force: f.force, Inputs: []string{f.positions, f.suite, f.variant, f.peer.Path}}
}

// complete checks the flags, and fills in what they leave open.
func (f *scalingFlags) complete(command *cobra.Command) (err error) {
	b := &f.benchmark
	slices.Sort(b.Workers)
	b.Workers, b.Version = slices.Compact(b.Workers), version()
	f.emulate = f.emulate || f.emulation.MaxNPS > 0 || f.emulation.LinkDelay > 0 || settings.OnCommandLine(command.Flags(), "network")
	switch {
	case len(b.Workers) > 0 && b.Workers[0] < 1, f.testbed.Threads < 1, b.Repeat < 1, b.Trial.MultiPV < 1:
		return api.Invalidf("--workers, --threads, --repeat and --multipv are at least 1")
	case b.Deeper < 0, b.Trial.Depth < 0, f.peer.Depth < 0, f.emulation.MaxNPS < 0, f.emulation.LinkDelay < 0, f.emulation.Network < 0:
		return api.Invalidf("--depth, --engine-depth, --deeper, --max-nps, --link-delay and --network cannot be negative")
	case f.emulate && settings.OnCommandLine(command.Flags(), "connect") && f.connect != "":
		return api.Invalidf("an emulation runs on this machine: to slow a cluster, give its workers --max-nps and --link-delay")
	case f.peer.Path+f.testbed.Engine != "" && (f.emulate || f.variant != ""):
		return api.Invalidf("another engine cannot be emulated or given a variant")
	case b.SolveTime < time.Millisecond, f.problems < 0:
		return api.Invalidf("--solve-time is at least 1ms, and --problems cannot be negative")
	case f.chart != "":
		err = scaling.CheckChartName(f.chart)
	}
	if err != nil {
		return err
	}
	if f.testbed.Engine != "" {
		b.Trial.Engine = strings.TrimSuffix(filepath.Base(f.testbed.Engine), ".exe")
	}
	b.Trial.Variant, b.Trial.Definition, err = variants.Resolve(f.variant)
	if err != nil {
		return err
	}
	of := api.Position{Chess960: b.Trial.Chess960, Variant: b.Trial.Variant, Definition: b.Trial.Definition}
	if variants.IsChess(of) {
		b.Trial.Depth = cmp.Or(b.Trial.Depth, chessScalingDepth)
	}
	b.Trial.Depth = cmp.Or(b.Trial.Depth, shogiScalingDepth)
	b.Positions, err = scaling.Positions(f.positions, of)
	if err != nil {
		return err
	}
	return f.chooseProblems(variants.IsChess(of))
}

func (f *scalingFlags) chooseProblems(isChess bool) (err error) {
	b := &f.benchmark
	switch {
	case f.suite == "none", f.suite == suite.Critical && !isChess:
		return nil
	case !isChess:
		return api.Invalidf("--suite is for chess")
	case f.suite == suite.Critical:
		f.problems = cmp.Or(f.problems, len(b.Positions))
	}
	b.Problems, err = scaling.Problems(f.suite, b.Trial.Chess960)
	b.Problems = b.Problems[:min(cmp.Or(f.problems, len(b.Problems)), len(b.Problems))]
	return err
}

func (f *scalingFlags) open(command *cobra.Command) (bed *scaling.Testbed, closeIt func(), err error) {
	ctx, b := command.Context(), &f.benchmark
	f.testbed.Hash, f.testbed.Shard, f.testbed.Logger = int64(f.hash), int64(cmp.Or(f.shard, f.hash/4)), quietLogger(command)
	switch {
	case f.emulate:
		bed, err = scaling.Emulated(ctx, f.testbed, b, f.emulation)
	case f.connect == "":
		bed, err = scaling.Local(f.testbed, b)
	default:
		client, err := f.dial(command)
		if err != nil {
			return nil, nil, err
		}
		bed, err = scaling.Remote(ctx, client.API.(scaling.Client), b) // a running cluster also takes trials
		return bed, client.Close, err
	}
	if err != nil {
		return nil, nil, err
	}
	return bed, bed.Close, nil
}

// recorder writes each row as it comes, so that an interrupted benchmark keeps them.
func (f *scalingFlags) recorder(stdout io.Writer) (record func(scaling.Row) error, closeIt func() error, err error) {
	if !f.json {
		stdout = io.Discard
	}
	show := scaling.JSONRows(stdout)
	if f.output == "" {
		return show, func() error { return nil }, nil
	}
	file, err := f.outputRule().Create(f.output)
	if err != nil {
		return nil, nil, api.Invalidf("%w", err)
	}
	write := scaling.JSONRows(file)
	if strings.EqualFold(filepath.Ext(f.output), ".csv") {
		write = scaling.CSVRows(file)
	}
	return func(row scaling.Row) error { return cmp.Or(write(row), show(row)) }, file.Close, nil
}
