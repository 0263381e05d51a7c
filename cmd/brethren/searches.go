package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"brethren/internal/api"
	"brethren/internal/front/display"
	"brethren/internal/front/settings"
	"brethren/internal/outfile"
)

func init() { register("", newSearchesCommand) }

// recentSearches is how many of the latest searches are listed, beside the running and the detached ones.
const recentSearches = 10

// searchesFlags are those of searches and of the commands below it.
type searchesFlags struct {
	connectFlags
	all, force bool
	output     string
	limits     limitFlags
	infinite   bool
}

func newSearchesCommand() *cobra.Command {
	var f searchesFlags
	command := f.newCommand("searches", "List a cluster's searches, running and kept", f.list)
	command.Args = cobra.NoArgs
	command.Flags().BoolVar(&f.all, "all", false, "list every search that the coordinator remembers")
	show := f.newCommand("show ID", "Print a search's latest result, or a file's analysis so far", f.show)
	attach := f.newCommand("attach ID", "Follow a search to its end; Ctrl-C leaves it running", f.attach)
	stop := f.newCommand("stop ID", "Stop a search, keep its result and print it", f.stop)
	for _, child := range []*cobra.Command{show, attach, stop} {
		child.Flags().StringVarP(&f.output, "output", "o", "", "write a file's analysis to this `file`")
		child.Flags().BoolVar(&f.force, "force", false, "replace a file that exists")
		settings.FlagOnly(child.Flags(), "output", "force")
		command.AddCommand(child)
	}
	resume := f.newCommand("resume ID", "Go on with a stopped search or file, detached", f.resume)
	resume.Long = "Go on with a stopped search or file, detached. It keeps its own limits, unless you give\nnew ones, whose time and nodes count from now."
	f.limits.add(resume)
	resume.Flags().BoolVar(&f.infinite, "infinite", false, "search until stopped")
	settings.FlagOnly(resume.Flags(), "time", "depth", "nodes", "mate", "infinite")
	command.AddCommand(resume, f.newCommand("delete ID", "Forget a search that has ended, with its files", f.delete))
	return command
}

func (f *searchesFlags) newCommand(use, short string, run func(*cobra.Command, api.Cluster, *api.Summary) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	command.RunE = func(command *cobra.Command, args []string) error {
		client, err := f.dial(command)
		if err != nil {
			return err
		}
		defer client.Close()
		if len(args) == 0 {
			return run(command, client, nil)
		}
		searches, err := client.Searches(command.Context())
		if err != nil {
			return err
		}
		at := slices.IndexFunc(searches, func(search api.Summary) bool { return search.ID == args[0] })
		switch {
		case at < 0:
			return api.Invalidf("no search has the ID %.70q: `brethren searches` lists them", args[0])
		case f.output != "" && searches[at].FileName == "":
			return api.Invalidf("--output is for a file's analysis, and %s is a search of one position", args[0])
		}
		return run(command, client, &searches[at])
	}
	f.add(command)
	command.Flags().Bool("json", false, "print one JSON object a line")
	return command
}

func (f *searchesFlags) list(command *cobra.Command, cluster api.Cluster, _ *api.Summary) error {
	searches, err := cluster.Searches(command.Context())
	if err != nil {
		return err
	}
	var shown []api.Summary
	for i, search := range searches {
		if f.all || search.Detached || search.State == api.Running || search.State == api.Queued || i >= len(searches)-recentSearches {
			shown = append(shown, search)
		}
	}
	if !wantsJSON(command) {
		return display.Searches(command.OutOrStdout(), shown)
	}
	for _, search := range shown {
		if err := json.NewEncoder(guardTerminal(command, command.OutOrStdout())).Encode(search); err != nil {
			return err
		}
	}
	return nil
}

func (f *searchesFlags) show(command *cobra.Command, cluster api.Cluster, search *api.Summary) error {
	report, err := cluster.Latest(command.Context(), search.ID)
	if err != nil {
		return err
	}
	switch {
	case search.FileName != "":
		command.PrintErrln(display.FileProgress(&report))
		err = f.fetch(command, cluster, search.ID)
	case wantsJSON(command):
		err = json.NewEncoder(guardTerminal(command, command.OutOrStdout())).Encode(report)
	default:
		err = display.Snapshot(command.OutOrStdout(), rootOf(search), &report)
	}
	if err == nil && report.Error != "" {
		err = fmt.Errorf("the search failed: %s", api.Printable(report.Error))
	}
	return err
}

func (f *searchesFlags) stop(command *cobra.Command, cluster api.Cluster, search *api.Summary) error {
	err := cluster.Stop(command.Context(), search.ID)
	if err != nil && api.KindOf(err) != api.Failed {
		return err
	}
	return errors.Join(f.show(command, cluster, search), err) // a result that is not on disk is still worth showing
}

func (f *searchesFlags) resume(command *cobra.Command, cluster api.Cluster, search *api.Summary) error {
	limits := f.limits.limits(command)
	limits.Infinite = f.infinite && limits.None()
	if err := cluster.Resume(command.Context(), search.ID, limits); err != nil {
		return err
	}
	return printDetached(command, search.ID)
}

func (f *searchesFlags) delete(command *cobra.Command, cluster api.Cluster, search *api.Summary) error {
	return cluster.Delete(command.Context(), search.ID)
}

func (f *searchesFlags) attach(command *cobra.Command, cluster api.Cluster, search *api.Summary) error {
	stream, err := cluster.Attach(command.Context(), search.ID)
	if err != nil {
		return err
	}
	defer stream.Close()
	view := newView(command, rootOf(search))
	_, err = api.Follow(stream, func(report api.Report) {
		if search.FileName == "" || report.Type != api.Result {
			view.Show(&report)
		}
	})
	view.Close()
	switch {
	case err != nil && command.Context().Err() != nil:
		command.PrintErrf("left the search running; `brethren searches stop %s` ends it\n", search.ID)
		return nil
	case err == nil && search.FileName != "":
		return f.show(command, cluster, search)
	}
	return err
}

// fetch writes a file's analysis. It replaces an existing file only with
// --force, or if that file is an earlier, shorter copy of the same analysis.
func (f *searchesFlags) fetch(command *cobra.Command, cluster api.Cluster, id string) error {
	if f.output == "" || f.output == "-" {
		return cluster.Output(command.Context(), id, guardTerminal(command, command.OutOrStdout()))
	}
	var output bytes.Buffer
	if err := cluster.Output(command.Context(), id, &output); err != nil {
		return err
	}
	rule := outfile.Rule{Force: f.force}
	if isFileName(f.output) && !f.force {
		old, err := os.ReadFile(f.output)
		rule.Force = err == nil && bytes.HasPrefix(output.Bytes(), old)
	}
	if err := rule.Check(f.output); err != nil {
		return api.Invalidf("%w", err)
	}
	return outfile.Write(f.output, 0o666, func(w io.Writer) error {
		_, err := output.WriteTo(guardTerminal(command, w))
		return err
	})
}

func rootOf(search *api.Summary) display.Root {
	return display.Root{WhiteToMove: search.WhiteToMove, MoveNumber: search.MoveNumber}
}

// detach hands a search or a file to the coordinator, and prints its ID.
func detach(command *cobra.Command, cluster api.Cluster, request api.Request) error {
	stream, err := cluster.Start(command.Context(), request)
	if err != nil {
		return err
	}
	defer stream.Close()
	return printDetached(command, stream.ID())
}

func printDetached(command *cobra.Command, id string) (err error) {
	command.PrintErrf("detached: `brethren searches attach %s` follows it, `show` prints it and `stop` ends it\n", id)
	if wantsJSON(command) {
		_, err = fmt.Fprintf(command.OutOrStdout(), "{\"type\":\"detached\",\"id\":%q}\n", id)
	} else {
		_, err = fmt.Fprintln(command.OutOrStdout(), id)
	}
	return err
}
