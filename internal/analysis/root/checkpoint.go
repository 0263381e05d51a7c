package root

import (
	"encoding/base64"
	"slices"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/wire"
)

// Move orders in an opening reach one position with different, low, fifty-move
// clocks. They may share a result if its lines ended far from the fifty-move rule.
const (
	lowClock     = 10
	shortOfFifty = 80 // plies of selective depth
)

// Checkpoint is a search's state after an iteration, and what that rests on. Users
// store it inside reports, so its fields, and those of the types in it, keep their names.
type Checkpoint struct {
	Basis    Basis
	Progress game.Progress
	// ExactClock says that the scores may be different at any other clock, however low.
	ExactClock bool
	// Ranked says that tablebases decided the root's moves and outcome, which no depth makes up for.
	Ranked bool
}

// NewCheckpoint returns the checkpoint of a report that this root's search has made.
func (r *Root) NewCheckpoint(progress game.Progress, report *api.Report) *Checkpoint {
	knownWin := slices.ContainsFunc(progress.Lines, func(line game.Line) bool { return line.Score.IsDecisive() && !line.Score.IsMate() })
	exact := r.Basis.Clock > lowClock || report.SelDepth > shortOfFifty || report.TablebaseHits > 0 || knownWin
	return &Checkpoint{Basis: r.Basis, Progress: progress, ExactClock: exact}
}

// Encode writes the checkpoint as a report carries it.
func (c *Checkpoint) Encode() string { return base64.RawURLEncoding.EncodeToString(wire.Encode(c)) }

// Decode returns a report's checkpoint, or nil if it has none that can be read.
func Decode(report *api.Report) *Checkpoint {
	checkpoint := new(Checkpoint)
	data, err := base64.RawURLEncoding.DecodeString(report.Checkpoint)
	if err != nil || wire.Decode(data, checkpoint) != nil {
		return nil
	}
	return checkpoint
}

// FromLines makes a checkpoint for a report of this root that has none, as those
// in files of format version 1.
func (r *Root) FromLines(report *api.Report) *Checkpoint {
	progress := game.Progress{Depth: depthOf(report.Depth)}
	for _, line := range report.Lines[:min(len(report.Lines), len(r.Moves))] {
		progress.Lines = append(progress.Lines, game.Line{Score: variants.GameScore(line.Score), Bound: game.Exact, PV: r.parsePV(line.PV)})
	}
	return r.NewCheckpoint(progress, report)
}

// HoldsFor reports whether the scores are also those of a search on another basis.
// A search of all the moves holds for a search of some of them.
func (c *Checkpoint) HoldsFor(other Basis) bool {
	own := c.Basis
	return own.Position == other.Position && own.History == other.History && (own.Moves == other.Moves || own.Moves == "") &&
		(own.Clock == other.Clock || !c.ExactClock && other.Clock <= lowClock)
}

// Covers reports whether this checkpoint can replace another with nothing lost: it
// is of the same search, at least as deep, has at least as many lines, and is ranked if the other is.
func (c *Checkpoint) Covers(other *Checkpoint) bool {
	return c.Basis == other.Basis && c.Progress.Depth >= other.Progress.Depth && len(c.Progress.Lines) >= len(other.Progress.Lines) &&
		(c.Ranked || !other.Ranked)
}

// Resume returns the checkpoint from which a search of this root for so many lines
// can go on. It is nil if the report does not hold here, or has too few lines.
func (r *Root) Resume(report *api.Report, lines int) *Checkpoint {
	if report == nil {
		return nil
	}
	earlier := Decode(report)
	if earlier == nil && api.WithoutMoveNumber(report.FEN) == api.WithoutMoveNumber(r.FEN) {
		earlier = r.FromLines(report)
	}
	if earlier == nil || !earlier.HoldsFor(r.Basis) {
		return nil
	}
	lines = min(max(lines, 1), len(r.Moves))
	progress := game.Progress{Depth: depthOf(int(earlier.Progress.Depth)), Effort: earlier.Progress.Effort}
	isNext := func(move game.Move) bool {
		return slices.Contains(r.Moves, move) && !slices.Contains(progress.Order, move)
	}
	for _, line := range earlier.Progress.Lines {
		if len(progress.Lines) < lines && len(line.PV) > 0 && isNext(line.PV[0]) {
			progress.Lines, progress.Order = append(progress.Lines, line), append(progress.Order, line.PV[0])
		}
	}
	if progress.Depth < 1 || len(progress.Lines) < max(lines, 1) {
		return nil
	}
	for _, move := range slices.Concat(earlier.Progress.Order, r.Moves) {
		if isNext(move) {
			progress.Order = append(progress.Order, move)
		}
	}
	return &Checkpoint{r.Basis, progress, earlier.ExactClock, earlier.Ranked}
}
