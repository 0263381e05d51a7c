package swindle

import (
	"cmp"
	"math"
	"slices"

	"brethren/internal/game"
)

// candidate is a line with the values that it is ranked by.
type candidate struct {
	Line
	ways   int
	hangs  game.Score
	points float64
	// guessed marks a value from a worker that lacks the tablebases which others have.
	guessed bool
}

// contempt is the most by which contempt shifts the ordinary search's scores.
func (c *chooser) contempt() game.Score { return max(c.Setup.Contempt, -c.Setup.Contempt) }

func (c *chooser) isWon(line game.Line) bool { return outcomeOf(line.Score-c.contempt()) == win }

// rank orders the lines: first those that the mode may play, best first, then the others in the ordinary
// search's order.
func (c *chooser) rank() []Line {
	all := withoutHangingMoves(c.candidates())
	if len(all) > 0 && outcomeOf(all[0].E0) != win {
		slices.SortStableFunc(all, c.Mode.compare)
	}
	lines := make([]Line, len(all))
	for i := range all {
		lines[i] = all[i].Line
	}
	return lines
}

// hangingMargin is the least material, in centipawns, that counts as a piece given away.
const hangingMargin game.Score = 200

// withoutHangingMoves drops the moves that merely hang a piece: those that give away more material than
// another move with as good an outcome. A draw may survive such a move, but nobody would fall for its trap.
func withoutHangingMoves(all []candidate) []candidate {
	return slices.DeleteFunc(slices.Clone(all), func(c candidate) bool {
		return outcomeOf(c.E0) != win && slices.ContainsFunc(all, func(other candidate) bool {
			return !other.guessed && outcomeOf(other.E0) >= outcomeOf(c.E0) && other.hangs+hangingMargin <= c.hangs
		})
	})
}

// candidates lists the ordinary search's lines, then the other studied moves by E0.
func (c *chooser) candidates() (all []candidate) {
	inTablebases := false
	for _, a := range c.answers {
		inTablebases = inTablebases || a.InTablebases
	}
	listed := map[game.Move]bool{}
	for _, line := range c.Searched.Lines {
		listed[line.PV[0]] = true
		all = append(all, c.candidate(line, true, inTablebases))
	}
	for _, move := range slices.Concat(c.Searched.Order, c.Moves) {
		if a, studied := c.answers[move]; studied && !listed[move] {
			listed[move] = true
			line := game.Line{Score: a.E0, Bound: game.Exact, PV: append([]game.Move{move}, a.PV...)}
			all = append(all, c.candidate(line, false, inTablebases))
		}
	}
	slices.SortStableFunc(all[len(c.Searched.Lines):], func(a, b candidate) int { return cmp.Compare(b.E0, a.E0) })
	return all
}

// candidate combines a line with its study. Unless the study's value is known, the ordinary search is
// trusted more, being deeper: its lines keep their scores, and no other move gets a better outcome than
// its best.
func (c *chooser) candidate(line game.Line, searched, inTablebases bool) candidate {
	a, studied := c.answers[line.PV[0]]
	e0 := a.E0
	// A decisive score from the ordinary search also gives the distance to the win, so it is kept.
	decisive := searched && (line.Score.IsMate() || line.Score.IsDecisive() && outcomeOf(line.Score) == outcomeOf(e0))
	switch {
	case a.Known && !decisive:
	case !studied || decisive || searched && c.contempt() == 0:
		e0 = withoutJitter(line.Score)
	case len(c.Searched.Lines) > 0:
		if best := withoutJitter(c.Searched.Lines[0].Score); outcomeOf(e0) > outcomeOf(best+c.contempt()) {
			e0 = best
		}
	}
	if !searched {
		line.Score = e0
	}
	result := candidate{Line: Line{Line: line, E0: e0, E1: e0}, hangs: a.Hangs, points: outcomeOf(e0).points(), guessed: inTablebases && !a.Known}
	if studied && outcomeOf(a.E0) == outcomeOf(e0) {
		result.points = a.Points
	}
	if a.Trap != nil && outcomeOf(a.E1) > outcomeOf(e0) {
		result.E1, result.Trap, result.ways = a.E1, a.Trap, a.Ways
	}
	return result
}

func withoutJitter(score game.Score) game.Score {
	if score >= -1 && score <= 1 {
		return game.Draw
	}
	return score
}

// qualifies reports whether the mode may play a move for the sake of its trap.
func (m Mode) qualifies(c candidate) bool {
	switch {
	case c.guessed:
		return false
	case m == Safe:
		return outcomeOf(c.E1) >= draw
	case m == Bold:
		return outcomeOf(c.E1) == win
	}
	return m == Model
}

// compare is negative if the mode prefers a.
func (m Mode) compare(a, b candidate) int {
	switch first, second := m.qualifies(a), m.qualifies(b); {
	case !first && !second:
		return 0
	case !first:
		return 1
	case !second:
		return -1
	}
	const grain = 1e-9 // rounding must not decide between equal expectations
	byPoints := cmp.Compare(math.Round(b.points/grain), math.Round(a.points/grain))
	byE0 := cmp.Compare(outcomeOf(b.E0), outcomeOf(a.E0))
	byWays := cmp.Compare(b.ways, a.ways)
	byE1 := cmp.Compare(outcomeOf(b.E1), outcomeOf(a.E1))
	if m == Model {
		return cmp.Or(byPoints, byE0, byWays, byE1)
	}
	return cmp.Or(byE0, byWays, byE1, byPoints)
}
