package batch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"brethren/internal/api"
	"brethren/internal/game/variants"
)

// Analysis is an input file and the settings to analyse it with.
type Analysis struct {
	Name  string        // for messages
	Input io.ReadSeeker // PGN or EPD, not yet decoded
	// Search has the limits and settings for each position.
	Search    api.Request
	JSON      bool
	Last      bool          // only each game's current position
	TotalTime time.Duration // for the whole file

	// These may be nil. They are called on the goroutine that runs the analysis.
	OnProgress func(api.Progress)
	OnFault    func(error)      // a game or line that was copied through
	OnWrite    func()           // before Stream writes, to clear a progress bar
	OnWait     func(why string) // no worker is free for the file
}

// Summary counts what the output holds.
type Summary struct {
	Items     int // games or records that were analysed
	Positions int
	Faults    int // games or lines that were copied through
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
	return f.run(ctx, cluster, func() (output, error) {
		sum, err := f.checksum()
		if err != nil {
			return nil, err
		}
		return openJournal(path, existing, header{Version: journalVersion, Input: sum, Settings: f.settings()})
	})
}

// settings returns what must not change when a run is resumed.
func (f *Analysis) settings() settings {
	s := f.Search
	return settings{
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
	out, err := open()
	if err != nil {
		return Summary{}, err
	}
	summary, err := dispatch(ctx, f, cluster, out, total)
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
		TotalTime: time.Duration(file.TotalTimeMS) * time.Millisecond, OnProgress: progress,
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
		if it.fault != nil {
			f.fault(it.fault)
		}
	}
	if !usable {
		return api.Invalidf("%s has no game or position that can be analysed", f.Name)
	}
	return nil
}

func (f *Analysis) fault(err error) {
	if f.OnFault != nil {
		f.OnFault(err)
	}
}
