package recognize

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// The mop-up evaluation, which leads a recognised win to mate. Centipawns, per step for the steps.
const (
	edgeStep      = 20 // of the weak king, towards an edge
	cornerStep    = 60 // of the weak king, towards the corner of the bishop's colour
	approachStep  = 10 // of the strong king
	knightStep    = 4  // of the knight, towards the weak king
	pawnStep      = 30
	mostMaterial  = 8000 // keeps the sum below the tablebase wins
	winningPawn   = 300
	winningMinors = 600
	winningMajors = 700 // added to their material, so that a promotion always gains
)

func steps(a, b chess.Square) int {
	return max(a.File()-b.File(), b.File()-a.File()) + max(a.Rank()-b.Rank(), b.Rank()-a.Rank())
}

func (e ending) approach() int { return approachStep * (14 - steps(e.strongKing(), e.weakKing())) }

func (e ending) confinement() int {
	edge, corner := fromEdges(e.weakKing())
	return edgeStep * (9 - 2*edge - corner)
}

func (e ending) pawnSteps() (n int) {
	for pawns := e.strongPieces(chess.Pawn); pawns != 0; pawns &= pawns - 1 {
		n += pawnStep * pawns.First().Relative(e.strong).Rank()
	}
	return n
}

func toTheEdge(e ending) (game.Score, bool) {
	material := e.pawnSteps()
	for kind := chess.Pawn; kind < chess.King; kind++ {
		material += e.strongPieces(kind).Count() * kind.Value()
	}
	return game.Score(winningMajors + min(material, mostMaterial-winningMajors) + e.confinement() + e.approach()), true
}

func bishopsToTheCorner(e ending) (game.Score, bool) {
	if !e.hasBishopPair() {
		return game.Draw, true
	}
	return game.Score(winningMinors + e.confinement() + e.approach()), true
}

// toTheBishopsCorner rewards the weak king's distance from the long diagonal that joins its two safe
// corners.
func toTheBishopsCorner(e ending) (game.Score, bool) {
	king := e.weakKing()
	diagonal := king.File() - king.Rank()
	if e.strongPieces(chess.Bishop)&chess.DarkSquares != 0 {
		diagonal = king.File() + king.Rank() - 7
	}
	knight := knightStep * (7 - chess.Distance(e.strongPieces(chess.Knight).First(), king))
	return game.Score(winningMinors + cornerStep*max(diagonal, -diagonal) + e.confinement()/2 + e.approach() + knight), true
}

// pawnAdvance rewards advancing the pawn, and keeping the king near the square in front of it.
func pawnAdvance(e ending) (game.Score, bool) {
	if !pawnWins(e) {
		return game.Draw, true
	}
	ahead := e.strongPieces(chess.Pawn).Forward(e.strong).First()
	return game.Score(winningPawn + e.pawnSteps() - chess.Distance(e.strongKing(), ahead)), true
}
