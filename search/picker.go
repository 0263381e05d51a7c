package search

import "brethren/internal/chess"

// stage is how far a picker has got. Moves are made only when their turn comes,
// as most nodes cut off before the quiet ones.
type stage uint8

const (
	tableStage stage = iota
	makeNoisyStage
	goodNoisyStage
	makeQuietStage
	quietStage
	badNoisyStage
)

// indexBits is the low part of a rank, which holds its move's index in the list.
const indexBits = 9

// picker hands out a node's legal moves, likeliest first: the table's, captures
// that do not lose, the killer, quiet moves by history, and losing captures.
type picker struct {
	stage      stage
	noisyOnly  bool // and then losing captures come in their turn
	skipQuiets bool
	first      chess.Move // the table's move, or the excluded one
	killer     chess.Move // once it has been handed out

	ranked           int // the length of ranks
	badNext, badLast int
	ranks            [chess.MaxMoves]int32
	list             chess.MoveList
	bad              [chess.MaxMoves]chess.Move
}

// startAll starts on all moves of a surveyed frame, but for the excluded one.
func (p *picker) startAll(tableMove, excluded chess.Move) {
	p.stage, p.first, p.noisyOnly, p.skipQuiets = tableStage, tableMove, false, false
	if tableMove == chess.NoMove {
		p.stage, p.first = makeNoisyStage, excluded
	}
}

// startNoisy starts on captures and queen promotions, and on the table's move if
// it is one of them or anyFirst is set.
func (p *picker) startNoisy(tableMove chess.Move, anyFirst bool) {
	p.stage, p.first, p.noisyOnly = tableStage, tableMove, true
	if tableMove == chess.NoMove || !anyFirst && !tableMove.IsNoisy() {
		p.stage = makeNoisyStage
	}
}

// pick returns the frame's next move, or NoMove.
func (s *searcher) pick(f *frame) chess.Move {
	p := &f.picker
	switch p.stage {
	case tableStage:
		p.stage++
		return p.first
	case makeNoisyStage:
		s.rankNoisy(f)
		p.stage++
		fallthrough
	case goodNoisyStage:
		if m := s.pickGoodNoisy(f); m != chess.NoMove || p.noisyOnly {
			return m
		}
		p.stage, p.killer = makeQuietStage, chess.NoMove
		if m := f.killer; m != chess.NoMove && m != p.first && !p.skipQuiets && f.pos.IsLegal(m) {
			p.killer = m
			return m
		}
		fallthrough
	case makeQuietStage:
		if !p.skipQuiets {
			s.rankQuiet(f)
		}
		p.stage++
		fallthrough
	case quietStage:
		for p.ranked > 0 && !p.skipQuiets {
			if m := p.takeBest(); m != p.first && m != p.killer {
				return m
			}
		}
		p.stage++
	}
	if p.badNext == p.badLast {
		return chess.NoMove
	}
	p.badNext++
	return p.bad[p.badNext-1]
}

// pickGoodNoisy sets aside under-promotions and captures that lose more than
// their history excuses.
func (s *searcher) pickGoodNoisy(f *frame) chess.Move {
	p := &f.picker
	for p.ranked > 0 {
		switch m := p.takeBest(); {
		case m == p.first:
		case (!m.IsPromotion() || m.Promotion() == chess.Queen) &&
			(p.noisyOnly || f.pos.ExchangeAtLeast(m, -goodExchangeSlack-int(*s.history.noisyEntry(&f.pos, m))/noisyHistoryPerCentipawn)):
			return m
		default:
			p.bad[p.badLast] = m
			p.badLast++
		}
	}
	return chess.NoMove
}

// takeBest removes the move of highest rank. Ranks carry their index, so the
// scan is a plain maximum, with no branch to mispredict.
func (p *picker) takeBest() chess.Move {
	ranks := p.ranks[:p.ranked]
	last := len(ranks) - 1
	best := ranks[last]
	for _, rank := range ranks[:last] {
		best = max(best, rank)
	}
	index := best & (1<<indexBits - 1)
	m := p.list.Moves[index]
	ranks[index], p.list.Moves[index] = ranks[last]-int32(last)+index, p.list.Moves[last]
	p.ranked = last
	return m
}

// rankNoisy ranks by the victim's worth and by capture history.
func (s *searcher) rankNoisy(f *frame) {
	p := &f.picker
	p.list.Len, p.badNext, p.badLast = 0, 0, 0
	f.pos.AddNoisy(&p.list)
	for i, m := range p.list.Slice() {
		gain := f.pos.Captured(m).Value() + m.Promotion().Value()
		rank := gain*victimWeight - int(f.pos.At(m.From()).Kind())*attackerWeight + int(*s.history.noisyEntry(&f.pos, m))
		p.ranks[i] = int32(rank<<indexBits + i)
	}
	p.ranked = p.list.Len
}

// rankQuiet ranks by history, with more for the counter-move, for safe checks
// and for leaving a lesser man's attack, and less for entering one.
func (s *searcher) rankQuiet(f *frame) {
	p, t := &f.picker, &f.threats
	p.list.Len = 0
	f.pos.AddQuiet(&p.list, t.All)
	danger := [8]chess.Bitboard{chess.Knight: t.ByPawn, chess.Bishop: t.ByPawn, chess.Rook: t.ByMinor, chess.Queen: t.ByRook}
	h := &s.history
	counter := h.counters[f.recent[0]%pieceTos]
	butterfly := &h.quiet[f.pos.Side()]
	last, second, fourth := h.after(f.recent[0]), h.after(f.recent[1]), h.after(f.recent[3])
	for i, m := range p.list.Slice() {
		from, to := m.From(), m.To()
		kind, place := f.pos.At(from).Kind(), pieceToOf(&f.pos, m)%pieceTos
		rank := int(butterfly[butterflyIndex(m, t.All)]) + int(last[place]) + int(second[place]) + int(fourth[place])/2 +
			(bit(danger[kind], from)-bit(danger[kind], to))*dangerWeights[kind] +
			bit(f.checkSquares[kind]&^t.All, to)*safeCheckWeight
		if m == counter {
			rank += counterWeight
		}
		p.ranks[i] = int32(rank<<indexBits + i)
	}
	p.ranked = p.list.Len
}

// bit is 1 if the square is in the set.
func bit(set chess.Bitboard, s chess.Square) int { return int(set >> (s & 63) & 1) }
