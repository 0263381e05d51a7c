package recognize

import (
	"sync"

	"brethren/internal/chess"
)

// bitbase is the KPK bitbase. For each square of White's pawn and king, it holds the squares of Black's
// king with which White wins.
type bitbase struct {
	whiteToMove, blackToMove [64][64]chess.Bitboard
}

// kpk is computed on first use, in about a millisecond.
var kpk = sync.OnceValue(func() *bitbase {
	b := new(bitbase)
	for pawn := chess.MakeSquare(7, 6); pawn.Rank() > 0; pawn-- {
		b.solve(pawn)
	}
	return b
})

func pawnWins(e ending) bool {
	table := &kpk().blackToMove
	if e.strongToMove() {
		table = &kpk().whiteToMove
	}
	pawn, king := e.strongPieces(chess.Pawn).First().Relative(e.strong), e.strongKing().Relative(e.strong)
	return table[pawn][king].Has(e.weakKing().Relative(e.strong))
}

func kingAndPawn(e ending) verdict {
	if pawnWins(e) {
		return won
	}
	return drawn
}

// solve does the retrograde analysis for one square of the pawn, on all squares of Black's king at once.
// The squares ahead of the pawn must be solved already.
func (b *bitbase) solve(pawn chess.Square) {
	wins, losses := &b.whiteToMove[pawn], &b.blackToMove[pawn]
	checks := chess.PawnAttacks(chess.White, pawn)
	for changed := true; changed; {
		changed = false
		for king := range chess.NoSquare {
			if king == pawn {
				continue
			}
			won := b.byPawnMove(pawn, king)
			for to := chess.KingAttacks(king); to != 0; to &= to - 1 {
				won |= losses[to.First()]
			}
			apart := ^(chess.KingAttacks(king) | king.Bit())
			safe := apart &^ checks
			won &= safe &^ pawn.Bit()
			lost := apart &^ pawn.Bit() & around(safe) &^ around(safe&^won)
			changed = changed || won != wins[king] || lost != losses[king]
			wins[king], losses[king] = won, lost
		}
	}
}

func (b *bitbase) byPawnMove(pawn, king chess.Square) chess.Bitboard {
	switch ahead := pawn + 8; {
	case ahead == king:
		return 0
	case ahead.Rank() == 7:
		return byPromotion(chess.Queen, ahead, king) | byPromotion(chess.Rook, ahead, king)
	case pawn.Rank() == 1:
		return b.blackToMove[ahead][king] | b.blackToMove[ahead+8][king]&^ahead.Bit()
	default:
		return b.blackToMove[ahead][king]
	}
}

// byPromotion wins unless Black takes the new piece or is stalemated.
func byPromotion(kind chess.Kind, square, king chess.Square) chess.Bitboard {
	checks := chess.Attacks(chess.MakePiece(chess.White, kind), square, king.Bit())
	safe := ^(checks | chess.KingAttacks(king) | king.Bit())
	return (checks | around(safe)) &^ around(safe&square.Bit()) &^ square.Bit()
}
