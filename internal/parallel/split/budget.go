package split

import (
	"math"
	"time"

	"brethren/internal/game"
)

// Forever is the deadline of a search with no limit on its time.
const Forever time.Duration = math.MaxInt64

// Budget decides when a search stops. It applies a task's limits, and does the time management in a
// game: it spends more when the best move has just changed, has a small share of the nodes, or has a
// falling score. Its times count from the start of the search.
type Budget struct {
	limits     game.Limits
	soft, hard time.Duration
	clockStart time.Duration
	forced     bool // there is one move

	last      game.Progress
	stability int // iterations for which the best move has not changed
	scale     float64
}

// NewBudget plans the time for a task.
func NewBudget(task *Task) *Budget {
	b := &Budget{limits: task.Limits, soft: Forever, hard: Forever, forced: len(task.Moves) == 1, scale: 1}
	if clock := task.Limits.Clock; clock != nil {
		b.soft, b.hard = timeForMove(clock)
	}
	if task.Limits.Time > 0 {
		b.hard = min(b.hard, task.Limits.Time)
	}
	return b
}

func timeForMove(clock *game.Clock) (soft, hard time.Duration) {
	remaining, overhead := float64(clock.Remaining-clock.Overhead), float64(clock.Overhead)
	moves, left := movesAhead, max(remaining-overhead*overheadMoves, remaining/4, 0)
	if clock.MovesToGo > 0 {
		moves, left = min(moves, clock.MovesToGo), max(remaining-overhead*float64(min(clock.MovesToGo, maxMovesToGo)), 0)
	}
	allowance := left/float64(moves) + incrementShare*float64(max(clock.Increment, 0))
	limit := min(hardAllowances*allowance, hardShare*left)
	return time.Duration(min(softShare*allowance, limit)), time.Duration(limit)
}

// StartClock sets the time from which the hard limit counts: Forever while pondering, when no time
// limit applies, and then the time of the ponder hit.
func (b *Budget) StartClock(at time.Duration) { b.clockStart = at }

// OnClock is the part of the elapsed time that came after any ponder hit.
func (b *Budget) OnClock(elapsed time.Duration) time.Duration { return max(elapsed-b.clockStart, 0) }

// Deadline is the hard limit: the time on the clock at which the search must stop.
func (b *Budget) Deadline() time.Duration { return b.hard }

// Spent reports whether the search must stop now, at its hard limit or its node limit.
func (b *Budget) Spent(elapsed time.Duration, nodes uint64) bool {
	return elapsed >= b.clockStart && elapsed-b.clockStart >= b.hard || b.limits.Nodes > 0 && nodes >= b.limits.Nodes
}

// Enough reports whether the soft limit has passed, after which no iteration starts. Pondering time counts.
func (b *Budget) Enough(elapsed time.Duration) bool {
	return b.soft != Forever && elapsed >= b.clockStart && float64(elapsed) >= float64(b.soft)*b.scale
}

// EndIteration records a finished iteration, and reports whether it is the search's last.
func (b *Budget) EndIteration(progress game.Progress, elapsed time.Duration, nodes uint64) bool {
	best := progress.Lines[0]
	var fall game.Score
	b.stability++
	if len(b.last.Lines) > 0 {
		fall = min(max(b.last.Lines[0].Score-best.Score, -fallLimit/4), fallLimit)
		if b.last.Lines[0].PV[0] != best.PV[0] {
			b.stability = 0
		}
	}
	b.last = progress
	b.scale = stabilityScale[min(b.stability, len(stabilityScale)-1)] *
		(effortBase - effortSlope*progress.Effort) * (1 + fallWeight*float64(fall))
	if b.forced {
		b.scale = 0.05
	}
	return b.isFinal(progress) || b.Enough(elapsed) || b.Spent(elapsed, nodes)
}

// isFinal reports whether the depth or mate limit is reached, or deeper iterations can add nothing.
func (b *Budget) isFinal(progress game.Progress) bool {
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
		// Reductions can hide a shorter mate, but hardly at three times its length in depth.
		plies := game.Depth(game.Mate - max(line.Score, -line.Score))
		if !line.Score.IsMate() || progress.Depth < 3*plies+8 {
			return false
		}
	}
	return true
}
