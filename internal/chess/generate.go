package chess

// LegalMoves returns all legal moves in a new slice.
func (p *Position) LegalMoves() []Move {
	var list MoveList
	p.Generate(&list)
	return append([]Move(nil), list.Slice()...)
}

// Generate fills the list with all legal moves, noisy ones first.
func (p *Position) Generate(list *MoveList) {
	list.Len = 0
	p.AddNoisy(list)
	var fans Fans
	p.AddQuiet(list, &fans, p.Threats().All)
	for _, fan := range fans.Slice() {
		list.addAll(Move(fan.From), fan.Targets)
	}
}

// AddNoisy appends the legal captures and promotions.
func (p *Position) AddNoisy(list *MoveList) {
	us := p.Side()
	king, theirs := p.King(us), p.ByColor(us.Other())
	if allowed := p.checkMask(king); allowed != 0 {
		pawns, step := p.pawnMoves(king, allowed), forwardStep(us)
		if (pawns.push|pawns.west|pawns.east)&lastRanks != 0 {
			for k := Queen; k >= Knight; k-- {
				list.addSteps(step, promotionTo(k), pawns.push&lastRanks)
				list.addSteps(step-1, capture|promotionTo(k), pawns.west&lastRanks)
				list.addSteps(step+1, capture|promotionTo(k), pawns.east&lastRanks)
			}
		}
		list.addSteps(step-1, capture, pawns.west&^lastRanks)
		list.addSteps(step+1, capture, pawns.east&^lastRanks)
		p.addPieceCaptures(list, king, allowed&theirs)
	}
	if p.enPassant != NoSquare {
		for b := p.enPassantTakers(p.enPassant); b != 0; b &= b - 1 {
			list.add(makeMove(b.First(), p.enPassant, enPassant))
		}
	}
	for b := KingAttacks(king) & theirs; b != 0; b &= b - 1 {
		if to := b.First(); p.AttackersTo(to, p.Occupied()^king.Bit())&theirs == 0 {
			list.add(makeMove(king, to, capture))
		}
	}
}

// AddQuiet generates the other legal moves. It appends pawn moves and castling to the list, and puts
// the rest in fans, so that the search can score them piece by piece. It takes the position's
// Threats().All, which the search has already computed.
func (p *Position) AddQuiet(list *MoveList, fans *Fans, threats Bitboard) {
	king, ours, occupied := p.King(p.side), p.ByColor(p.side), p.Occupied()
	fans.count = 0
	if allowed := p.checkMask(king) &^ occupied; allowed != 0 {
		pawns, step := p.pawnMoves(king, allowed), forwardStep(p.side)
		list.addSteps(step, 0, pawns.push&^lastRanks)
		list.addSteps(2*step, doublePush, pawns.double)
		for b := p.kinds[Knight] & ours &^ p.pinned; b != 0; b &= b - 1 {
			from := b.First()
			fans.add(from, KnightAttacks(from)&allowed)
		}
		for b := p.diagonalSliders() & ours; b != 0; b &= b - 1 {
			from := b.First()
			fans.add(from, BishopAttacks(from, occupied)&allowed&p.pinMask(king, from))
		}
		for b := p.straightSliders() & ours; b != 0; b &= b - 1 {
			from := b.First()
			fans.add(from, RookAttacks(from, occupied)&allowed&p.pinMask(king, from))
		}
	}
	fans.add(king, KingAttacks(king)&^(occupied|threats))
	if p.castling&ours != 0 {
		list.addAll(Move(king)|castle, p.castleableRooks(king, threats))
	}
}

// CountMoves is the number of legal moves, found without listing them.
func (p *Position) CountMoves() int {
	king, ours := p.King(p.side), p.ByColor(p.side)
	threats := p.Threats().All
	count := (KingAttacks(king) &^ (ours | threats)).Count()
	if p.castling != 0 {
		count += p.castleableRooks(king, threats).Count()
	}
	if p.enPassant != NoSquare {
		count += p.enPassantTakers(p.enPassant).Count()
	}
	allowed := p.checkMask(king) &^ ours
	pawns := p.pawnMoves(king, allowed)
	count += (pawns.push | pawns.double).Count() + pawns.west.Count() + pawns.east.Count()
	if (pawns.push|pawns.west|pawns.east)&lastRanks != 0 {
		count += 3 * (((pawns.push | pawns.west) & lastRanks).Count() + (pawns.east & lastRanks).Count())
	}
	for b := p.kinds[Knight] & ours &^ p.pinned; b != 0; b &= b - 1 {
		count += (KnightAttacks(b.First()) & allowed).Count()
	}
	for b := p.diagonalSliders() & ours; b != 0; b &= b - 1 {
		from := b.First()
		count += (BishopAttacks(from, p.Occupied()) & allowed & p.pinMask(king, from)).Count()
	}
	for b := p.straightSliders() & ours; b != 0; b &= b - 1 {
		from := b.First()
		count += (RookAttacks(from, p.Occupied()) & allowed & p.pinMask(king, from)).Count()
	}
	return count
}

// Mated reports whether the side to move is checkmated.
func (p *Position) Mated() bool { return p.InCheck() && !p.HasMoves() }

// HasMoves reports whether the side to move is neither mated nor stalemated.
func (p *Position) HasMoves() bool { return p.CountMoves() != 0 }

// forwardStep is what a pawn's step adds to its square, modulo 256.
func forwardStep(c Color) Square { return 8 - 16*Square(c) }

// checkMask is the squares that a piece other than the king may move to, given the checks.
func (p *Position) checkMask(king Square) Bitboard {
	if p.checkers == 0 {
		return everywhere
	}
	if p.checkers.Several() {
		return 0
	}
	return p.checkers | Between(king, p.checkers.First())
}

// pinMask is the squares that the piece on a square may move to, given the pins.
func (p *Position) pinMask(king, from Square) Bitboard {
	if p.pinned.Has(from) {
		return beyond[king&63][from&63]
	}
	return everywhere
}

// pawnTargets holds the squares that pawns reach by each kind of step.
type pawnTargets struct{ push, double, west, east Bitboard }

// pawnMoves finds the legal pawn moves to the allowed squares, except en passant.
func (p *Position) pawnMoves(king Square, allowed Bitboard) pawnTargets {
	us := p.Side()
	pawns, empty, victims := p.Pieces(us, Pawn), ^p.Occupied(), p.ByColor(us.Other())&allowed
	free := (pawns &^ p.pinned).Forward(us)
	push, west, east := free, free, free
	if pinned := pawns & p.pinned; pinned != 0 {
		l := &linesOf[king&63]
		westward, eastward := l.antidiagonal, l.diagonal
		if us == Black {
			westward, eastward = eastward, westward
		}
		push |= (pinned & l.file).Forward(us)
		west |= (pinned & westward).Forward(us)
		east |= (pinned & eastward).Forward(us)
	}
	push &= empty
	return pawnTargets{
		push:   push & allowed,
		double: (push & relativeRank(us, 2)).Forward(us) & empty & allowed,
		west:   west &^ FileA >> 1 & victims,
		east:   east &^ FileH << 1 & victims,
	}
}

func (p *Position) addPieceCaptures(list *MoveList, king Square, victims Bitboard) {
	ours := p.ByColor(p.side)
	for b := p.kinds[Knight] & ours &^ p.pinned; b != 0; b &= b - 1 {
		from := b.First()
		list.addAll(Move(from)|capture, KnightAttacks(from)&victims)
	}
	for b := p.diagonalSliders() & ours; b != 0; b &= b - 1 {
		from := b.First()
		if targets := BishopAttacks(from, p.Occupied()) & victims; targets != 0 {
			list.addAll(Move(from)|capture, targets&p.pinMask(king, from))
		}
	}
	for b := p.straightSliders() & ours; b != 0; b &= b - 1 {
		from := b.First()
		if targets := RookAttacks(from, p.Occupied()) & victims; targets != 0 {
			list.addAll(Move(from)|capture, targets&p.pinMask(king, from))
		}
	}
}

// enPassantTakers is the pawns that can legally take en passant on a square.
// Two pieces leave their squares, so it looks at the board as it would be.
func (p *Position) enPassantTakers(to Square) (takers Bitboard) {
	us, victim := p.Side(), (to ^ 8).Bit()
	for b := PawnAttacks(us.Other(), to) & p.Pieces(us, Pawn); b != 0; b &= b - 1 {
		occupied := p.Occupied() ^ b&-b ^ victim | to.Bit()
		if p.AttackersTo(p.King(us), occupied)&p.ByColor(us.Other())&^victim == 0 {
			takers |= b & -b
		}
	}
	return takers
}

// castleableRooks is the rooks with which the king can castle now.
func (p *Position) castleableRooks(king Square, threats Bitboard) (ready Bitboard) {
	for b := p.castling & p.ByColor(p.side); b != 0; b &= b - 1 {
		rook := b.First()
		kingTo, rookTo := makeMove(king, rook, castle).castled()
		walk := Between(king, kingTo) | kingTo.Bit() | king.Bit()
		others := p.Occupied() ^ king.Bit() ^ rook.Bit()
		// In Chess960 the rook may be what shields the king's new square.
		if (walk|Between(rook, rookTo)|rookTo.Bit())&others == 0 && walk&threats == 0 && !p.pinned.Has(rook) {
			ready |= rook.Bit()
		}
	}
	return ready
}
