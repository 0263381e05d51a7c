package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// phased is a value for White in the middlegame and in the ending, with the
// material that blends the two.
type phased struct{ middle, end, phase int32 }

const (
	fullPhase = 24 // with all the pieces on the board
	tempo     = 12
)

var pieceSquare = func() (table [16][64]phased) {
	for kind := chess.Pawn; kind <= chess.King; kind++ {
		for s := range chess.NoSquare {
			v := placeValue(kind, int32(s.File()), int32(s.Rank()))
			table[chess.MakePiece(chess.White, kind)][s] = v
			table[chess.MakePiece(chess.Black, kind)][s.Relative(chess.Black)] = phased{-v.middle, -v.end, v.phase}
		}
	}
	return table
}()

func placeValue(kind chess.Kind, file, rank int32) phased {
	inward, upward := min(file, 7-file), min(rank, 7-rank) // from the edge, 0 to 3
	centre := inward + upward
	switch kind {
	case chess.Pawn:
		return phased{
			80 + [8]int32{0, 0, 2, 4, 10, 30, 80}[rank] + [4]int32{-4, 0, 2, 7}[inward]*min(rank-1, 3),
			105 + [8]int32{0, 0, 0, 6, 20, 60, 120}[rank], 0,
		}
	case chess.Knight:
		return phased{295 + 11*centre + 4*min(rank, 5), 295 + 10*centre, 1}
	case chess.Bishop:
		return phased{335 + 5*centre + 12*min(rank, 1), 325 + 5*centre, 1}
	case chess.Rook:
		return phased{470 + 5*inward + [8]int32{0, -8, -8, -6, 0, 8, 24, 14}[rank], 570 + 2*rank, 2}
	case chess.Queen:
		return phased{1000 + 2*centre, 1020 + 8*centre + 3*rank, 4}
	}
	return phased{[4]int32{25, 40, 10, -5}[inward] - 22*min(rank, 4), 13*centre + 3*rank - 50, 0}
}

// evaluator is a tapered piece-square evaluation, kept up move by move.
type evaluator struct {
	sums  [game.MaxPly + 2]phased
	top   int
	known bool // of the root's sum
}

func (e *evaluator) Reset() { e.top, e.known = 0, false }

func (e *evaluator) Push(pos *chess.Position, m chess.Move) {
	sum, change := e.sums[e.top], pos.Change(m)
	for i := range 2 {
		sum.add(change.Added[i], 1)
		sum.add(change.Removed[i], -1)
	}
	e.top++
	e.sums[e.top] = sum
}

func (e *evaluator) Pop() { e.top-- }

func (p *phased) add(man chess.Placement, sign int32) {
	v := &pieceSquare[man.Piece&15][man.Square&63]
	p.middle, p.end, p.phase = p.middle+sign*v.middle, p.end+sign*v.end, p.phase+sign*v.phase
}

func (e *evaluator) Evaluate(pos *chess.Position) game.Score {
	sum := &e.sums[e.top]
	if !e.known {
		*sum, e.known = phased{}, true
		for s := range chess.NoSquare {
			sum.add(chess.Placement{Piece: pos.At(s), Square: s}, 1)
		}
	}
	phase := min(sum.phase, fullPhase)
	value := game.Score((sum.middle*phase + sum.end*(fullPhase-phase)) / fullPhase)
	if pos.Side() == chess.Black {
		value = -value
	}
	return value + tempo
}
