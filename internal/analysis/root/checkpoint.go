package root

import (
	"encoding/base64"
	"slices"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/wire"
)

// Checkpoint encodes a search's state, for a report's field of that name.
func Checkpoint(progress *game.Progress) string {
	return base64.RawURLEncoding.EncodeToString(wire.Encode(progress))
}

// Progress returns the state that a search of this root can go on from, given
// an earlier report. It is nil unless the report's best move is one of Moves.
func (r *Root) Progress(report *api.Report) *game.Progress {
	if report == nil {
		return nil
	}
	var earlier game.Progress
	data, err := base64.RawURLEncoding.DecodeString(report.Checkpoint)
	if err != nil || wire.Decode(data, &earlier) != nil {
		// Reports in files of format version 1 have only their lines.
		earlier = game.Progress{Depth: depthOf(report.Depth)}
		for _, line := range report.Lines[:min(len(report.Lines), len(r.Moves))] {
			earlier.Lines = append(earlier.Lines, game.Line{Score: variants.GameScore(line.Score), PV: r.parsePV(line.PV)})
		}
	}
	progress := &game.Progress{Depth: depthOf(int(earlier.Depth)), Effort: earlier.Effort}
	isNext := func(move game.Move) bool {
		return slices.Contains(r.Moves, move) && !slices.Contains(progress.Order, move)
	}
	for _, line := range earlier.Lines {
		if len(line.PV) == 0 || !isNext(line.PV[0]) {
			break
		}
		line.Bound = game.Exact
		progress.Lines, progress.Order = append(progress.Lines, line), append(progress.Order, line.PV[0])
	}
	if progress.Depth < 1 || len(progress.Lines) == 0 {
		return nil
	}
	for _, move := range slices.Concat(earlier.Order, r.Moves) {
		if isNext(move) {
			progress.Order = append(progress.Order, move)
		}
	}
	return progress
}
