package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// phased is a value for White in the middlegame and in the ending, with the
// material that blends the two: three signed fields of 20 bits, which add as one.
type phased int64

func pack(middle, end, phase int32) phased {
	return phased(middle)<<40 + phased(end)<<20 + phased(phase)
}

func (p phased) unpack() (middle, end, phase int32) {
	return int32((p + 1<<39) >> 40), int32(p << 24 >> 44), int32(p & (1<<20 - 1))
}

const (
	fullPhase = 24 // with all the pieces on the board
	tempo     = 12
)

var pieceSquare = func() (table [16][64]phased) {
	for kind := chess.Pawn; kind <= chess.King; kind++ {
		for s := range chess.NoSquare {
			v := placeValue(kind, int32(s.File()), int32(s.Rank()))
			table[chess.MakePiece(chess.White, kind)][s] = v
			middle, end, phase := v.unpack()
			table[chess.MakePiece(chess.Black, kind)][s.Relative(chess.Black)] = pack(-middle, -end, phase)
		}
	}
	return table
}()

func placeValue(kind chess.Kind, file, rank int32) phased {
	inward, upward := min(file, 7-file), min(rank, 7-rank) // from the edge, 0 to 3
	centre := inward + upward
	switch kind {
	case chess.Pawn:
		return pack(
			80+[8]int32{0, 0, 2, 4, 10, 30, 80}[rank]+[4]int32{-4, 0, 2, 7}[inward]*min(rank-1, 3),
			105+[8]int32{0, 0, 0, 6, 20, 60, 120}[rank], 0)
	case chess.Knight:
		return pack(295+11*centre+4*min(rank, 5), 295+10*centre, 1)
	case chess.Bishop:
		return pack(335+5*centre+12*min(rank, 1), 325+5*centre, 1)
	case chess.Rook:
		return pack(470+5*inward+[8]int32{0, -8, -8, -6, 0, 8, 24, 14}[rank], 570+2*rank, 2)
	case chess.Queen:
		return pack(1000+2*centre, 1020+8*centre+3*rank, 4)
	}
	return pack([4]int32{25, 40, 10, -5}[inward]-22*min(rank, 4), 13*centre+3*rank-50, 0)
}

// evaluator is a tapered piece-square evaluation, kept up move by move.
type evaluator struct {
	sums  [game.MaxPly + 2]phased
	top   int
	known bool // of the root's sum
}

func (e *evaluator) Reset() { e.top, e.known = 0, false }

func (e *evaluator) Push(pos *chess.Position, m chess.Move) {
	piece, to := pos.At(m.From()), m.To()
	sum := e.sums[e.top]
	if m.IsPromotion() || m.IsCastle() || m.IsEnPassant() {
		c := pos.Change(m)
		sum += worth(c.Added[0]) + worth(c.Added[1]) - worth(c.Removed[0]) - worth(c.Removed[1])
	} else {
		sum += pieceSquare[piece&15][to] - pieceSquare[piece&15][m.From()] - pieceSquare[pos.At(to)&15][to]
	}
	e.top++
	e.sums[e.top] = sum
}

func (e *evaluator) Pop() { e.top-- }

func worth(man chess.Placement) phased { return pieceSquare[man.Piece&15][man.Square&63] }

func (e *evaluator) Evaluate(pos *chess.Position) game.Score {
	sum := &e.sums[e.top]
	if !e.known {
		*sum, e.known = 0, true
		for s := range chess.NoSquare {
			*sum += pieceSquare[pos.At(s)][s]
		}
	}
	middle, end, phase := sum.unpack()
	phase = min(phase, fullPhase)
	value := game.Score((middle*phase + end*(fullPhase-phase)) / fullPhase)
	if pos.Side() == chess.Black {
		value = -value
	}
	return value + tempo
}
