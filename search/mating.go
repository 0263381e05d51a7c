package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// This file has the signs that a king may be mated soon, which the evaluation hardly sees.

// kingRing returns the squares beside a side's king that are attacked, and those that it can flee to.
func kingRing(pos *chess.Position, side chess.Color) (attacked, flights chess.Bitboard) {
	ring, threats := chess.KingAttacks(pos.King(side)), pos.ThreatsTo(side).All
	return ring & threats, ring &^ (threats | pos.ByColor(side))
}

// kingIsCornered reports that two or more squares beside the mover's king are attacked, and that the king
// has no flight square, or only one against a queen or rook. A good evaluation is then unreliable.
func kingIsCornered(pos *chess.Position) bool {
	attacked, flights := kingRing(pos, pos.Side())
	them := pos.Side().Other()
	heavy := pos.Pieces(them, chess.Queen) | pos.Pieces(them, chess.Rook)
	return attacked.Several() && (flights == 0 || !flights.Several() && heavy != 0)
}

// isLopsided reports a window far from a draw. The rest of such a search is mostly a hunt for the mate, so
// it can afford more care there.
func (n *node) isLopsided() bool { return max(n.beta, -n.alpha) >= lopsidedScore }

// hasOneReply reports a check that only one move answers.
func hasOneReply(pos *chess.Position) bool { return pos.InCheck() && pos.CountMoves() == 1 }

// mateInOne returns a move that mates by a direct check, or NoMove. It looks only if the enemy king has no
// flight square, or has one and is under attack.
func (f *frame) mateInOne() chess.Move {
	attacked, flights := kingRing(&f.pos, f.pos.Side().Other())
	if flights.Several() || flights != 0 && attacked == 0 {
		return chess.NoMove
	}
	f.pos.CheckSquares(&f.checkSquares)
	f.pos.Generate(&f.picker.list)
	for _, m := range f.picker.list.Slice() {
		if f.checks(m) {
			if next := f.pos.Play(m); next.Mated() {
				return m
			}
		}
	}
	return chess.NoMove
}

// settleByMate stores a node whose move mates at once, and returns its score.
func (s *searcher) settleByMate(n *node, mate chess.Move) game.Score {
	score := game.MateIn(n.ply + 1)
	n.bestMove, n.pv[0], n.pvLength = mate, mate, 1
	s.store(n, score, game.Exact, 0)
	return score
}
