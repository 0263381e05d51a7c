package savefile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/natefinch/atomic"

	"brethren/internal/api"
	"brethren/internal/game/variants"
)

// Analysis is a search, and how far it came.
type Analysis struct {
	Request api.Request `json:"request"`
	Report  api.Report  `json:"report"`
}

// CheckWritable returns the error that Save would give for this path, so that it comes before the search.
func CheckWritable(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return api.Invalidf("cannot save to %s: it is not an ordinary file", path)
	}
	trial, err := os.CreateTemp(filepath.Dir(path), ".brethren-*")
	if err != nil {
		return api.Invalidf("cannot save to %s: %w", path, errors.Unwrap(err))
	}
	return errors.Join(trial.Close(), os.Remove(trial.Name()))
}

// Save writes the analysis and the cluster's shared table, atomically. It
// replaces only an analysis of the same position that is no deeper. Anything
// else stays, and the save goes to PATH.2 or the like. It returns what it did,
// for the user.
func Save(ctx context.Context, path string, cluster api.Cluster, analysis Analysis) (note string, err error) {
	if !analysis.Report.Searched() {
		return "", errors.New("nothing to save: no depth has ended")
	}
	analysis.Request.ID, analysis.Request.Resume = "", nil
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved // so that a symbolic link is not replaced
	}
	target, reason := path, analysis.obstacle(path)
	for n := 2; analysis.obstacle(target) != ""; n++ {
		target = fmt.Sprintf("%s.%d", path, n)
	}
	from, to := io.Pipe()
	written := make(chan error, 1)
	go func() {
		err := analysis.write(ctx, to, cluster)
		to.CloseWithError(err)
		written <- err
	}()
	err = atomic.WriteFile(target, from)
	from.CloseWithError(err)
	if cause := <-written; err != nil {
		if cause != nil {
			err = cause
		}
		return "", fmt.Errorf("saving to %s: %w", target, err)
	}
	note = fmt.Sprintf("saved depth %d to %s", analysis.Report.Depth, target)
	if reason != "" {
		note += fmt.Sprintf(", and left %s alone: %s", path, reason)
	}
	return note, nil
}

// obstacle says why the analysis may not replace what is at path, or "".
func (a *Analysis) obstacle(path string) string {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 && info.Mode().IsRegular() {
		return ""
	}
	switch old, err := read(path, nil); {
	case err != nil:
		return err.Error()
	case !old.IsOf(a.Request.Variant, a.Report.FEN):
		return "it holds another position"
	case old.Report.Depth > a.Report.Depth:
		return fmt.Sprintf("it is deeper, at depth %d", old.Report.Depth)
	}
	return ""
}

func (a *Analysis) write(ctx context.Context, to io.Writer, cluster api.Cluster) error {
	header, err := json.Marshal(a)
	if err != nil {
		return err
	}
	frames, err := newFrameWriter(to)
	if err != nil {
		return err
	}
	if err := frames.write(header); err != nil {
		return err
	}
	if err := cluster.Dump(ctx, func(packed []byte) error {
		if len(packed) == 0 {
			return nil
		}
		return frames.write(packed)
	}); err != nil {
		return err
	}
	return frames.write(nil)
}

// IsOf reports whether this is an analysis of the given position.
func (a *Analysis) IsOf(variant, fen string) bool {
	sameGame := a.Request.Variant == variant || variants.IsChess(a.Request.Position) && variants.IsChess(api.Position{Variant: variant})
	return sameGame && api.WithoutCounters(a.Report.FEN) == api.WithoutCounters(fen)
}

// Open checks the whole of a file, and returns its analysis.
func Open(path string) (*Analysis, error) {
	analysis, err := read(path, func([]byte) error { return nil })
	if err != nil {
		return nil, api.Invalidf("cannot load %s: %w", path, err)
	}
	return analysis, nil
}

// Restore puts the entries of the file that Open read into a cluster of any
// size. Those of another network would never be found, so it warns instead.
func (a *Analysis) Restore(ctx context.Context, path string, cluster api.Cluster) (warning string, err error) {
	status, err := cluster.Status(ctx)
	if err != nil {
		return "", err
	}
	if status.Evaluator != "" && status.Evaluator != a.Report.Evaluator {
		return fmt.Sprintf("%s was made with another network (%s, not %s): its lines are kept, but not its table",
			path, a.Report.Evaluator, status.Evaluator), nil
	}
	if _, err := read(path, func(packed []byte) error { return cluster.Load(ctx, packed) }); err != nil {
		return "", fmt.Errorf("loading %s: %w", path, err)
	}
	return "", nil
}

// read returns a file's analysis. It goes on to the batches only if batch is set.
func read(path string, batch func([]byte) error) (*Analysis, error) {
	file, err := os.Open(path)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, pathError.Err
	}
	defer file.Close()
	frames, err := newFrameReader(file)
	if err != nil {
		return nil, err
	}
	header, err := frames.read()
	if err != nil {
		return nil, err
	}
	analysis := new(Analysis)
	if err := json.Unmarshal(header, analysis); err != nil || !analysis.Report.Searched() {
		return nil, errors.New("it is damaged: it holds no lines")
	}
	for batch != nil {
		packed, err := frames.read()
		if err != nil || len(packed) == 0 {
			return analysis, err
		}
		if err := batch(packed); err != nil {
			return nil, err
		}
	}
	return analysis, nil
}

// ResumeFor returns the report that a search of the same position can go on
// from, or nil if it asks for more lines or more moves than were searched.
func (a *Analysis) ResumeFor(request *api.Request) *api.Report {
	saved := &a.Request
	narrowed := len(saved.SearchMoves)+len(saved.Exclude) > 0
	if request.MultiPV > max(saved.MultiPV, 1) ||
		narrowed && (!slices.Equal(saved.SearchMoves, request.SearchMoves) || !slices.Equal(saved.Exclude, request.Exclude)) {
		return nil
	}
	return &a.Report
}
