package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// knowledge is what an Engine knows of endings.
type knowledge struct{}

func openKnowledge(Config) knowledge { return knowledge{} }

func (knowledge) close() {}

// learnRoot is told of each new root, which is in s.root.
func (s *searcher) learnRoot(*game.Setup) {}

// recognizable is the cheap test that guards recognize and correctEval.
func recognizable(pos *chess.Position) bool { return pos.Occupied().Count() <= 4 }

// recognize answers like a table entry, and says whether that is worth storing.
func (s *searcher) recognize(pos *chess.Position, _ int, _ game.Depth) (score game.Score, bound game.Bound, store bool) {
	if pos.InsufficientMaterial() {
		return s.drawScore(pos), game.Exact, false
	}
	return 0, game.NoBound, false
}

// correctEval brings a static evaluation into line with what is known.
func (s *searcher) correctEval(_ *chess.Position, eval game.Score) game.Score { return eval }

// rankRoot keeps the root's moves that are worth a search, and bounds its value.
func (s *searcher) rankRoot(order []game.Move) (kept []game.Move, floor, ceiling game.Score) {
	return order, -game.Infinite, game.Infinite
}
