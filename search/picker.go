package search

import "brethren/internal/chess"

// stage is a step of staged move generation. Moves are generated only when their turn comes, because most
// nodes cut off before the quiet moves.
type stage uint8

const (
	tableStage stage = iota
	generateNoisyStage
	goodNoisyStage
	generateQuietStage
	quietStage
	badNoisyStage
)

// ranked packs a move's rank (high bits), the move, and its index in the list (low bits), so that finding
// the best move is taking a maximum.
type ranked int64

func rankMove(rank int, m chess.Move, index int) ranked {
	return ranked(rank)<<32 | ranked(m)<<16 | ranked(index)
}

// quiets says which quiet moves a picker still returns.
type quiets uint8

const (
	allQuiets  quiets = iota
	onlyChecks        // by pieces, on squares that nothing attacks
	noQuiets
)

// picker returns a node's legal moves, most promising first: the table move, captures that do not lose
// material, the killer, quiet moves by history, and losing captures.
type picker struct {
	stage     stage
	noisyOnly bool // losing captures are then not kept for last
	quiets    quiets
	first     chess.Move // the table's move, or the excluded one
	killer    chess.Move // set once it has been picked

	left             int // the length of ranks
	badNext, badLast int
	list             chess.MoveList
	fans             chess.Fans
	ranks            [chess.MaxMoves]ranked
	bad              [chess.MaxMoves]chess.Move
}

// startAll starts picking from all moves but the excluded one. The frame needs findThreats.
func (p *picker) startAll(tableMove, excluded chess.Move) {
	p.stage, p.first, p.noisyOnly, p.quiets = tableStage, tableMove, false, allQuiets
	if tableMove == chess.NoMove {
		p.stage, p.first = generateNoisyStage, excluded
	}
}

// startNoisy starts picking from captures and queen promotions. The table move comes first if it is one of
// them, or if anyFirst is set.
func (p *picker) startNoisy(tableMove chess.Move, anyFirst bool) {
	p.stage, p.first, p.noisyOnly = tableStage, tableMove, true
	if tableMove == chess.NoMove || !anyFirst && !tableMove.IsNoisy() {
		p.stage = generateNoisyStage
	}
}

// pick returns the frame's next move, or NoMove.
func (s *searcher) pick(f *frame) chess.Move {
	p := &f.picker
	switch p.stage {
	case tableStage:
		p.stage++
		return p.first
	case generateNoisyStage:
		s.rankNoisy(f)
		p.stage++
		fallthrough
	case goodNoisyStage:
		if m := s.pickGoodNoisy(f); m != chess.NoMove || p.noisyOnly {
			return m
		}
		p.stage, p.killer = generateQuietStage, chess.NoMove
		if m := f.killer; m != chess.NoMove && m != p.first && p.quiets == allQuiets && f.pos.IsLegal(m) {
			p.killer = m
			return m
		}
		fallthrough
	case generateQuietStage:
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

// pickGoodNoisy returns the next good capture or queen promotion. It keeps under-promotions and losing
// captures for the last stage. A good capture history excuses a small loss.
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

// highest is not inlined. If the compiler sees that the result is used as an index, it turns the maximum
// into a branch, which is often mispredicted.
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
