package savefile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"brethren/internal/analysis/root"
	"brethren/internal/api"
	"brethren/internal/outfile"
)

// Save writes the analysis and the cluster's shared table, atomically, and returns
// what it did, for the user. If the table cannot be had, it still saves the lines.
//
// It replaces only a file of the same search that is no deeper and has no more
// lines, and then keeps the table entries that only the old file has. Any other
// file stays, and the save goes to PATH.2 or the next such name.
func Save(ctx context.Context, path string, cluster api.Cluster, analysis Analysis) (note string, err error) {
	if !analysis.Report.Searched() {
		return "", errors.New("nothing to save: no depth has ended")
	}
	analysis.Request.ID, analysis.Request.Resume = "", nil
	analysis.ensureCheckpoint()
	target, firstReason := path, ""
	old, reason := analysis.replaceable(target)
	for n := 2; reason != ""; n++ {
		if n == 2 {
			firstReason = reason
		}
		target = fmt.Sprintf("%s.%d", path, n)
		old, reason = analysis.replaceable(target)
	}
	if old != nil {
		evaluator := cmp.Or(analysis.Report.Evaluator, old.Report.Evaluator)
		if old.covers(&analysis) && old.Report.Nodes > analysis.Report.Nodes {
			analysis = *old // a longer look at the same depth
		}
		analysis.Report.Evaluator = evaluator
	}
	var tableErr error
	err = outfile.Write(target, 0o600, func(to io.Writer) error {
		table, err := analysis.begin(to)
		if err != nil {
			return err
		}
		table.remember = old != nil
		tableErr = cluster.Dump(ctx, table.add)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if old != nil {
			table.addMissing(func(batch func([]byte) error) error { return old.readTable(target, analysis.Report.Evaluator, batch) })
		}
		return table.end()
	})
	if err != nil {
		return "", fmt.Errorf("saving to %s: %w", target, err)
	}
	note = fmt.Sprintf("saved depth %d to %s", analysis.Report.Depth, target)
	if firstReason != "" {
		note += fmt.Sprintf(", and left %s alone: %s", path, firstReason)
	}
	if tableErr != nil {
		note += fmt.Sprintf("; the cluster's table could not be had: %v", tableErr)
	}
	return note, nil
}

// replaceable returns the analysis at path, or nil if there is none, and any reason
// why this one may not replace it.
func (a *Analysis) replaceable(path string) (old *Analysis, reason string) {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 && info.Mode().IsRegular() {
		return nil, ""
	}
	old, err := read(path, func([]byte) error { return nil })
	checkpoint := root.Decode(&a.Report)
	switch {
	case err != nil:
		return nil, err.Error()
	case checkpoint == nil:
		return old, "it holds another position"
	case old.difference(a.Report.FEN, checkpoint.Basis) != "":
		return old, old.difference(a.Report.FEN, checkpoint.Basis)
	case cmp.Or(old.Report.Engine, api.OwnEngine) != cmp.Or(a.Report.Engine, api.OwnEngine),
		!old.suits(a.Report.Evaluator):
		return old, "it was searched with another network or engine"
	case old.Report.Depth > a.Report.Depth:
		return old, fmt.Sprintf("it is deeper, at depth %d", old.Report.Depth)
	case root.Decode(&old.Report).Ranked && !checkpoint.Ranked:
		return old, "it was searched with tablebases"
	case !a.covers(old):
		return old, "it has more lines"
	case old.Report.Horizon > a.Report.Horizon:
		return old, "it has a deeper study of swindles"
	}
	return old, ""
}

// covers needs both analyses to have a checkpoint.
func (a *Analysis) covers(other *Analysis) bool {
	return root.Decode(&a.Report).Covers(root.Decode(&other.Report))
}

// begin writes the start of a file, up to its table.
func (a *Analysis) begin(to io.Writer) (*tableWriter, error) {
	header, err := json.Marshal(a)
	if err != nil {
		return nil, err
	}
	frames, err := newFrameWriter(to)
	if err != nil {
		return nil, err
	}
	return &tableWriter{frames: frames}, frames.write(header)
}
