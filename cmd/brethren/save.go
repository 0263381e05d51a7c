package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"brethren/internal/analysis/savefile"
	"brethren/internal/api"
	"brethren/internal/front/display"
	"brethren/internal/front/settings"
	"brethren/internal/outfile"
)

// saveFlags name the files that a search of one position reads and writes.
type saveFlags struct {
	save, load, trace string
	every             time.Duration
	loaded            *savefile.Analysis
}

func (f *saveFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.save, "save", "", "keep the lines and the shared table in this `file`")
	flags.StringVar(&f.load, "load", "", "go on from the analysis in this `file`")
	flags.DurationVar(&f.every, "save-every", 5*time.Minute, "how often --save writes while the search runs")
	flags.StringVar(&f.trace, "trace", "", "write a timeline of the workers' jobs to this `file`, for Perfetto")
	settings.FlagOnly(flags, "save", "load", "trace")
}

// prepare checks both files before any work. The saved search's settings are
// the defaults for those that the user did not give.
func (f *saveFlags) prepare(command *cobra.Command, request *api.Request, hasFEN, force bool) (err error) {
	if request.Detach {
		err = refuse(command, "--detach, which the coordinator keeps itself", "save")
	}
	if err == nil && f.every <= 0 {
		err = api.Invalidf("--save-every must be more than zero")
	}
	if err == nil {
		err = f.checkOutputs(force)
	}
	request.Trace = f.trace != ""
	if err != nil || f.load == "" {
		return err
	}
	f.loaded, err = savefile.Open(f.load)
	if err != nil {
		return err
	}
	saved, typed := &f.loaded.Request, func(name string) bool { return settings.OnCommandLine(command.Flags(), name) }
	if !hasFEN && len(request.Moves) == 0 {
		request.Position = saved.Position
	}
	if !typed("multipv") {
		request.MultiPV = saved.MultiPV
	}
	if !typed("contempt") {
		request.Contempt, request.Playing = saved.Contempt, saved.Playing
	}
	if !typed("searchmoves") && !typed("exclude") && f.loaded.HasBoard(request.Position) {
		request.SearchMoves, request.Exclude = saved.SearchMoves, saved.Exclude
	}
	request.IgnoreFiftyMoves = saved.IgnoreFiftyMoves
	if reason := f.loaded.Resume(request); reason != "" {
		command.PrintErrf("warning: the search starts from depth 1, with only the table of %s: %s\n", f.load, reason)
	}
	return nil
}

// checkOutputs lets --save name a file that exists, since a save replaces only what it improves on.
func (f *saveFlags) checkOutputs(force bool) error {
	if info, err := os.Stat(f.save); f.save == "-" || err == nil && !info.Mode().IsRegular() {
		return api.Invalidf("cannot save to %s: it is not an ordinary file", f.save)
	}
	if err := (outfile.Rule{Force: true}).Check(f.save); err != nil {
		return api.Invalidf("cannot save: %w", err)
	}
	err := cmp.Or(outfile.Rule{Force: true}.Check(f.save, f.trace), outfile.Rule{Force: force, Inputs: []string{f.load}}.Check(f.trace))
	if err != nil {
		return api.Invalidf("%w", err)
	}
	return nil
}

func (f *saveFlags) restore(command *cobra.Command, cluster api.Cluster) error {
	if f.loaded == nil {
		return nil
	}
	warning, err := f.loaded.Restore(command.Context(), f.load, cluster)
	if warning != "" {
		command.PrintErrln("warning:", warning)
	}
	return err
}

// search runs a search, and saves it every --save-every, and however it ends.
func (f *saveFlags) search(command *cobra.Command, cluster api.Cluster, request api.Request, view display.View) error {
	defer view.Close()
	var best atomic.Pointer[api.Report]
	save := func(ctx context.Context) error {
		report := best.Load()
		if f.save == "" || report == nil {
			return nil
		}
		note, err := savefile.Save(ctx, f.save, cluster, savefile.Analysis{Request: request, Report: *report})
		if err == nil {
			view.Note(note)
		}
		return err
	}
	ctx, endSaver := context.WithCancel(command.Context())
	var saver sync.WaitGroup
	saver.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(f.every):
			}
			if err := save(ctx); err != nil && ctx.Err() == nil {
				view.Note("warning: " + err.Error())
			}
		}
	})
	result, err := api.Run(command.Context(), cluster, request, func(report api.Report) {
		report.Trace = nil
		if report.Searched() {
			best.Store(&report)
		}
		view.Show(&report)
	})
	endSaver()
	saver.Wait()
	if f.save != "" && best.Load() == nil {
		view.Note("nothing was searched, so nothing is saved")
	}
	if result.Trace != nil && f.trace == "-" {
		_, err = command.OutOrStdout().Write(result.Trace)
	} else if result.Trace != nil {
		err = outfile.WriteFile(f.trace, result.Trace, 0o666)
	}
	return errors.Join(err, save(context.WithoutCancel(command.Context())))
}
