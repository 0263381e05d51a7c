package main

import (
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"brethren/internal/analysis/export"
	"brethren/internal/analysis/store"
	"brethren/internal/api"
	"brethren/internal/front/display"
	"brethren/internal/front/settings"
	"brethren/internal/game/variants"
	"brethren/internal/outfile"
)

func init() { register("", newResultsCommand) }

// resultsFlags are those of results and of the commands below it.
type resultsFlags struct {
	connectFlags
	stateFlag
	position   positionFlags
	all, force bool
	output     string
}

func newResultsCommand() *cobra.Command {
	var f resultsFlags
	command := f.newCommand("results [FEN]", "List the kept results of analysis, newest first", cobra.ArbitraryArgs, f.list)
	f.position.add(command)
	command.Flags().BoolVar(&f.all, "all", false, "list every result, not only the newest "+strconv.Itoa(api.DefaultResults))
	show := f.newCommand("show ID", "Print a kept result's lines", cobra.ExactArgs(1), f.show)
	for _, printer := range []*cobra.Command{command, show} {
		printer.Flags().Bool("json", false, "print one JSON object a line")
	}
	write := f.newCommand("export [ID...]", "Write kept results as PGN; with no ID, all those of chess", cobra.ArbitraryArgs, f.export)
	write.Flags().StringVarP(&f.output, "output", "o", "", "write to this `file`, not to standard output")
	write.Flags().BoolVar(&f.force, "force", false, "replace a file that exists")
	settings.FlagOnly(write.Flags(), "output", "force")
	command.AddCommand(show, write, f.newCommand("delete ID...", "Remove kept results", cobra.MinimumNArgs(1), f.delete))
	return command
}

func (f *resultsFlags) newCommand(use, short string, args cobra.PositionalArgs, run func(*cobra.Command, api.Results, []string) error) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: args}
	command.RunE = func(command *cobra.Command, args []string) error {
		results, closeIt, err := f.open(command)
		if err != nil {
			return err
		}
		defer closeIt()
		return run(command, results, args)
	}
	f.connectFlags.add(command)
	f.stateFlag.add(command)
	return command
}

// open reads the results of the cluster that --connect names, else those in the state folder.
func (f *resultsFlags) open(command *cobra.Command) (_ api.Results, closeIt func(), err error) {
	if f.connect != "" {
		cluster, err := f.dial(command)
		if err != nil {
			return nil, nil, err
		}
		return cluster, cluster.Close, nil
	}
	if f.state == "" {
		return nil, nil, api.Invalidf("there is no state folder: give --state or --connect")
	}
	folder, err := store.Open(f.state, quietLogger(command))
	if err != nil {
		return nil, nil, err
	}
	if err := folder.Migrate(false); err != nil {
		folder.Close()
		return nil, nil, err
	}
	return folder, folder.Close, nil
}

func (f *resultsFlags) list(command *cobra.Command, results api.Results, args []string) error {
	var query api.ResultQuery
	if len(args) > 0 || f.position.moves != "" {
		position, err := f.position.position(strings.Join(args, " "))
		if err != nil {
			return err
		}
		_, board, err := variants.Read(position)
		if err != nil {
			return err
		}
		query.FEN = board.FEN()
	}
	first := true
	return eachPage(command.Context(), results, query, func(page []api.KeptResult) (more bool, err error) {
		if !wantsJSON(command) && (first || len(page) > 0) {
			first = false
			return f.all, display.Results(command.OutOrStdout(), page)
		}
		for _, result := range page {
			if err := json.NewEncoder(command.OutOrStdout()).Encode(result); err != nil {
				return false, err
			}
		}
		return f.all, nil
	})
}

// eachPage visits the results that a query selects, a page at a time.
func eachPage(ctx context.Context, results api.Results, query api.ResultQuery, visit func([]api.KeptResult) (more bool, err error)) error {
	for {
		page, err := results.Results(ctx, query)
		if err != nil {
			return err
		}
		more, err := visit(page)
		if err != nil || !more || len(page) == 0 {
			return err
		}
		query.Before = page[len(page)-1].ID
	}
}

// findResults returns the results with these IDs, or an error if any is missing.
func findResults(ctx context.Context, results api.Results, ids []string) (found []api.KeptResult, err error) {
	for _, text := range ids {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil || id < 1 {
			return nil, api.Invalidf("%.40q is not a result's ID: `brethren results` lists them", text)
		}
		result, err := api.FindResult(ctx, results, id)
		if api.KindOf(err) == api.NotFound {
			return nil, api.Invalidf("%w: `brethren results` lists them", err)
		} else if err != nil {
			return nil, err
		}
		found = append(found, result)
	}
	return found, nil
}

func (f *resultsFlags) show(command *cobra.Command, results api.Results, args []string) error {
	found, err := findResults(command.Context(), results, args)
	if err != nil {
		return err
	}
	if wantsJSON(command) {
		return json.NewEncoder(command.OutOrStdout()).Encode(found[0])
	}
	return display.Snapshot(command.OutOrStdout(), display.Root{WhiteToMove: found[0].WhiteToMove, MoveNumber: found[0].MoveNumber}, &found[0].Report)
}

func (f *resultsFlags) export(command *cobra.Command, results api.Results, args []string) error {
	if err := (outfile.Rule{Force: f.force}).Check(f.output); err != nil {
		return api.Invalidf("%w", err)
	}
	named, err := findResults(command.Context(), results, args)
	if err != nil {
		return err
	}
	write := func(to io.Writer) error {
		writePage := func(page []api.KeptResult) (more bool, err error) {
			for _, result := range page {
				if len(named) == 0 && !variants.IsChess(result.Request.Position) {
					continue
				}
				text, err := export.PGN(&result)
				if err == nil {
					_, err = io.WriteString(to, text)
				}
				if err != nil {
					return false, err
				}
			}
			return true, nil
		}
		if len(named) > 0 {
			_, err := writePage(named)
			return err
		}
		return eachPage(command.Context(), results, api.ResultQuery{Limit: api.MaxResults}, writePage)
	}
	if f.output == "" || f.output == "-" {
		return write(command.OutOrStdout())
	}
	return outfile.Write(f.output, 0o666, write)
}

func (f *resultsFlags) delete(command *cobra.Command, results api.Results, args []string) error {
	found, err := findResults(command.Context(), results, args)
	for _, result := range found {
		if err == nil {
			err = results.DeleteResult(command.Context(), result.ID)
		}
	}
	return err
}
