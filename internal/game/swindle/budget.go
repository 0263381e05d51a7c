package swindle

import (
	"time"

	"brethren/internal/game"
)

const (
	// infiniteSearchTime is how long the ordinary search runs before the studies, in an infinite search.
	infiniteSearchTime = 3 * time.Second
	// usualMovesToGo is assumed when the time control gives no number of moves.
	usualMovesToGo = 30
	// With no limit of time or nodes, the studies may take nodeFactor times the nodes of the ordinary
	// search, and at least leastNodes.
	nodeFactor = 4
	leastNodes = 1_000_000

	firstDepth game.Depth = 4
	depthStep  game.Depth = 2
	// The horizon gains one turn for every turnDepth plies of depth.
	turnDepth game.Depth = 6

	maxTurns = 5
)

// SearchLimits is the part of a user's limits that goes to the ordinary search.
func SearchLimits(limits game.Limits) game.Limits {
	if limits.Infinite {
		limits.Infinite, limits.Time, limits.Clock = false, 2*infiniteSearchTime, nil
	}
	limits.Time -= limits.Time / 2
	limits.Nodes -= limits.Nodes / 2
	if limits.Clock != nil {
		clock := *limits.Clock
		clock.Remaining, clock.Increment = clock.Remaining/2, clock.Increment/2
		limits.Clock = &clock
	}
	return limits
}

// timeLeft is how long the study may take, if there is a limit.
func (t *Task) timeLeft() (left time.Duration, limited bool) {
	if t.Limits.Infinite {
		return 0, false
	}
	left, limited = t.Limits.Time-t.Elapsed, t.Limits.Time > 0
	if clock := t.Limits.Clock; clock != nil {
		moves := usualMovesToGo
		if clock.MovesToGo > 0 {
			moves = min(moves, clock.MovesToGo)
		}
		remaining := clock.Remaining - t.Elapsed - clock.Overhead
		share := min((remaining/time.Duration(moves)+clock.Increment)/2-clock.Overhead, remaining/4)
		if !limited || share < left {
			left, limited = share, true
		}
	}
	return left, limited
}

// nodesLeft is how many nodes the study may take, if there is a limit.
func (t *Task) nodesLeft(winning bool) (left uint64, limited bool) {
	if t.Limits.Nodes > 0 {
		return t.Limits.Nodes - min(t.Nodes, t.Limits.Nodes), true
	}
	if _, timed := t.timeLeft(); timed || t.Limits.Infinite && !winning {
		return 0, false
	}
	return max(leastNodes, nodeFactor*t.Nodes), true
}

// horizon is how far one round of questions looks.
type horizon struct {
	depth game.Depth
	turns int
}

// next returns the next round's horizon, and whether there is one. It deepens the searches while some
// value is still unknown, and then adds turns.
func (h horizon) next(deepest game.Depth, allKnown bool) (horizon, bool) {
	if allKnown || h.depth >= deepest {
		h.turns++
		h.depth = max(h.depth, game.Depth(2*h.turns))
	} else {
		h.depth = min(h.depth+depthStep, deepest)
		h.turns = max(h.turns, min(int(h.depth/turnDepth), maxTurns))
	}
	return h, h.turns <= maxTurns && h.depth <= deepest
}
