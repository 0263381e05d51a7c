package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"brethren/internal/analysis/batch"
	"brethren/internal/api"
	"brethren/internal/textfile"
)

const (
	barEvery = 100 * time.Millisecond
	// logEvery is the time between progress lines when there is no terminal for a bar.
	logEvery = 10 * time.Second
)

// fileProgress tells the user how the analysis of a file is going.
type fileProgress struct {
	to       io.Writer
	terminal bool
	bar      *progressbar.ProgressBar

	first, latest api.Progress // a resumed run does not start at zero
	began, shown  time.Time
}

func watchFile(command *cobra.Command, analysis *batch.Analysis) *fileProgress {
	p := &fileProgress{to: command.ErrOrStderr(), began: time.Now()}
	if file, ok := p.to.(*os.File); ok {
		p.terminal = term.IsTerminal(int(file.Fd()))
	}
	analysis.OnProgress = p.update
	analysis.OnWrite = p.clear
	analysis.OnWait = func(why string) { p.say("waiting: " + why) }
	analysis.OnWarning = func(err error) { p.say("warning: " + err.Error()) }
	analysis.OnFault = func(err error) {
		outcome := "copied through unchanged"
		if errors.Is(err, textfile.ErrLongLine) {
			outcome = "not analysed, and that line is left out"
		}
		p.say(fmt.Sprintf("%s: %v; %s", analysis.Name, err, outcome))
	}
	return p
}

// say prints a message, which may quote the file, on a line of its own.
func (p *fileProgress) say(message string) {
	p.clear()
	fmt.Fprintln(p.to, api.Printable(message))
}

func (p *fileProgress) update(progress api.Progress) {
	now := time.Now()
	p.latest = progress
	if p.shown.IsZero() {
		p.first, p.began, p.shown = progress, now, now
	}
	switch since := now.Sub(p.shown); {
	case progress.Total == 0:
		return
	case p.terminal && (since >= barEvery || p.bar == nil):
		p.draw()
	case !p.terminal && since >= logEvery:
		fmt.Fprintln(p.to, p.describe())
	default:
		return
	}
	p.shown = now
}

func (p *fileProgress) draw() {
	if p.bar == nil {
		p.bar = progressbar.NewOptions(p.latest.Total, progressbar.OptionSetWriter(p.to), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	p.bar.Describe(p.describe())
	_ = p.bar.Set(p.latest.Done) // a bar that cannot be drawn must not end the analysis
}

func (p *fileProgress) describe() string {
	text := fmt.Sprintf("%d of %s", p.latest.Done, counted(p.latest.Total, "position"))
	if done := p.latest.Done - p.first.Done; done > 0 {
		left := time.Since(p.began) / time.Duration(done) * time.Duration(p.latest.Total-p.latest.Done)
		text += fmt.Sprintf(", %v left", left.Round(time.Second))
	}
	return text
}

// clear takes the bar off the terminal, until its next update.
func (p *fileProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// finish prints a run's summary, or explains how to go on with one that failed.
func (p *fileProgress) finish(summary batch.Summary, output string, err error) error {
	p.clear()
	p.bar = nil
	if err == nil {
		fmt.Fprintf(p.to, "Analysed %s in %v", counted(summary.Positions, "position"), time.Since(p.began).Round(10*time.Millisecond))
		if summary.Faults > 0 {
			fmt.Fprintf(p.to, "; could not read %d of the %d entries", summary.Faults, summary.Faults+summary.Items)
		}
		if summary.Warnings > 0 {
			fmt.Fprint(p.to, "; ", counted(summary.Warnings, "warning"))
		}
		fmt.Fprintln(p.to, ".")
		return nil
	}
	if errors.Is(err, context.Canceled) {
		err = fmt.Errorf("stopped with %s written", counted(summary.Positions, "position"))
	}
	if isFileName(output) && !p.shown.IsZero() && api.KindOf(err) != api.Invalid {
		return fmt.Errorf("%w; the same command with --resume goes on", err)
	}
	return err
}
