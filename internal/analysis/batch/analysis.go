package batch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"brethren/internal/api"
	"brethren/internal/game/variants"
	"brethren/internal/textfile"
)

// Analysis is an input file and the settings to analyse it with.
type Analysis struct {
	Name  string        // for messages
	Input io.ReadSeeker // PGN or EPD, not yet decoded
	// Encoding is the input's WHATWG name. With it, or with a byte order mark, the
	// output is UTF-8. Otherwise the input's text keeps its bytes.
	Encoding string
	// Search has the limits and settings for each position.
	Search     api.Request
	JSON       bool
	Last       bool          // only each game's current position
	Variations bool          // the variations too, not only the main line
	TotalTime  time.Duration // for the whole file, not counting waits

	// These may be nil. They are called on the goroutine that runs the analysis.
	OnProgress func(api.Progress)
	OnFault    func(error)      // a game or line that was copied through
	OnWarning  func(error)      // a fault that was worked around
	OnWrite    func()           // before Stream writes, to clear a progress bar
	OnWait     func(why string) // no worker is free for the file

	detached bool         // nobody could restart it, so it retries failed writes
	version1 bool         // it resumes a journal of version 1
	progress api.Progress // the latest
}

// Summary counts what the output holds.
type Summary struct {
	Items     int // games or records that were analysed
	Positions int
	Faults    int // games or lines that were copied through
	Warnings  int
}

// Validate refuses settings that make no sense for a file.
func (f *Analysis) Validate() error {
	switch search := f.Search; {
	case search.Infinite || search.Ponder || search.Clock != nil:
		return api.Invalidf("each position of a file needs a limit: give --time, --depth, --nodes or --total-time")
	case len(search.Moves)+len(search.SearchMoves)+len(search.Exclude) > 0:
		return api.Invalidf("--moves, --searchmoves and --exclude are for one position, not for a file")
	case f.TotalTime < 0:
		return api.Invalidf("--total-time must not be negative")
	}
	if _, err := textfile.EncodingName(f.Encoding); err != nil {
		return api.Invalidf("%w", err)
	}
	_, _, err := variants.Read(f.Search.Position) // report a bad variant once, not on every line
	return err
}

// Stream analyses the file into w.
func (f *Analysis) Stream(ctx context.Context, cluster api.Cluster, w io.Writer) (Summary, error) {
	return f.run(ctx, cluster, func() (output, error) { return stream{w, f.OnWrite}, nil })
}

// Existing says what to do about an output file that is already there.
type Existing int

// The choices.
const (
	Refuse Existing = iota
	Resume
	Overwrite
)

// ErrFinished says that an output was to be resumed, but has no work left.
var ErrFinished = errors.New("there is nothing to resume")

// Save analyses the file into another, which can be resumed until it is finished.
func (f *Analysis) Save(ctx context.Context, cluster api.Cluster, path string, existing Existing) (Summary, error) {
	f.version1 = existing == Resume && hasVersion1Journal(path)
	return f.run(ctx, cluster, func() (output, error) {
		sum, err := f.checksum()
		if err != nil {
			return nil, err
		}
		file := &resumableFile{path: path, warn: f.warn, retry: func(step func() error) error { return f.retry(ctx, step) }}
		want := header{Version: journalVersion, Input: sum, Settings: f.settings()}
		return file, f.retry(ctx, func() error { return file.open(existing, want) })
	})
}

// retry runs a step that writes to the disk. A detached analysis repeats it until
// it succeeds, and meanwhile has a warning in its progress.
func (f *Analysis) retry(ctx context.Context, step func() error) error {
	for {
		err := step()
		cause, isSystemError := errors.AsType[syscall.Errno](err)
		warning := ""
		if f.detached && isSystemError && !errors.Is(err, fs.ErrNotExist) {
			warning = fmt.Sprintf("cannot write to the state folder (%v); the analysis goes on when that is fixed", cause)
		}
		if warning != f.progress.Warning {
			f.progress.Warning = warning
			f.reportProgress()
		}
		if warning == "" {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(retryEvery):
		}
	}
}

// settings returns what must not change when a run is resumed.
func (f *Analysis) settings() settings {
	s := f.Search
	encoding, _ := textfile.EncodingName(f.Encoding) // Validate has checked it
	return settings{
		Engine: s.Engine, Encoding: encoding, Variations: f.Variations,
		Limits: s.Limits, TotalTimeMS: f.TotalTime.Milliseconds(), JSON: f.JSON, Last: f.Last,
		MultiPV: max(1, s.MultiPV), Contempt: s.Contempt, Chess960: s.Chess960, Variant: s.Variant,
		Swindle: strings.TrimPrefix(s.Swindle, "off"), Mistakes: strings.TrimPrefix(s.Mistakes, "plausible"),
	}
}

func (f *Analysis) run(ctx context.Context, cluster api.Cluster, open func() (output, error)) (Summary, error) {
	if err := f.Validate(); err != nil {
		return Summary{}, err
	}
	total, err := f.count(ctx)
	if err != nil {
		return Summary{}, err
	}
	f.progress = api.Progress{Total: total}
	out, err := open()
	if err != nil {
		return Summary{}, err
	}
	summary, err := dispatch(ctx, f, cluster, out)
	err = cmp.Or(err, out.close(err == nil))
	if err == nil && total == 0 {
		err = api.Invalidf("%s has no game or position that can be analysed", f.Name)
	}
	return summary, err
}

// RunDetached analyses a request's file into dir/output. Called again after an
// interruption, it goes on from what the folder holds.
func RunDetached(ctx context.Context, cluster api.Cluster, request api.Request, dir string, progress func(api.Progress)) error {
	file := request.File
	analysis := Analysis{
		Name: file.Name, Input: bytes.NewReader(file.Content), Search: request, JSON: file.JSON, Last: file.Last,
		Encoding: file.Encoding, Variations: file.Variations, TotalTime: api.Duration(file.TotalTimeMS),
		OnProgress: progress, detached: true,
	}
	_, err := analysis.Save(ctx, cluster, filepath.Join(dir, "output"), Resume)
	if errors.Is(err, ErrFinished) {
		return nil
	}
	return err
}

// Check reads the whole file without searching, and reports its faults.
func (f *Analysis) Check(ctx context.Context) error {
	if err := f.Validate(); err != nil {
		return err
	}
	usable := false
	for it, err := range f.items() {
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return err
		}
		usable = usable || len(it.positions) > 0
		f.reportFaults(it)
	}
	if !usable {
		return api.Invalidf("%s has no game or position that can be analysed", f.Name)
	}
	return nil
}

func (f *Analysis) reportFaults(it item) {
	if it.fault != nil && f.OnFault != nil {
		f.OnFault(it.fault)
	}
	for _, warning := range it.warnings {
		f.warn(fmt.Errorf("%s: %w", f.Name, warning))
	}
}

func (f *Analysis) warn(err error) {
	if f.OnWarning != nil {
		f.OnWarning(err)
	}
}

func (f *Analysis) reportProgress() {
	if f.OnProgress != nil {
		f.OnProgress(f.progress)
	}
}
