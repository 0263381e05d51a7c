package tree

import (
	"cmp"

	"brethren/internal/game"
)

// value is a score for the side to move, with the number of plies to the leaf
// that it comes from. The side that stands better prefers fewer plies, so a best
// line makes progress, and a score cannot hold itself up through a cycle.
type value struct {
	score game.Score
	plies int // 0 for a draw
}

var (
	draw    = value{}
	unknown = value{score: game.NoScore}
)

func (v value) known() bool { return v.score != game.NoScore }

// drawn allows for the point by which engines vary their draw scores.
func drawn(score game.Score) bool { return score >= -1 && score <= 1 }

// forParent is the value of the move that leads to a position with this value.
func (v value) forParent() value {
	if v == draw || v == unknown {
		return v
	}
	return value{(-v.score).FromTable(1), v.plies + 1}
}

// compare orders values from worst to best, with unknown before all.
func (v value) compare(other value) int {
	switch {
	case !v.known() || !other.known():
		return cmp.Compare(other.score, v.score) // NoScore is above every score
	case v.score != other.score:
		return cmp.Compare(v.score, other.score)
	case v.score > 0:
		return cmp.Compare(other.plies, v.plies)
	}
	return cmp.Compare(v.plies, other.plies)
}

// implies reports whether v gives the side that other favours at least as much.
func (v value) implies(other value) bool {
	switch {
	case other == draw || other == unknown:
		return true
	case other.score > 0:
		return v.compare(other) >= 0
	}
	return v.compare(other) <= 0
}
