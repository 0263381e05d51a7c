package search

import (
	"brethren/internal/game"
	"brethren/internal/shogi/board"
	"brethren/internal/shogi/variant"
)

// evaluator holds a variant's evaluation tables: material, advancement and the
// safety of royal pieces.
type evaluator struct {
	pieces []pieceTerms // by variant.Piece
}

// pieceTerms is what a piece is worth to its owner.
type pieceTerms struct {
	value    int32
	promoted variant.Piece // what it is after a capture
	royal    bool
	emperor  bool
	rank     [32]int16
	file     [32]int16
}

// evalState is the incrementally updated part of the evaluation.
type evalState struct {
	worth    [2]int32 // material and advancement
	pressure [2]int32 // of a side's pieces on the enemy's king
	// king is the square of a side's only royal piece. It is NoSquare if there are several, or if that
	// piece is an Emperor, which needs no shelter.
	king       [2]board.Square
	pieceCount [2]int16
}

func newEvaluator(v *variant.Variant) evaluator {
	e := evaluator{make([]pieceTerms, 2*len(v.Kinds))}
	for i := 2; i < len(e.pieces); i++ {
		piece := variant.Piece(i)
		kind, terms := v.Kind(piece), &e.pieces[i]
		*terms = pieceTerms{value: int32(kind.Value), promoted: v.AfterCapture(piece), royal: kind.Royal, emperor: kind.Anywhere}
		for rank := range v.Ranks {
			advance := rank
			if piece.Side() == variant.Black {
				advance = v.Ranks - 1 - rank
			}
			// Little is left to attack from the last ranks.
			terms.rank[rank] = int16(advanceRate(kind) * min(advance, v.Ranks-3))
		}
		for file := range v.Files {
			if !kind.Royal && kind.ChangesFile() {
				terms.file[file] = int16(centreFile * min(file, v.Files-1-file))
			}
		}
	}
	return e
}

func advanceRate(kind *variant.Kind) int {
	switch {
	case kind.Anywhere:
		return 0
	case kind.Royal:
		return royalAdvance
	case kind.SlidesForward():
		return sliderAdvance
	}
	return stepperAdvance
}

// worth is a piece's material and advancement on a square.
func (t *pieceTerms) worth(s board.Square) int32 {
	return t.value + int32(t.rank[s.Rank()&31]+t.file[s.File()&31])
}

// pressure is the king tropism bonus of a piece on s.
func pressure(s, king board.Square) int32 {
	if king == board.NoSquare {
		return 0
	}
	return nearRoyal[board.Distance(s, king)&31]
}

// count computes an evalState from scratch.
func (e *evaluator) count(b *board.Board) evalState {
	var t evalState
	for side := range variant.Side(2) {
		for s := range b.Pieces(side) {
			t.worth[side] += e.pieces[b.Piece(s)].worth(s)
			t.pieceCount[side]++
		}
	}
	e.updateKings(&t, b)
	return t
}

// updateKings recomputes the pressure on each king whose square has changed.
func (e *evaluator) updateKings(t *evalState, b *board.Board) {
	for side := range variant.Side(2) {
		king := b.Royal(side)
		if e.pieces[b.Piece(king)].emperor {
			king = board.NoSquare
		}
		if king == t.king[side] {
			continue
		}
		var sum int32
		for s := range b.Pieces(side.Other()) {
			sum += pressure(s, king)
		}
		t.king[side], t.pressure[side.Other()] = king, sum
	}
}

// update applies a move that is about to be made. It reports whether a royal piece is involved, in
// which case updateKings must be called after the move.
func (e *evaluator) update(t *evalState, b *board.Board, m game.Move) (royal bool) {
	from, to := board.From(m), board.To(m)
	us, them := b.ToMove()&1, b.ToMove().Other()&1
	mover := &e.pieces[b.Piece(from)]
	arriver := mover
	for _, s := range [...]board.Square{board.Via(m), to} {
		if piece := b.Piece(s); piece != 0 && s != from {
			victim := &e.pieces[piece]
			t.worth[them] -= victim.worth(s)
			t.pressure[them] -= pressure(s, t.king[us])
			t.pieceCount[them]--
			arriver, royal = &e.pieces[mover.promoted], royal || victim.royal
		}
	}
	t.worth[us] += arriver.worth(to) - mover.worth(from)
	t.pressure[us] += pressure(to, t.king[them]) - pressure(from, t.king[them])
	return royal || mover.royal || arriver.royal
}

// evaluate scores a position for the side to move.
func evaluate(t *evalState, b *board.Board) game.Score {
	lead := t.worth[0] + t.pressure[0] + shelter(b, t.king[0]) - t.worth[1] - t.pressure[1] - shelter(b, t.king[1])
	if b.ToMove() == variant.Black {
		lead = -lead
	}
	lead += tempo
	if near := min(max(lead, -fullLead), fullLead); near != lead {
		return min(max(game.Score(near+(lead-near)/leadDivisor), -game.MaxEval), game.MaxEval)
	}
	return game.Score(lead)
}

func shelter(b *board.Board, king board.Square) int32 {
	if king == board.NoSquare {
		return 0
	}
	shields, attacked, open := b.Surroundings(king)
	return int32(shields*shieldBonus - attacked*attackedShield - open*openSquare)
}
