package chess

// Position is a legal position, without its history. It is a plain value:
// copy it to keep it, and compare it with ==.
type Position struct {
	kinds    [8]Bitboard // by Kind; NoKind's place holds every piece
	colors   [2]Bitboard
	checkers Bitboard
	pinned   Bitboard // of the side to move
	castling Bitboard // the rooks that may still castle
	key      uint64
	partKeys [4]uint64 // by partOf; the fourth spares a bounds check
	material Material
	board    [64]Piece

	halfMoves  int32
	moveNumber int32
	side       Color
	enPassant  Square // NoSquare unless the capture is legal
	chess960   bool
}

// maxPieces is the most pieces that a side may have.
const maxPieces = 16

// FromPlacements builds a position with no castling or en passant and a clock
// of zero. It reports false unless the position is legal. It does not allocate.
func FromPlacements(side Color, placements []Placement) (Position, bool) {
	p := Position{side: side, enPassant: NoSquare, moveNumber: 1}
	for _, placement := range placements {
		if placement.Square >= NoSquare || p.Occupied().Has(placement.Square) {
			return Position{}, false
		}
		p.put(placement.Piece, placement.Square)
	}
	legal := p.finishSetup() == nil
	return p, legal
}

// Side is the side to move.
func (p *Position) Side() Color { return p.side & 1 }

// At is the piece on a square.
func (p *Position) At(s Square) Piece { return p.board[s&63] }

// Occupied is the squares of all pieces.
func (p *Position) Occupied() Bitboard { return p.kinds[NoKind] }

// ByColor is the squares of a side's pieces.
func (p *Position) ByColor(c Color) Bitboard { return p.colors[c&1] }

// ByKind is the squares of both sides' pieces of a kind.
func (p *Position) ByKind(k Kind) Bitboard { return p.kinds[k&7] }

// Pieces is the squares of one side's pieces of a kind.
func (p *Position) Pieces(c Color, k Kind) Bitboard { return p.kinds[k&7] & p.colors[c&1] }

// King is the square of a side's king.
func (p *Position) King(c Color) Square { return (p.kinds[King] & p.colors[c&1]).First() & 63 }

// InCheck reports whether the side to move is in check.
func (p *Position) InCheck() bool { return p.checkers != 0 }

// CastlingRooks is the rooks that still have the right to castle.
func (p *Position) CastlingRooks() Bitboard { return p.castling }

// EnPassant is the square on which a pawn can legally take en passant, or NoSquare.
func (p *Position) EnPassant() Square { return p.enPassant }

// HalfMoves is the fifty-move clock: plies since a capture or a pawn's move.
func (p *Position) HalfMoves() int { return int(p.halfMoves) }

// SetHalfMoves sets the fifty-move clock.
func (p *Position) SetHalfMoves(plies int) { p.halfMoves = int32(plies) }

// MoveNumber is the number of the move being played, from 1.
func (p *Position) MoveNumber() int { return int(p.moveNumber) }

// Chess960 reports whether castling is written as the king taking its rook.
func (p *Position) Chess960() bool { return p.chess960 }

// Material is the material signature.
func (p *Position) Material() Material { return p.material }

// NonPawns is a side's pieces, without its pawns and king.
func (p *Position) NonPawns(c Color) Bitboard {
	return p.colors[c&1] &^ (p.kinds[Pawn] | p.kinds[King])
}

// Captured is the kind that a move takes, or NoKind.
func (p *Position) Captured(m Move) Kind {
	if !m.IsCapture() {
		return NoKind
	}
	return max(Pawn, p.board[m.To()].Kind()) // en passant reaches an empty square
}

func (p *Position) diagonalSliders() Bitboard { return p.kinds[Bishop] | p.kinds[Queen] }
func (p *Position) straightSliders() Bitboard { return p.kinds[Rook] | p.kinds[Queen] }

// AttackersTo is the pieces of both sides that attack a square, with the given occupancy.
func (p *Position) AttackersTo(s Square, occupied Bitboard) Bitboard {
	return (PawnAttacks(White, s)&p.colors[Black]|PawnAttacks(Black, s)&p.colors[White])&p.kinds[Pawn] |
		KnightAttacks(s)&p.kinds[Knight] | KingAttacks(s)&p.kinds[King] |
		BishopAttacks(s, occupied)&p.diagonalSliders() | RookAttacks(s, occupied)&p.straightSliders()
}

// Threats holds the squares that the opponent attacks, by the attacker's value. Each set includes
// those before it. Sliders attack through the king of the side to move.
type Threats struct{ ByPawn, ByMinor, ByRook, All Bitboard }

// Below is the squares attacked by pieces worth less than the given kind. It is empty for a pawn or a
// king.
func (t *Threats) Below(k Kind) Bitboard {
	switch k {
	case Knight, Bishop:
		return t.ByPawn
	case Rook:
		return t.ByMinor
	case Queen:
		return t.ByRook
	}
	return 0
}

// Threats finds what the side not to move attacks.
func (p *Position) Threats() Threats { return p.ThreatsTo(p.Side()) }

// ThreatsTo finds what a side's opponent attacks.
func (p *Position) ThreatsTo(side Color) (t Threats) {
	them := side.Other()
	theirs := p.ByColor(them)
	occupied := p.Occupied() &^ (p.kinds[King] &^ theirs)
	attacked := (p.kinds[Pawn] & theirs).PawnAttacks(them)
	t.ByPawn = attacked
	for b := p.kinds[Knight] & theirs; b != 0; b &= b - 1 {
		attacked |= KnightAttacks(b.First())
	}
	for b := p.kinds[Bishop] & theirs; b != 0; b &= b - 1 {
		attacked |= BishopAttacks(b.First(), occupied)
	}
	t.ByMinor = attacked
	for b := p.kinds[Rook] & theirs; b != 0; b &= b - 1 {
		attacked |= RookAttacks(b.First(), occupied)
	}
	t.ByRook = attacked
	for b := p.kinds[Queen] & theirs; b != 0; b &= b - 1 {
		s := b.First()
		attacked |= BishopAttacks(s, occupied) | RookAttacks(s, occupied)
	}
	t.All = attacked | KingAttacks(p.King(them))
	return t
}

// findChecks sets the checkers and pins of the side to move.
func (p *Position) findChecks() {
	us := p.Side()
	king, theirs := p.King(us), p.ByColor(us.Other())
	checkers := (PawnAttacks(us, king)&p.kinds[Pawn] | KnightAttacks(king)&p.kinds[Knight]) & theirs
	var pinned Bitboard
	l := &linesOf[king]
	for b := (l.bishop&p.diagonalSliders() | l.rook&p.straightSliders()) & theirs; b != 0; b &= b - 1 {
		shield := Between(king, b.First()) & p.Occupied()
		if shield == 0 {
			checkers |= b & -b
		} else if !shield.Several() {
			pinned |= shield
		}
	}
	p.checkers, p.pinned = checkers, pinned&^theirs
}
