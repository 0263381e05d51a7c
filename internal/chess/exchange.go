package chess

// exchangeValues are the textbook values, in centipawns, by Kind.
var exchangeValues = [8]int{Pawn: 100, Knight: 300, Bishop: 300, Rook: 500, Queen: 900}

// Value is the kind's worth in an exchange, in centipawns. A king's is zero.
func (k Kind) Value() int { return exchangeValues[k&7] }

// ExchangeAtLeast is the static exchange evaluation (SEE). It reports whether a legal move wins at
// least threshold centipawns, if both sides keep recapturing with their least valuable attacker for as
// long as that pays. Pins are ignored.
func (p *Position) ExchangeAtLeast(m Move, threshold int) bool {
	if m.IsCastle() {
		return threshold <= 0
	}
	from, to := m.From(), m.To()
	// surplus is how far the side that captured last is above the balance that it needs.
	surplus, atStake := p.Captured(m).Value()-threshold, p.board[from].Kind().Value()
	if m.IsPromotion() {
		atStake = m.Promotion().Value()
		surplus += atStake - Pawn.Value()
	}
	promotionGain := 0 // what a pawn gains by promoting here
	if lastRanks.Has(to) {
		promotionGain = Queen.Value() - Pawn.Value()
	}
	if surplus < 0 || surplus >= atStake+promotionGain {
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
			surplus, atStake = surplus+promotionGain, atStake+promotionGain
		}
		if surplus < 0 || kind == King && attackers != own {
			break
		}
		if surplus >= atStake+promotionGain {
			return side == p.side
		}
		own &= p.ByKind(kind)
		occupied ^= own & -own
		attackers |= BishopAttacks(to, occupied)&p.diagonalSliders() | RookAttacks(to, occupied)&p.straightSliders()
		attackers &= occupied
	}
	return side != p.side
}
