package recognize

import "brethren/internal/chess"

// wonIf gives a win against a bare king if the strong side's pieces are safe and stalemate is not near.
func (e ending) wonIf(safe bool) verdict {
	if safe && e.hasFlight() {
		return won
	}
	return bareKing(e)
}

// hasFlight reports that the weak king could move, so that stalemate is no danger.
func (e ending) hasFlight() bool {
	king := e.weakKing()
	occupied, attackers := e.Occupied()&^king.Bit(), e.ByColor(e.strong)
	for free := chess.KingAttacks(king) &^ occupied &^ chess.KingAttacks(e.strongKing()); free != 0; free &= free - 1 {
		if e.AttackersTo(free.First(), occupied)&attackers == 0 {
			return true
		}
	}
	return false
}

// within returns the squares that the weak king can attack after at most so many moves. It gets one more
// if it is to move.
func (e ending) within(steps int) chess.Bitboard {
	if !e.strongToMove() {
		steps++
	}
	reach := chess.KingAttacks(e.weakKing())
	for range steps {
		reach |= around(reach)
	}
	return reach
}

// majorPiece wins if a queen or rook is neither attacked nor trapped.
func majorPiece(e ending) verdict {
	exposed := chess.KingAttacks(e.weakKing()) &^ chess.KingAttacks(e.strongKing())
	for majors := (e.strongPieces(chess.Queen) | e.strongPieces(chess.Rook)) &^ exposed; majors != 0; majors &= majors - 1 {
		square := majors.First()
		if escapes := chess.Attacks(e.At(square), square, e.Occupied()) &^ e.Occupied() &^ e.within(0); escapes.Count() >= 4 {
			return e.wonIf(true)
		}
	}
	return bareKing(e)
}

func (e ending) hasBishopPair() bool {
	return e.strongPieces(chess.Bishop)&chess.LightSquares != 0 && e.strongPieces(chess.Bishop)&chess.DarkSquares != 0
}

// bishops of both colours win, unless the king can attack one.
func bishops(e ending) verdict {
	if !e.hasBishopPair() {
		return drawn
	}
	return e.wonIf(e.strongPieces(chess.Bishop)&e.within(0) == 0)
}

// bishopAndKnight win unless the king can attack one. The knight needs more room, being slower to escape.
func bishopAndKnight(e ending) verdict {
	return e.wonIf(e.strongPieces(chess.Bishop)&e.within(0) == 0 && e.strongPieces(chess.Knight)&e.within(1) == 0)
}
