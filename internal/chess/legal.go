package chess

import "brethren/internal/game"

// Check validates an untrusted move, such as one from the hash table or the network. It returns NoMove
// unless the move is legal.
func (p *Position) Check(move game.Move) Move {
	if m := Move(move); game.Move(m) == move && p.IsLegal(m) {
		return m
	}
	return NoMove
}

// IsLegal reports whether Generate would list the move, whatever its bits.
func (p *Position) IsLegal(m Move) bool {
	from, to, us := m.From(), m.To(), p.Side()
	if !p.ByColor(us).Has(from) {
		return false
	}
	piece, king := p.board[from], p.King(us)
	switch {
	case m.IsCastle():
		return from == king && p.castling.Has(to) && p.castleableRooks(king, p.Threats().All).Has(to)
	case m.IsEnPassant():
		return to == p.enPassant && p.enPassantTakers(to).Has(from)
	case p.ByColor(us).Has(to) || m.IsCapture() != p.Occupied().Has(to):
		return false
	case piece.Kind() == Pawn:
		if !p.pawnReaches(m) {
			return false
		}
	case m&flagMask&^capture != 0 || !Attacks(piece, from, p.Occupied()).Has(to):
		return false
	case from == king:
		return p.AttackersTo(to, p.Occupied()^from.Bit())&p.ByColor(us.Other()) == 0
	}
	return (p.checkMask(king) & p.pinMask(king, from)).Has(to)
}

// pawnReaches checks a pawn's step and flags, given that the capture flag is right.
func (p *Position) pawnReaches(m Move) bool {
	from, to, step := m.From(), m.To(), forwardStep(p.side)
	switch {
	case m.IsPromotion() != lastRanks.Has(to):
		return false
	case m&flagMask == doublePush:
		return relativeRank(p.side, 1).Has(from) && to == from+2*step && !p.Occupied().Has(from+step)
	case !m.IsPromotion() && m&flagMask&^capture != 0:
		return false
	case m.IsCapture():
		return PawnAttacks(p.side, from).Has(to)
	}
	return to == from+step
}

// CheckSquares gives, for each kind, the squares from which a piece of the side
// to move would check the enemy king.
func (p *Position) CheckSquares(squares *[8]Bitboard) {
	them := p.Side().Other()
	king := p.King(them)
	squares[Pawn], squares[Knight] = PawnAttacks(them, king), KnightAttacks(king)
	squares[Bishop], squares[Rook] = BishopAttacks(king, p.Occupied()), RookAttacks(king, p.Occupied())
	squares[Queen] = squares[Bishop] | squares[Rook]
}

// Reaches reports whether one reversible move leads to the other position: a quiet move, not by a
// pawn, that loses no castling rights.
func (p *Position) Reaches(other *Position) bool {
	ours, changed := p.ByColor(p.side), p.Occupied()^other.Occupied()
	if changed.Count() != 2 || (changed&ours).Count() != 1 {
		return false
	}
	from, to := (changed & ours).First(), (changed &^ ours).First()
	piece := p.At(from)
	return p.KeyAfter(makeMove(from, to, 0)) == other.key && piece.Kind() != Pawn &&
		Attacks(piece, from, p.Occupied()).Has(to)
}
