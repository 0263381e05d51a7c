package chess

// exchangeValues are the textbook values, in centipawns, by Kind.
var exchangeValues = [8]int{Pawn: 100, Knight: 300, Bishop: 300, Rook: 500, Queen: 900}

// Value is the kind's worth in an exchange, in centipawns. A king's is zero.
func (k Kind) Value() int { return exchangeValues[k&7] }

// ExchangeAtLeast reports whether a legal move wins at least the threshold, in
// centipawns, if both sides go on taking on its square with their least man for
// as long as that pays (static exchange evaluation). Pins are ignored.
func (p *Position) ExchangeAtLeast(m Move, threshold int) bool {
	if m.IsCastle() {
		return threshold <= 0
	}
	from, to := m.From(), m.To()
	// surplus is what the side that took last has above its need.
	surplus, atStake := p.Captured(m).Value()-threshold, p.board[from].Kind().Value()
	if m.IsPromotion() {
		atStake = m.Promotion().Value()
		surplus += atStake - Pawn.Value()
	}
	crowning := 0 // what a pawn gains by taking here, beside its victim
	if lastRanks.Has(to) {
		crowning = Queen.Value() - Pawn.Value()
	}
	if surplus < 0 || surplus >= atStake+crowning {
		return surplus >= 0
	}
	occupied := p.Occupied() ^ from.Bit()
	if m.IsEnPassant() {
		occupied ^= (to ^ 8).Bit()
	}
	attackers, side := p.AttackersTo(to, occupied)&occupied, p.Side().Other()
	for ; attackers&p.ByColor(side) != 0; side = side.Other() {
		own, kind := attackers&p.ByColor(side), Pawn
		for own&p.ByKind(kind) == 0 {
			kind++
		}
		surplus, atStake = atStake-surplus-1, kind.Value()
		if kind == Pawn {
			surplus, atStake = surplus+crowning, atStake+crowning
		}
		if surplus < 0 || kind == King && attackers != own {
			break
		}
		if surplus >= atStake+crowning {
			return side == p.side
		}
		own &= p.ByKind(kind)
		occupied ^= own & -own
		attackers |= BishopAttacks(to, occupied)&p.diagonalSliders() | RookAttacks(to, occupied)&p.straightSliders()
		attackers &= occupied
	}
	return side != p.side
}
