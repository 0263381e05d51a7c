package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

const correctionSlots = 1 << 13

// corrections are the correction histories. They record how far search results differ from the static
// evaluation, in positions that share a feature. The last index is the side to move.
type corrections struct {
	pawns, white, black, lastMoves [correctionSlots][2]historyScore
}

func (c *corrections) entries(f *frame) (pawns, white, black, lastMoves *historyScore) {
	pos, side := &f.pos, f.pos.Side()
	return &c.pawns[pos.PawnKey()%correctionSlots][side],
		&c.white[pos.NonPawnKey(chess.White)%correctionSlots][side],
		&c.black[pos.NonPawnKey(chess.Black)%correctionSlots][side],
		&c.lastMoves[(f.recent[0]+f.recent[1]*pieceToStride)%correctionSlots][side]
}

// pieceToStride spreads pairs of moves over the slots. Any large odd number would do.
const pieceToStride = 6311

// correction is what to add to the frame's evaluation.
func (h *history) correction(f *frame) game.Score {
	pawns, white, black, lastMoves := h.corrections.entries(f)
	return (game.Score(*pawns) + game.Score(*white) + game.Score(*black) + game.Score(*lastMoves)) / correctionPerCentipawn
}

// updateCorrection records a node's result if it shows that the static evaluation was wrong, and the best
// move is not a capture or promotion.
func (s *searcher) updateCorrection(n *node, score game.Score, bound game.Bound) {
	f := n.frame
	if f.eval.IsDecisive() || score.IsDecisive() || n.bestMove.IsNoisy() || !bound.Cuts(score, f.eval, f.eval) {
		return // NoScore, in check, counts as decisive
	}
	if f.desperado || f.dependsOnClock || s.reachesHistory(f) {
		return // a draw by rule or by a desperado says nothing about the evaluation, and would skew later searches
	}
	bonus := min(max(int(score-f.eval)*int(n.depth)*correctionRate, -maxCorrectionBonus), maxCorrectionBonus)
	pawns, white, black, lastMoves := s.history.corrections.entries(f)
	pawns.add(bonus)
	white.add(bonus)
	black.add(bonus)
	lastMoves.add(bonus)
}
