package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"brethren/internal/api"
	"brethren/internal/engines/delegate"
	"brethren/internal/front/settings"
	"brethren/internal/lab/suite"
	"brethren/internal/textfile"
)

func init() { register("bench", newSuiteCommand) }

type suiteFlags struct {
	limitFlags
	cluster          clusterFlags
	engine, encoding string
	options          []string
	every            int
	chess960, json   bool
}

func newSuiteCommand() *cobra.Command {
	var f suiteFlags
	command := &cobra.Command{
		Use:   "suite FILE",
		Short: "Score an EPD test suite",
		Long: `Score an EPD test suite: bm, am, dm, bm #N, and the points in c0 that the
Strategic Test Suite gives. The limits are for each position.`,
		Example: `  brethren bench suite wac.epd --time 1s
  brethren bench suite wac.epd --time 1s --engine stockfish`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return f.run(command, args[0]) },
	}
	f.add(command)
	f.cluster.add(command)
	addEncodingFlag(command, &f.encoding)
	flags := command.Flags()
	_ = flags.MarkHidden("state") // it exists
	flags.StringVar(&f.engine, "engine", "", "score this UCI `program` instead")
	flags.StringArrayVar(&f.options, "engine-option", nil, "set `NAME=VALUE` in the --engine; repeatable")
	flags.IntVar(&f.every, "every", 1, "take only every `N`th position")
	flags.BoolVar(&f.chess960, "chess960", false, "castle as in Chess960")
	flags.BoolVar(&f.json, "json", false, "print one JSON object per line")
	settings.FlagOnly(flags, "engine", "engine-option", "every")
	return command
}

func (f *suiteFlags) run(command *cobra.Command, path string) error {
	problems, err := f.read(command, path)
	if err != nil {
		return err
	}
	limits := f.limits(command)
	if limits.None() {
		limits.TimeMS = api.DefaultFileTimeMS
	}
	solver, closeSolver, err := f.openSolver(command)
	if err != nil {
		return err
	}
	defer closeSolver()
	out := textfile.ForTerminal(command.OutOrStdout(), nil)
	show := func(v suite.Verdict) { printVerdict(out, v) }
	if f.json {
		show = func(v suite.Verdict) { _ = json.NewEncoder(out).Encode(v) } // the summary meets the same error
	}
	summary, err := suite.Run(command.Context(), problems, solver, limits, show)
	if err != nil {
		return fmt.Errorf("%s: %w", inputName(path), err)
	}
	if f.json {
		return json.NewEncoder(out).Encode(summary)
	}
	printSuiteSummary(out, summary)
	return nil
}

func (f *suiteFlags) read(command *cobra.Command, path string) ([]suite.Problem, error) {
	if f.every < 1 {
		return nil, api.Invalidf("--every must be at least 1")
	}
	input, err := openInput(command, path)
	if err != nil {
		return nil, err
	}
	defer input.Close()
	text, err := textfile.Open(input, f.encoding)
	if err != nil {
		return nil, api.Invalidf("%w", err)
	}
	all, err := suite.Read(text, f.chess960)
	if err != nil {
		return nil, api.Invalidf("%s: %w", inputName(path), err)
	}
	if at := slices.IndexFunc(all, func(p suite.Problem) bool { return !utf8.ValidString(p.ID) }); at >= 0 {
		command.PrintErrf("warning: the id on line %d is not UTF-8: %s\n", all[at].Line, textfile.EncodingAdvice)
	}
	var problems []suite.Problem
	for i := 0; i < len(all); i += f.every {
		problems = append(problems, all[i])
	}
	return problems, nil
}

func (f *suiteFlags) openSolver(command *cobra.Command) (suite.Solver, func(), error) {
	if f.engine == "" {
		f.cluster.state = "" // a benchmark keeps nothing
		cluster, closeCluster, err := f.cluster.open(command)
		return suite.Cluster{Cluster: cluster}, closeCluster, err
	}
	engine, err := delegate.Start(command.Context(), delegate.Config{
		Path: f.engine, Options: f.options, Threads: f.cluster.threads, Hash: int64(f.cluster.hash), Logger: quietLogger(command),
	})
	if err != nil {
		return nil, nil, api.Invalidf("%w", err)
	}
	return suite.Peer{Delegate: engine}, engine.Close, nil
}

func printVerdict(out io.Writer, v suite.Verdict) {
	outcome, move, score := "missed", "-", "-"
	if v.Solved {
		outcome = "solved"
	}
	if len(v.Lines) > 0 && len(v.Lines[0].SAN) > 0 {
		move, score = v.Lines[0].SAN[0], v.Lines[0].Score.String()
	}
	notes := []string{v.Wanted}
	if v.MaxPoints > 0 {
		notes = append(notes, fmt.Sprintf("%d of %d points", v.Points, v.MaxPoints))
	}
	if v.Mate != "" && v.Mate != suite.BestMate {
		notes = append(notes, v.Mate+" mate")
	}
	if v.BadPV {
		notes = append(notes, "the line does not mate")
	}
	name := cmp.Or(api.Printable(v.Name), "line "+strconv.Itoa(v.Line))
	fmt.Fprintf(out, "%-14s %s  %-7s %7s  depth %-3d %s\n", name, outcome, move, score, v.Depth, strings.Join(notes, "; "))
}

func printSuiteSummary(out io.Writer, s suite.Summary) {
	fmt.Fprintf(out, "\n%s: %d nodes in %.1f s\n", api.Printable(s.Engine), s.Nodes, float64(s.TimeMS)/1000)
	if m := s.Mates; m.Positions > 0 {
		fmt.Fprintf(out, "Mates: %d of %d found, %d at the best known length, %d shorter, %d false; %d with a line that does not mate\n",
			m.Found, m.Positions, m.Best, m.Shorter, m.False, m.BadPVs)
	}
	if s.MaxPoints > 0 {
		fmt.Fprintf(out, "Points: %d of %d (%.1f%%)\n", s.Points, s.MaxPoints, 100*float64(s.Points)/float64(s.MaxPoints))
	}
	fmt.Fprintf(out, "Solved: %d of %d\n", s.Solved, s.Positions)
}
