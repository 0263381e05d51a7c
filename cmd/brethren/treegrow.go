package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/analysis/tree"
	"brethren/internal/api"
	"brethren/internal/front/display"
	"brethren/internal/front/settings"
	"brethren/internal/textfile"
)

// A command that follows a growth asks for its progress at most growthPoll apart.
// A coordinator stops the growth once it has not been asked for growthLease.
const (
	growthPoll  = 200 * time.Millisecond
	growthLease = 10 * time.Second
)

type growFlags struct {
	cluster clusterFlags
	positionFlags

	time, totalTime    time.Duration
	depth, positions   int
	nodes              uint64
	side, encoding     string
	mixEngines, detach bool
}

func newGrowCommand() *cobra.Command {
	var f growFlags
	command := &cobra.Command{
		Use:   "grow NAME [FEN | FILE]",
		Short: "Start a tree from a position or a repertoire PGN, or go on growing it",
		Long: `Start a tree from a position (default: the start) or a repertoire PGN, or go on
growing it. It grows best first, until Ctrl-C, --positions or --total-time ends it.
A tree remembers its --time, --depth, --nodes, --side and engine.`,
		Example: `  brethren tree grow start --time 2s --positions 200
  brethren tree grow white white.pgn --side white --total-time 8h --detach
  brethren tree grow white --moves "e4 c5 Nf3 d6"`,
		Args: cobra.MinimumNArgs(1),
		RunE: f.run,
	}
	f.cluster.add(command)
	f.cluster.addEngine(command)
	f.add(command)
	flags := command.Flags()
	flags.Lookup("moves").Usage = "grow only below the position after these `moves`, played from the root"
	flags.DurationVar(&f.time, "time", 0, "search each position for this long (a new tree with no limit: 1s)")
	flags.IntVar(&f.depth, "depth", 0, "search each position to this depth, in plies")
	flags.Uint64Var(&f.nodes, "nodes", 0, "search this many nodes in each position")
	flags.IntVar(&f.positions, "positions", 0, "end after this many more positions")
	flags.DurationVar(&f.totalTime, "total-time", 0, "end after this long")
	flags.Var(settings.Choice(&f.side, string(api.Both), string(api.White), string(api.Black)), "side",
		"grow a repertoire: few moves for this side, and many replies")
	flags.StringVar(&f.encoding, "encoding", "", "the repertoire's encoding, by its WHATWG `name`")
	flags.BoolVar(&f.mixEngines, "mix-engines", false, "let this engine add to a tree that has another engine's scores")
	flags.BoolVar(&f.detach, "detach", false, "leave the growth to the coordinator")
	flags.Bool("json", false, "print the position where the tree grew as one JSON object")
	settings.FlagOnly(flags, "positions", "side", "mix-engines", "detach")
	return command
}

func (f *growFlags) run(command *cobra.Command, args []string) error {
	name := args[0]
	if err := tree.CheckName(name); err != nil {
		return err
	}
	request, err := f.request(command, args[1:])
	if err != nil {
		return err
	}
	trees, closeTrees, err := f.open(command)
	if err != nil {
		return err
	}
	defer closeTrees()
	if moves, err := treeMoves(command, trees, name, f.moves); err == nil && request.Variant == "" {
		request.Moves = moves // a tree that exists knows its game
	}
	if err := f.checkEngine(command.Context(), trees, name); err != nil {
		return err
	}
	summary, err := trees.GrowTree(command.Context(), name, request)
	if err != nil {
		return err
	}
	watcher := growthWatcher{to: command.ErrOrStderr(), shown: time.Now()}
	watcher.update(&summary)
	if f.detach {
		command.PrintErrf("detached: `brethren tree list` shows its progress, and `brethren tree stop %s` ends it\n", name)
		return printTrees(command, summary)
	}
	summary, err = followGrowth(command.Context(), trees, summary, watcher.update)
	if err := cmp.Or(err, failureOf(&summary.Growth)); err != nil {
		return err
	}
	command.PrintErrln(display.Growth(&summary))
	command.SetContext(context.WithoutCancel(command.Context())) // Ctrl-C still shows what was found
	return showTree(command, trees, name, request.Moves)
}

// checkEngine refuses to go on with another engine's tree in a private cluster that was not given
// that engine. A tree keeps only the engine's name, since stored data must not start a program.
func (f *growFlags) checkEngine(ctx context.Context, trees api.Trees, name string) error {
	if f.cluster.connect != "" || f.cluster.engine != "" {
		return nil
	}
	summary, _ := trees.TreeSummary(ctx, name) // a new tree has none, and growing reports any other error
	if engine := summary.Settings.Engine; engine != "" && engine != api.OwnEngine {
		return api.Invalidf("%s grew this tree: give --engine with its program, or --engine brethren --mix-engines for the built-in search",
			api.Printable(engine))
	}
	return nil
}

// failureOf is nil unless the growth has failed.
func failureOf(growth *api.Growth) error {
	if growth.State != api.Errored {
		return nil
	}
	return fmt.Errorf("the growth failed after %s: %s", counted(growth.Positions, "new position"), api.Printable(growth.Message))
}

func (f *growFlags) request(command *cobra.Command, subject []string) (request api.GrowRequest, err error) {
	switch {
	case f.detach && f.cluster.connect == "":
		return request, api.Invalidf("--detach needs a running cluster: give --connect, or run `brethren login`")
	case f.time < 0 || f.totalTime < 0 || f.depth < 0 || f.positions < 0:
		return request, api.Invalidf("--time, --total-time, --depth and --positions cannot be negative")
	}
	roundUp := func(d time.Duration) int64 { return (d + time.Millisecond - 1).Milliseconds() }
	request = api.GrowRequest{
		TreeSettings: api.TreeSettings{TimeMS: roundUp(f.time), Depth: f.depth, Nodes: f.nodes},
		MixEngines:   f.mixEngines, Positions: f.positions, TotalTimeMS: roundUp(f.totalTime),
	}
	if f.cluster.engine != "" { // in a private cluster too, or the tree would keep to its own
		request.Engine = strings.TrimSuffix(filepath.Base(f.cluster.engine), ".exe")
	}
	if command.Flags().Changed("side") {
		request.Side = api.Side(f.side)
	}
	if !f.detach && f.cluster.connect != "" {
		request.LeaseMS = growthLease.Milliseconds()
	}
	fen, path, err := readSubject(subject)
	if err == nil {
		request.Position, err = f.position(fen)
	}
	if err == nil && path != "" {
		request.PGN, err = f.readRepertoire(command, path)
	}
	return request, err
}

func (f *growFlags) readRepertoire(command *cobra.Command, path string) (string, error) {
	from := command.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", api.Invalidf("%w", err)
		}
		defer file.Close()
		from = file
	}
	from, err := textfile.Open(from, f.encoding)
	if err != nil {
		return "", api.Invalidf("--encoding: %w", err)
	}
	const most = api.MaxFileBytes / 2 // JSON's escapes need room too
	text, err := io.ReadAll(io.LimitReader(from, most+1))
	switch {
	case err != nil:
		return "", api.Invalidf("reading %s: %w", path, err)
	case len(text) == 0:
		return "", api.Invalidf("%s is empty", path)
	case len(text) > most:
		return "", api.Invalidf("%s is larger than %d MiB: split it, and give the parts one after another", path, most>>20)
	}
	return string(text), nil
}

// open returns the coordinator's trees, or those of the state folder with a private cluster to grow them.
func (f *growFlags) open(command *cobra.Command) (_ api.Trees, closeIt func(), err error) {
	cluster, closeCluster, err := f.cluster.open(command)
	if err != nil {
		return nil, nil, err
	}
	if f.cluster.connect != "" {
		return cluster.(api.Trees), closeCluster, nil
	}
	trees, err := tree.Open(tree.Config{Dir: f.cluster.state, Cluster: cluster, Logger: quietLogger(command)})
	if err != nil {
		closeCluster()
		return nil, nil, err
	}
	return trees, func() { trees.Close(); closeCluster() }, nil
}

// followGrowth waits for a growth's end, through a restart of its coordinator. When
// the context ends, it stops the growth.
func followGrowth(ctx context.Context, trees api.Trees, summary api.TreeSummary, update func(*api.TreeSummary)) (api.TreeSummary, error) {
	began := time.Now()
	for heard := began; !summary.Growth.Ended(); {
		select {
		case <-ctx.Done():
			return trees.StopTree(context.WithoutCancel(ctx), summary.Name)
		case <-time.After(min(time.Since(began)/20+5*time.Millisecond, growthPoll)):
		}
		latest, err := trees.TreeSummary(ctx, summary.Name)
		switch {
		case err == nil:
			summary, heard = latest, time.Now()
		case ctx.Err() != nil:
		case api.KindOf(err) != api.Unreachable || time.Since(heard) > reconnectTime:
			return summary, err
		default:
			summary.Growth.State, summary.Growth.Message = api.Queued, fmt.Sprintf("%v; trying again", err)
		}
		update(&summary)
	}
	return summary, nil
}

// growthWatcher prints a growth's warnings, waits and changes of the best move as they
// come, and its progress now and then.
type growthWatcher struct {
	to       io.Writer
	shown    time.Time
	warnings int
	changeAt int // the number of positions at the last change that was printed
	waiting  string
}

// progressPause lengthens as a growth goes on, so that a night's run fills few screens.
func progressPause(growth *api.Growth) time.Duration {
	return min(max(api.Duration(growth.TimeMS)/10, 5*time.Second), 10*time.Minute)
}

func (w *growthWatcher) update(summary *api.TreeSummary) {
	growth := &summary.Growth
	for ; w.warnings < len(growth.Warnings); w.warnings++ {
		fmt.Fprintln(w.to, "warning:", api.Printable(growth.Warnings[w.warnings]))
	}
	if last := len(growth.Changes) - 1; last >= 0 && growth.Changes[last].Positions > w.changeAt {
		w.changeAt = growth.Changes[last].Positions
		fmt.Fprintf(w.to, "after %s, the best move is %s\n", counted(w.changeAt, "new position"), display.BestMove(summary, &growth.Changes[last]))
	}
	switch {
	case growth.State == api.Queued && growth.Message != w.waiting:
		w.waiting = growth.Message
		fmt.Fprintln(w.to, "waiting:", api.Printable(growth.Message))
	case growth.State == api.Running && time.Since(w.shown) >= progressPause(growth):
		w.waiting, w.shown = "", time.Now()
		fmt.Fprintln(w.to, display.Growth(summary))
	}
}
