package search

import (
	"math"
	"slices"

	"brethren/internal/chess"
	"brethren/internal/game"
)

// draws is what the search needs to find and score draws.
type draws struct {
	score  [2]game.Score // by the side to move
	jitter game.Score

	twice       []uint64 // the positions that have occurred twice in the game, the root included
	historySalt uint64   // a hash of twice; zero if it is empty

	// leastKeyedClock is the lowest clock at which this root's search has used a clock key. Below it,
	// none is looked for.
	leastKeyedClock int
}

// setGameHistory finds the repetitions in the game that led to the root.
func (s *searcher) setGameHistory() {
	earlier := s.game.Earlier
	keys := append(slices.Clone(earlier[max(0, len(earlier)-chess.FiftyMoves):]), s.root.pos.Key())
	s.draws = draws{twice: s.draws.twice[:0], leastKeyedClock: math.MaxInt}
	for i, key := range keys {
		if slices.Contains(keys[:i], key) && !slices.Contains(s.draws.twice, key) {
			s.draws.twice = append(s.draws.twice, key)
			s.draws.historySalt ^= chess.Mix(key)
		}
	}
	// Nobody has claimed the fifty-move draw, so the game may go on. Leave two plies on the clock: if
	// every quiet move drew at once, hanging the queen would score as well as any other.
	if s.root.pos.HalfMoves() >= chess.FiftyMoves {
		s.root.pos.SetHalfMoves(chess.FiftyMoves - 2)
	}
}

const drawJitter game.Score = 1

func contemptOf(setup *game.Setup) game.Score {
	return min(max(setup.Contempt, -game.MaxEval+1), game.MaxEval-1)
}

// usePlainDraws turns contempt and jitter off, or on again.
func (s *searcher) usePlainDraws(plain bool) {
	contempt, jitter := contemptOf(&s.setup), drawJitter
	if plain {
		contempt, jitter = 0, 0
	}
	s.draws.score, s.draws.jitter = [2]game.Score{game.Draw - contempt, game.Draw + contempt}, jitter
	s.setSalt()
}

// drawScore is a draw's value to the side to move.
func (s *searcher) drawScore(pos *chess.Position) game.Score { return s.draws.score[pos.Side()] }

// jitteredDraw is the draw score plus or minus one, so that the search does not settle on the first
// repetition that it finds.
func (s *searcher) jitteredDraw(f *frame) game.Score {
	return s.drawScore(&f.pos) + s.draws.jitter*(game.Score(s.thread.Nodes&2)-1)
}

// isDraw applies the fifty-move and repetition rules. One repetition of a position after the root counts
// as a draw, because the side that repeated can do so again.
func (s *searcher) isDraw(f *frame) bool {
	clock, key := f.pos.HalfMoves(), f.pos.Key()
	if clock >= chess.FiftyMoves && (!f.pos.InCheck() || f.pos.HasMoves()) {
		s.dependOnClock(f)
		return true
	}
	reach := min(clock, f.sinceNull)
	for back := 4; back <= reach && back < f.ply; back += 2 {
		if s.frames[framesBefore+f.ply-back].pos.Key() == key {
			return true
		}
	}
	return s.reachesHistory(f) && slices.Contains(s.draws.twice, key)
}

// canRepeat is upcoming repetition detection. It reports that the side to move can draw at once, by
// returning to a position after the root.
func (s *searcher) canRepeat(f *frame) bool {
	pos, us := &f.pos, f.pos.Side()
	for back := 3; back <= min(pos.HalfMoves(), f.sinceNull, f.ply-1); back += 2 {
		earlier := &s.frames[framesBefore+f.ply-back].pos
		if earlier.ByColor(us.Other()) == pos.ByColor(us.Other()) && pos.Reaches(earlier) {
			return true
		}
	}
	return false
}
