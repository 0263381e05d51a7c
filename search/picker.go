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

// ranked is a move with its rank above it and its index in the list below, so
// that the best of a list is a plain maximum.
type ranked int64

func rankMove(rank int, m chess.Move, index int) ranked {
	return ranked(rank)<<32 | ranked(m)<<16 | ranked(index)
}

// quiets says which quiet moves a picker still hands out.
type quiets uint8

const (
	allQuiets  quiets = iota
	onlyChecks        // by pieces, on squares that nothing attacks
	noQuiets
)

// picker hands out a node's legal moves, likeliest first: the table's, captures
// that do not lose, the killer, quiet moves by history, and losing captures.
type picker struct {
	stage     stage
	noisyOnly bool // and then losing captures come in their turn
	quiets    quiets
	first     chess.Move // the table's move, or the excluded one
	killer    chess.Move // once it has been handed out

	left             int // the length of ranks
	badNext, badLast int
	list             chess.MoveList
	fans             chess.Fans
	ranks            [chess.MaxMoves]ranked
	bad              [chess.MaxMoves]chess.Move
}

// startAll starts on all moves of a surveyed frame, but for the excluded one.
func (p *picker) startAll(tableMove, excluded chess.Move) {
	p.stage, p.first, p.noisyOnly, p.quiets = tableStage, tableMove, false, allQuiets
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
		if m := f.killer; m != chess.NoMove && m != p.first && p.quiets == allQuiets && f.pos.IsLegal(m) {
			p.killer = m
			return m
		}
		fallthrough
	case makeQuietStage:
		if p.quiets != noQuiets {
			s.rankQuiet(f)
		}
		p.stage++
		fallthrough
	case quietStage:
		for p.left > 0 && p.quiets != noQuiets {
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
	for p.left > 0 {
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

// takeBest removes the move of highest rank.
func (p *picker) takeBest() chess.Move {
	best := highest(p.ranks[:p.left])
	p.left--
	index := uint16(best)
	p.ranks[index] = p.ranks[p.left]&^0xffff | ranked(index)
	return chess.Move(best >> 16)
}

// highest stays out of line: the compiler turns the maximum into a branch,
// often mispredicted, where it sees the result go into an address.
//
//go:noinline
func highest(ranks []ranked) ranked {
	best := ranks[0]
	for ; len(ranks) >= 4; ranks = ranks[4:] {
		best = max(best, max(ranks[0], ranks[1]), max(ranks[2], ranks[3]))
	}
	for _, r := range ranks {
		best = max(best, r)
	}
	return best
}
