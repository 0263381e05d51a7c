package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/front/settings"
	"brethren/internal/lab/book"
	"brethren/internal/lab/elo"
	"brethren/internal/lab/scaling/trial"
	"brethren/internal/lab/simulate"
	"brethren/internal/outfile"
)

func init() { commands = append(commands, newSimulateCommand) }

// simulateFlags are those that all simulations share.
type simulateFlags struct {
	hardware               simulate.Hardware
	hash, shard            settings.Size
	scheme, journal, chart string
	seed                   uint64
	processes              int
	resume, force, asJSON  bool
}

func newSimulateCommand() *cobra.Command {
	f := simulateFlags{hash: 16 * settings.MB}
	command := &cobra.Command{Use: "simulate", Short: "Measure a cluster of any size in virtual time"}
	flags, method := command.PersistentFlags(), &f.hardware.Method
	flags.IntVar(&f.hardware.Threads, "threads", 1, "search threads for each worker")
	flags.DurationVar(&f.hardware.Network, "network", 100*time.Microsecond, "the delay between two machines, one way")
	flags.Var(&f.hash, "hash", "each worker's local table")
	flags.Var(&f.shard, "shard", "each worker's part of the shared table (default: a quarter of --hash)")
	flags.StringVar(&f.hardware.EvalFile, "eval-file", "", "evaluate with the network in this `file`")
	flags.Var(settings.Choice(&f.scheme, "ybwc", "root", "lazy"), "scheme", "how to divide the search among the workers")
	flags.BoolVar(&method.NoPush, "no-push", false, "broadcast no table entries")
	flags.BoolVar(&method.NoProbe, "no-probe", false, "never ask the shards")
	flags.BoolVar(&method.NoHelp, "no-help", false, "give no job a helper")
	flags.BoolVar(&method.NoMarks, "no-marks", false, "send no ABDADA marks")
	flags.BoolVar(&method.NoHistory, "no-history", false, "send no history updates")
	flags.Uint64Var(&f.seed, "seed", 1, "decides the openings, or the order of the positions")
	flags.IntVar(&f.processes, "concurrency", runtime.NumCPU(), "simulations to run at once")
	flags.StringVar(&f.journal, "journal", "", "keep each outcome in this `file` (default: one in the user's cache folder)")
	flags.BoolVar(&f.resume, "resume", false, "count the journal's outcomes, and do the rest")
	flags.BoolVar(&f.force, "force", false, "replace a --journal or a --chart that exists")
	flags.BoolVar(&f.asJSON, "json", false, "print the result as JSON")
	child := &cobra.Command{Use: "child", Hidden: true, Run: func(*cobra.Command, []string) { simulate.Child() }}
	command.AddCommand(f.newGamesCommand(), f.newSolveCommand(), f.newDepthCommand(), child)
	return command
}

// run returns the outcomes of the tasks, or of those that were done before an interrupt.
func (f *simulateFlags) run(command *cobra.Command, input string, tasks []simulate.Task, status func([]simulate.Outcome) string) ([]simulate.Outcome, error) {
	f.hardware.Hash, f.hardware.Shard, f.hardware.Method.Scheme = int64(f.hash), int64(cmp.Or(f.shard, f.hash/4)), trial.Schemes[f.scheme]
	if f.hardware.Threads < 1 || f.processes < 1 || f.hardware.Network < 0 || f.hash < settings.MB/4 {
		return nil, errors.New("--threads and --concurrency are at least 1, --hash at least 256 KB, and --network is not negative")
	}
	if err := f.prepareJournal(input, tasks[0]); err != nil {
		return nil, err
	}
	journal, left, err := simulate.OpenJournal(f.journal, f.hardware, tasks)
	if err != nil {
		return nil, err
	}
	defer journal.Close()
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	progress := newProgressLine()
	defer progress.clear()
	err = simulate.Run(command.Context(), []string{program, "simulate", "child"}, f.processes, f.hardware, left, func(outcome simulate.Outcome) error {
		err := journal.Add(outcome)
		progress.show("%d of %d done: %s", len(journal.Outcomes), len(tasks), status(journal.Outcomes))
		return err
	})
	if err == nil && len(journal.Outcomes) == 0 {
		err = errors.New("stopped before the first outcome")
	}
	return journal.Outcomes, err
}

// prepareJournal chooses the file, and empties it unless the run is resumed.
func (f *simulateFlags) prepareJournal(input string, first simulate.Task) error {
	rule := outfile.Rule{Force: f.force || f.resume, Inputs: []string{input, f.hardware.EvalFile}}
	if f.journal == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return fmt.Errorf("%w: give --journal", err)
		}
		f.journal, rule.Force = filepath.Join(cache, "brethren", "simulate-"+simulate.Digest(f.hardware, first)+".jsonl"), true
		if err := os.MkdirAll(filepath.Dir(f.journal), 0o777); err != nil {
			return err
		}
	}
	if err := rule.Check(f.journal); err != nil || f.resume {
		return err
	}
	return os.WriteFile(f.journal, nil, 0o666)
}

// load is the share of a cluster's time for which its central parts were busy.
type load struct {
	Coordinator float64 `json:"coordinator_load"`
	Broker      float64 `json:"broker_load"`
	Link        float64 `json:"link_load"`
}

func loadOf(outcomes []simulate.Outcome, workers int) load {
	var sum simulate.Load
	for _, outcome := range outcomes {
		if outcome.Workers == workers {
			sum.Add(outcome.Load)
		}
	}
	share := func(busy time.Duration) float64 { return rounded(busy.Seconds() / max(sum.Elapsed.Seconds(), 1e-9)) }
	return load{share(sum.Coordinator), share(sum.Broker), share(sum.Link)}
}

func (l load) String() string {
	return fmt.Sprintf("busy: coordinator %.0f%%, broker %.0f%%, its link %.0f%%", 100*l.Coordinator, 100*l.Broker, 100*l.Link)
}

func rounded(x float64) float64 { return math.Round(x*1000) / 1000 }

func (f *simulateFlags) print(command *cobra.Command, result fmt.Stringer) error {
	if f.asJSON {
		return json.NewEncoder(command.OutOrStdout()).Encode(result)
	}
	_, err := fmt.Fprintln(command.OutOrStdout(), "simulated:", result)
	return err
}

// gamesResult is from the cluster's side.
type gamesResult struct {
	Games int     `json:"games"`
	Score float64 `json:"score"`
	Elo   float64 `json:"elo"`
	Low   float64 `json:"elo_low"`
	High  float64 `json:"elo_high"`
	load
}

// mostElo stands for an infinite or unknown Elo, which JSON cannot hold.
const mostElo = 1000

func gamesResultOf(outcomes []simulate.Outcome) gamesResult {
	var pairs elo.Pairs
	halfPoints := 0
	for _, outcome := range outcomes {
		pairs[outcome.HalfPoints]++
		halfPoints += outcome.HalfPoints
	}
	estimate, hasInterval := pairs.Estimate()
	if !hasInterval {
		estimate.Low, estimate.High = -mostElo, mostElo
	}
	finite := func(x float64) float64 { return math.Round(min(max(x, -mostElo), mostElo)) + 0 }
	return gamesResult{
		2 * len(outcomes), rounded(float64(halfPoints) / float64(4*len(outcomes))),
		finite(estimate.Elo), finite(estimate.Low), finite(estimate.High), loadOf(outcomes, outcomes[0].Workers),
	}
}

func (r gamesResult) String() string {
	return fmt.Sprintf("%d games, %.1f%%, %+.0f Elo (%+.0f to %+.0f); %v", r.Games, 100*r.Score, r.Elo, r.Low, r.High, r.load)
}

func (f *simulateFlags) newGamesCommand() *cobra.Command {
	command := &cobra.Command{Use: "games --book FILE", Short: "Play a cluster against one worker that has more time", Args: cobra.NoArgs}
	flags := command.Flags()
	workers := flags.Int("workers", 8, "workers in the cluster")
	odds := flags.Float64("odds", 4, "how many times as long the one worker thinks")
	nodes := flags.Uint64("nodes", 50_000, "what one thread searches in the cluster's time for a move")
	games := flags.Int("games", 200, "games to play, two from each opening")
	path := flags.String("book", "", "the openings: a `file` of EPD or FEN lines")
	_ = command.MarkFlagRequired("book") // it exists
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *workers < 1 || *games < 2 || *games%2 != 0 || *nodes < 1000 || !(*odds > 0.001) {
			return errors.New("give at least one worker, an even number of games, at least 1000 nodes, and positive odds")
		}
		openings, err := book.Read(*path, false)
		if err != nil {
			return err
		}
		tasks := simulate.Games(openings, f.seed, *games/2, *workers, *nodes, *odds)
		outcomes, err := f.run(command, *path, tasks, func(outcomes []simulate.Outcome) string { return gamesResultOf(outcomes).String() })
		if err != nil {
			return err
		}
		return f.print(command, gamesResultOf(outcomes))
	}
	return command
}
