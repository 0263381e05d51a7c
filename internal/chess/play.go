package chess

// Play returns the position after a legal move.
func (p *Position) Play(m Move) (next Position) {
	p.Make(m, &next)
	return next
}

// Make writes the position after a legal move to next, which may be p.
func (p *Position) Make(m Move, next *Position) {
	*next = *p
	p = next
	from, to := m.From(), m.To()
	us, piece := p.Side(), p.board[from]
	p.passTurn()
	switch {
	case m.IsCastle():
		king, rook := m.castled()
		p.remove(piece, from)
		p.remove(MakePiece(us, Rook), to)
		p.put(piece, king)
		p.put(MakePiece(us, Rook), rook)
	case m.IsEnPassant():
		p.remove(MakePiece(us.Other(), Pawn), to^8)
		p.shift(piece, from, to)
	default:
		if m.IsCapture() {
			p.remove(p.board[to], to)
			p.halfMoves = 0
		}
		if m.IsPromotion() {
			p.remove(piece, from)
			p.put(MakePiece(us, m.Promotion()), to)
		} else {
			p.shift(piece, from, to)
		}
	}
	if piece.Kind() == Pawn {
		p.halfMoves = 0
	}
	if p.castling != 0 {
		lost := from.Bit() | to.Bit()
		if piece.Kind() == King {
			lost |= relativeRank(us, 0)
		}
		p.toggleCastling(lost & p.castling)
	}
	if m&flagMask == doublePush && PawnAttacks(us, to^8)&p.Pieces(us.Other(), Pawn) != 0 {
		p.setEnPassant(to ^ 8)
	}
	p.findChecks()
}

// MakeNull writes the position after a pass to next, which may be p. The side
// to move must not be in check.
func (p *Position) MakeNull(next *Position) {
	*next = *p
	next.passTurn()
	next.findChecks()
}

func (p *Position) passTurn() {
	if p.enPassant != NoSquare {
		p.key ^= enPassantKeys[p.enPassant&7]
		p.enPassant = NoSquare
	}
	p.halfMoves++
	p.moveNumber += int32(p.side)
	p.side ^= 1
	p.key ^= sideKey
}

// toggle adds or removes a piece on the given squares. key is the XOR of its Zobrist keys there.
func (p *Position) toggle(piece Piece, squares Bitboard, key uint64) {
	p.kinds[NoKind] ^= squares
	p.kinds[piece&7] ^= squares
	p.colors[piece>>3&1] ^= squares
	p.key ^= key
	p.partKeys[partOf[piece&15]&3] ^= key
}

func (p *Position) put(piece Piece, s Square) {
	p.toggle(piece, s.Bit(), pieceKeys[piece&15][s&63])
	p.board[s&63] = piece
	p.material += MaterialOf(piece)
}

func (p *Position) remove(piece Piece, s Square) {
	p.toggle(piece, s.Bit(), pieceKeys[piece&15][s&63])
	p.board[s&63] = NoPiece
	p.material -= MaterialOf(piece)
}

func (p *Position) shift(piece Piece, from, to Square) {
	p.toggle(piece, from.Bit()|to.Bit(), pieceKeys[piece&15][from&63]^pieceKeys[piece&15][to&63])
	p.board[from&63], p.board[to&63] = NoPiece, piece
}

func (p *Position) toggleCastling(rooks Bitboard) {
	p.castling ^= rooks
	for ; rooks != 0; rooks &= rooks - 1 {
		p.key ^= castlingKeys[rooks.First()&63]
	}
}

// setEnPassant records the square behind a pawn that has just made a double step, if the side to move
// can legally capture there.
func (p *Position) setEnPassant(s Square) {
	if p.enPassantTakers(s) != 0 {
		p.enPassant = s
		p.key ^= enPassantKeys[s&7]
	}
}

// Change is what a move does to the board, for incremental evaluation. The moving piece comes first in
// both lists, and an unused entry holds NoPiece. A capture removes two pieces; castling removes two
// and adds two.
type Change struct{ Removed, Added [2]Placement }

// Change sets c to what a legal move would do to the board. Filling it in place is faster than returning it.
func (p *Position) Change(m Move, c *Change) {
	from, to := m.From(), m.To()
	piece := p.board[from]
	c.Removed[0], c.Added[0] = Placement{piece, from}, Placement{piece, to}
	c.Removed[1], c.Added[1] = Placement{}, Placement{}
	switch {
	case m.IsCastle():
		c.Removed[1], c.Added[1].Piece = Placement{p.board[to], to}, p.board[to]
		c.Added[0].Square, c.Added[1].Square = m.castled()
	case m.IsEnPassant():
		c.Removed[1] = Placement{p.board[to^8], to ^ 8}
	case m.IsCapture():
		c.Removed[1] = Placement{p.board[to], to}
	}
	if m.IsPromotion() {
		c.Added[0].Piece = MakePiece(p.side, m.Promotion())
	}
}
