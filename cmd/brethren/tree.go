package main

import (
	"cmp"
	"encoding/json"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"brethren/internal/analysis/tree"
	"brethren/internal/api"
	"brethren/internal/front/display"
	"brethren/internal/front/settings"
	"brethren/internal/outfile"
)

func init() { register("", newTreeCommand) }

func newTreeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "tree",
		Short: "Grow, show and export opening trees",
		Long: `Grow, show and export opening trees. A tree lives with its coordinator, or
without --connect in the state folder.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	var f treeFlags
	show := f.newCommand("show NAME", "Print a tree's moves at a position, best first", f.show)
	export := f.newCommand("export NAME -o FILE", "Write a tree as PGN with variations, as EPD, or as a Polyglot book", f.export)
	list := f.newCommand("list", "List the trees, and how they are growing", f.list)
	list.Args = cobra.NoArgs
	stop := f.newCommand("stop NAME", "Stop a tree's growth; `tree grow` goes on from there", f.stop)
	for _, child := range []*cobra.Command{show, export} {
		child.Flags().StringVar(&f.moves, "moves", "", "start from the position after these `moves`, played from the root")
		settings.FlagOnly(child.Flags(), "moves")
	}
	for _, child := range []*cobra.Command{show, list, stop} {
		child.Flags().Bool("json", false, "print one JSON object a line")
	}
	flags := export.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "write to this `file`: .pgn, .epd or .bin (default: PGN on standard output)")
	flags.BoolVar(&f.force, "force", false, "replace a file that exists")
	settings.FlagOnly(flags, "output", "force")
	command.AddCommand(newGrowCommand(), show, export, list, stop, f.newCommand("delete NAME", "Delete a tree", f.delete))
	return command
}

// treeFlags are those of the commands that search nothing.
type treeFlags struct {
	connectFlags
	stateFlag
	moves, output string
	force         bool
}

func (f *treeFlags) newCommand(use, short string, run func(command *cobra.Command, trees api.Trees, name string) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	command.RunE = func(command *cobra.Command, args []string) error {
		for _, name := range args {
			if err := tree.CheckName(name); err != nil {
				return err
			}
		}
		trees, closeTrees, err := f.open(command)
		if err != nil {
			return err
		}
		defer closeTrees()
		return run(command, trees, strings.Join(args, ""))
	}
	f.connectFlags.add(command)
	f.stateFlag.add(command)
	return command
}

func (f *treeFlags) open(command *cobra.Command) (_ api.Trees, closeIt func(), err error) {
	if f.connect == "" {
		trees, err := tree.Open(tree.Config{Dir: f.state, Logger: quietLogger(command)})
		if err != nil {
			return nil, nil, err
		}
		return trees, trees.Close, nil
	}
	cluster, err := f.dial(command)
	if err != nil {
		return nil, nil, err
	}
	return cluster.API.(api.Trees), cluster.Close, nil
}

// treeMoves splits a list of moves as the named tree's game writes them.
func treeMoves(command *cobra.Command, trees api.Trees, name, text string) ([]string, error) {
	if !strings.Contains(text, ",") {
		return splitMoves(text, api.Position{}), nil
	}
	summary, err := trees.TreeSummary(command.Context(), name)
	return splitMoves(text, api.Position{Variant: summary.Variant}), err
}

func (f *treeFlags) show(command *cobra.Command, trees api.Trees, name string) error {
	moves, err := treeMoves(command, trees, name, f.moves)
	if err != nil {
		return err
	}
	return showTree(command, trees, name, moves)
}

func showTree(command *cobra.Command, trees api.Trees, name string, moves []string) error {
	position, err := trees.ShowTree(command.Context(), name, moves)
	switch {
	case err != nil:
		return unknownTreeIsUsage(err)
	case wantsJSON(command):
		return json.NewEncoder(command.OutOrStdout()).Encode(position)
	}
	return display.TreePosition(command.OutOrStdout(), &position)
}

// unknownTreeIsUsage gives a name that no tree has the exit status of bad input.
func unknownTreeIsUsage(err error) error {
	if api.KindOf(err) == api.NotFound {
		return api.Invalidf("%w", err)
	}
	return err
}

func (f *treeFlags) export(command *cobra.Command, trees api.Trees, name string) error {
	moves, err := treeMoves(command, trees, name, f.moves)
	if err != nil {
		return unknownTreeIsUsage(err)
	}
	if f.output == "" || f.output == "-" {
		return unknownTreeIsUsage(trees.ExportTree(command.Context(), name, moves, api.PGN, command.OutOrStdout()))
	}
	format := api.TreeFormat(strings.ToLower(strings.TrimPrefix(filepath.Ext(f.output), ".")))
	if format != api.PGN && format != api.EPD && format != api.Polyglot {
		return api.Invalidf("%s: the extension chooses the format: .pgn, .epd, or .bin for a Polyglot book", f.output)
	}
	if err := (outfile.Rule{Force: f.force}).Check(f.output); err != nil {
		return api.Invalidf("%w", err)
	}
	return unknownTreeIsUsage(outfile.Write(f.output, 0o666, func(to io.Writer) error {
		return trees.ExportTree(command.Context(), name, moves, format, to)
	}))
}

func (f *treeFlags) list(command *cobra.Command, trees api.Trees, _ string) error {
	list, err := trees.ListTrees(command.Context())
	if err != nil {
		return err
	}
	return printTrees(command, list...)
}

func printTrees(command *cobra.Command, list ...api.TreeSummary) error {
	if !wantsJSON(command) {
		return display.Trees(command.OutOrStdout(), list)
	}
	for _, summary := range list {
		if err := json.NewEncoder(command.OutOrStdout()).Encode(summary); err != nil {
			return err
		}
	}
	return nil
}

func (f *treeFlags) stop(command *cobra.Command, trees api.Trees, name string) error {
	summary, err := trees.StopTree(command.Context(), name)
	if err != nil {
		return unknownTreeIsUsage(err)
	}
	return cmp.Or(printTrees(command, summary), failureOf(&summary.Growth))
}

func (f *treeFlags) delete(command *cobra.Command, trees api.Trees, name string) error {
	return unknownTreeIsUsage(trees.DeleteTree(command.Context(), name))
}
