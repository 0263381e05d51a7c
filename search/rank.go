package search

import "brethren/internal/chess"

// rankNoisy ranks by most valuable victim, least valuable attacker (MVV-LVA) and capture history.
func (s *searcher) rankNoisy(f *frame) {
	p := &f.picker
	p.list.Len, p.badNext, p.badLast = 0, 0, 0
	f.pos.AddNoisy(&p.list)
	for i, m := range p.list.Slice() {
		gain := f.pos.Captured(m).Value() + m.Promotion().Value()
		rank := gain*victimWeight - int(f.pos.At(m.From()).Kind())*attackerWeight + int(*s.history.noisyEntry(&f.pos, m))
		p.ranks[i] = rankMove(rank, m, i)
	}
	p.left = p.list.Len
}

// rankQuiet ranks by history. It adds a bonus for the counter move, a safe check and escaping an attack by
// a cheaper piece, and a penalty for moving into such an attack.
func (s *searcher) rankQuiet(f *frame) {
	p, h := &f.picker, &s.history
	p.list.Len, p.left = 0, 0
	f.pos.AddQuiet(&p.list, &p.fans, f.threats.All)
	if p.quiets == onlyChecks {
		for _, fan := range p.fans.Slice() {
			fan.Targets &= f.safeChecks(f.pos.At(fan.From).Kind())
			if fan.Targets != 0 {
				h.rankFan(f, fan)
			}
		}
		return
	}
	counter := h.counters[f.recent[0]%pieceTos]
	last, second, fourth := h.after(f.recent[0]), h.after(f.recent[1]), h.after(f.recent[3])
	for i, m := range p.list.Slice() {
		place := pieceToOf(&f.pos, m) % pieceTos
		rank := int(*h.quietEntry(f, m)) + int(last[place]) + int(second[place]) + int(fourth[place]>>1)
		if m == counter {
			rank += counterWeight
		}
		p.ranks[i] = rankMove(rank, m, i)
	}
	p.left = p.list.Len
	for _, fan := range p.fans.Slice() {
		if fan.Targets != 0 {
			h.rankFan(f, fan)
		}
	}
}

func (f *frame) safeChecks(kind chess.Kind) chess.Bitboard {
	return f.checkSquares[kind&7] &^ f.threats.All
}

// rankFan ranks one piece's quiet moves. It is the search's hottest loop, so all that depends only on the
// piece is computed before it.
func (h *history) rankFan(f *frame, fan chess.Fan) {
	p, piece, threats := &f.picker, f.pos.At(fan.From), f.threats.All
	own := &h.quiet[f.pos.Side()][bit(threats, fan.From)][fan.From&63]
	last, second, fourth := h.row(f.recent[0], piece), h.row(f.recent[1], piece), h.row(f.recent[3], piece)
	danger, weight := f.threats.Below(piece.Kind()), dangerWeights[piece.Kind()]
	base, start := rankMove(bit(danger, fan.From)*weight, fan.Move(0), p.left), p.left
	for b := fan.Targets; b != 0; b &= b - 1 {
		to := b.First() & 63
		rank := int(own[to][bit(threats, to)]) + int(last[to]) + int(second[to]) + int(fourth[to]>>1)
		if danger.Has(to) {
			rank -= weight
		}
		p.ranks[uint16(base)] = base + rankMove(rank, chess.Fan{}.Move(to), 0)
		base++
	}
	p.left = int(uint16(base))
	raise := func(to chess.Square, bonus int) {
		p.ranks[start+(fan.Targets&(to.Bit()-1)).Count()] += rankMove(bonus, 0, 0)
	}
	for b := fan.Targets & f.safeChecks(piece.Kind()); b != 0; b &= b - 1 {
		raise(b.First(), safeCheckWeight)
	}
	if counter := h.counters[f.recent[0]%pieceTos]; counter.From() == fan.From && fan.Targets.Has(counter.To()) {
		raise(counter.To(), counterWeight)
	}
}

// bit is 1 if the square is in the set.
func bit(set chess.Bitboard, s chess.Square) int { return int(set >> (s & 63) & 1) }
