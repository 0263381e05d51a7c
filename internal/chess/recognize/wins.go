package recognize

import "brethren/internal/chess"

// wonIf settles a bare king's fate, given that its enemy's men are safe.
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

// within is the squares that the weak king attacks now, and after so many more
// steps. A step that it has in hand counts.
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

// heavyPiece wins if a queen or rook is not about to be taken, nor shut in.
func heavyPiece(e ending) verdict {
	exposed := chess.KingAttacks(e.weakKing()) &^ chess.KingAttacks(e.strongKing())
	for heavy := (e.men(chess.Queen) | e.men(chess.Rook)) &^ exposed; heavy != 0; heavy &= heavy - 1 {
		square := heavy.First()
		if escapes := chess.Attacks(e.At(square), square, e.Occupied()) &^ e.Occupied() &^ e.within(0); escapes.Count() >= 4 {
			return e.wonIf(true)
		}
	}
	return bareKing(e)
}

func (e ending) hasBishopPair() bool {
	return e.men(chess.Bishop)&chess.LightSquares != 0 && e.men(chess.Bishop)&chess.DarkSquares != 0
}

// bishops win with both colours, unless the king can get at one.
func bishops(e ending) verdict {
	if !e.hasBishopPair() {
		return drawn
	}
	return e.wonIf(e.men(chess.Bishop)&e.within(0) == 0)
}

// bishopAndKnight win unless the king can get at one. A knight is slow to flee.
func bishopAndKnight(e ending) verdict {
	return e.wonIf(e.men(chess.Bishop)&e.within(0) == 0 && e.men(chess.Knight)&e.within(1) == 0)
}
