package savefile

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"brethren/hashtable"
	"brethren/internal/analysis/root"
	"brethren/internal/api"
	"brethren/internal/game"
)

// Analysis is a search, and how far it came.
type Analysis struct {
	Request api.Request `json:"request"`
	Report  api.Report  `json:"report"`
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
// size. If they do not suit the cluster's network, it warns instead.
func (a *Analysis) Restore(ctx context.Context, path string, cluster api.Cluster) (warning string, err error) {
	status, err := cluster.Status(ctx)
	if err != nil {
		return "", err
	}
	if a.Report.Engine != "" && a.Report.Engine != api.OwnEngine {
		return "", nil // another engine's table is not saved
	}
	if !a.suits(status.Evaluator) {
		return fmt.Sprintf("%s was made with another network (%s, not %s): its lines are kept, but not its table",
			path, a.Report.Evaluator, status.Evaluator), nil
	}
	if err := a.readTable(path, status.Evaluator, func(packed []byte) error { return cluster.Load(ctx, packed) }); err != nil {
		return "", fmt.Errorf("loading %s: %w", path, err)
	}
	return "", nil
}

// Resume makes a request go on from the saved depth. If the saved lines do not
// hold for that request, it leaves it to start from depth 1, and returns why.
func (a *Analysis) Resume(request *api.Request) (reason string) {
	at, err := root.Read(request)
	if err != nil {
		return "" // starting the search gives the error
	}
	if at.Resume(&a.Report, request.MultiPV) != nil {
		request.Resume = &a.Report
		return ""
	}
	if reason := a.difference(at.FEN, at.Basis); reason != "" {
		return reason
	}
	return "it has fewer lines"
}

// HasBoard reports whether a position has the saved board, so that the saved choice of moves means the same there.
func (a *Analysis) HasBoard(position api.Position) bool {
	at, err := root.Read(&api.Request{Position: position})
	return err == nil && api.WithoutCounters(at.FEN) == api.WithoutCounters(a.Report.FEN)
}

// difference says how a search differs from the saved one, or returns "".
func (a *Analysis) difference(fen string, basis root.Basis) string {
	switch saved := root.Decode(&a.Report); {
	case saved == nil || api.WithoutCounters(fen) != api.WithoutCounters(a.Report.FEN):
		return "it holds another position"
	case basis.Position != saved.Basis.Position:
		return "it was searched with another contempt or other rules"
	case basis.History != saved.Basis.History:
		return "it was searched with other repetitions in the game"
	case basis.Moves != saved.Basis.Moves:
		return "it was searched with another choice of moves"
	case basis.Clock != saved.Basis.Clock:
		return "it was searched with another fifty-move clock"
	}
	return ""
}

// read returns a file's analysis. It goes on to the table's batches only if batch is set.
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
	// A file without a checkpoint was also written with table keys that ignore the clock and the game's
	// history, so a draw in its table may come from another game.
	unkeyed := root.Decode(&analysis.Report) == nil
	analysis.ensureCheckpoint()
	for batch != nil {
		packed, err := frames.read()
		if err != nil || len(packed) == 0 {
			return analysis, err
		}
		if unkeyed {
			hashtable.DropDrawnBounds(packed, game.Score(analysis.Request.Contempt))
		}
		if err := batch(packed); err != nil {
			return nil, err
		}
	}
	return analysis, nil
}

// ensureCheckpoint gives a report that has no checkpoint one, on the basis of the saved request.
func (a *Analysis) ensureCheckpoint() {
	if root.Decode(&a.Report) != nil {
		return
	}
	if at, err := root.Read(&a.Request); err == nil {
		a.Report.Checkpoint = at.FromLines(&a.Report).Encode()
	}
}
