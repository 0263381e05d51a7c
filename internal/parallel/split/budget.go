package split

import (
	"math"
	"time"

	"brethren/internal/game"
)

// Forever is the deadline of a search with no limit on its time.
const Forever time.Duration = math.MaxInt64

// Budget applies a task's limits. It manages a game's clock by how long the
// best move has lasted, its share of the nodes, and whether its score falls.
type Budget struct {
	limits     game.Limits
	soft, hard time.Duration
	forced     bool // there is one move

	last    game.Progress
	lasted  int
	scale   float64
	reached bool
}

// NewBudget plans the time for a task.
func NewBudget(task *Task) *Budget {
	b := &Budget{limits: task.Limits, soft: Forever, hard: Forever, forced: len(task.Moves) == 1, scale: 1}
	if clock := task.Limits.Clock; clock != nil {
		b.soft, b.hard = allow(clock)
	}
	if task.Limits.Time > 0 {
		b.hard = min(b.hard, task.Limits.Time)
	}
	return b
}

func allow(clock *game.Clock) (soft, hard time.Duration) {
	remaining, overhead := float64(clock.Remaining-clock.Overhead), float64(clock.Overhead)
	moves, left := movesAhead, max(remaining-overhead*overheadMoves, remaining/4, 0)
	if clock.MovesToGo > 0 {
		moves, left = min(moves, clock.MovesToGo), max(remaining-overhead*float64(min(clock.MovesToGo, maxMovesToGo)), 0)
	}
	allowance := left/float64(moves) + incrementShare*float64(max(clock.Increment, 0))
	limit := min(hardAllowances*allowance, hardShare*left)
	return time.Duration(min(softShare*allowance, limit)), time.Duration(limit)
}

// Deadline is the time on the clock at which the search must stop.
func (b *Budget) Deadline() time.Duration { return b.hard }

// Spent reports that the limit on time or nodes has been reached.
func (b *Budget) Spent(onClock time.Duration, nodes uint64) bool {
	return onClock >= b.hard || b.limits.Nodes > 0 && nodes >= b.limits.Nodes
}

// Note takes in a finished iteration.
func (b *Budget) Note(progress game.Progress) {
	best := progress.Lines[0]
	var fall game.Score
	b.lasted++
	if len(b.last.Lines) > 0 {
		fall = min(max(b.last.Lines[0].Score-best.Score, -fallLimit/4), fallLimit)
		if b.last.Lines[0].PV[0] != best.PV[0] {
			b.lasted = 0
		}
	}
	b.last = progress
	b.scale = stabilityScale[min(b.lasted, len(stabilityScale)-1)] *
		(effortBase - effortSlope*progress.Effort) * (1 + fallWeight*float64(fall))
	if b.forced {
		b.scale = 0.05
	}
	b.reached = b.answers(progress)
}

// answers reports that deeper iterations are not wanted, or can add nothing.
func (b *Budget) answers(progress game.Progress) bool {
	best := progress.Lines[0].Score
	switch {
	case progress.Depth >= game.MaxDepth:
		return true
	case b.limits.Mate > 0 && best >= game.MinMate && best.MateMoves() <= b.limits.Mate:
		return true
	case b.limits.Depth > 0:
		return progress.Depth >= b.limits.Depth
	}
	for _, line := range progress.Lines {
		// A shorter mate can hide behind reductions, but hardly at thrice its length.
		plies := game.Depth(game.Mate - max(line.Score, -line.Score))
		if !line.Score.IsMate() || progress.Depth < 3*plies+8 {
			return false
		}
	}
	return true
}

// Reached reports that the last iteration met the limit on depth or mate, or
// left nothing to search.
func (b *Budget) Reached() bool { return b.reached }

// Enough reports that, after this much thought, no new iteration should start.
func (b *Budget) Enough(thought time.Duration) bool {
	return b.soft != Forever && float64(thought) >= float64(b.soft)*b.scale
}
