package board

import (
	"math/bits"
	"slices"

	"brethren/internal/game"
)

// Moves appends the legal moves. No two of them give the same position.
func (b *Board) Moves(list []game.Move) []game.Move { return b.Quiets(b.Captures(list)) }

// Quiets appends the moves that capture nothing.
func (b *Board) Quiets(list []game.Move) []game.Move {
	us := b.toMove & 1
	if b.royalCount[us] == 0 {
		return list
	}
	for word := b.words[us][0]; word < b.words[us][1]; word++ {
		for set := b.alive[word]; set != 0; set &= set - 1 {
			list = b.quietsOf(list, &b.pieces[word*64+bits.TrailingZeros64(set)])
		}
	}
	if pass := b.Pass(); pass != game.NoMove {
		list = append(list, pass)
	}
	return list
}

// Pass returns the pass of the lion on the lowest square, or NoMove if no lion can pass. All passes
// give the same position, so only this one is generated.
func (b *Board) Pass() game.Move {
	lowest := NoSquare
	for _, id := range b.lions[b.toMove&1] {
		if s := Square(b.pieces[id].square); b.isAlive(id) && b.MayPass(s) && (lowest == NoSquare || s < lowest) {
			lowest = s
		}
	}
	return NewMove(lowest, NoSquare, lowest)
}

// MayPass reports whether s holds a lion of the side to move, with an empty
// square next to it.
func (b *Board) MayPass(s Square) bool {
	m := b.pieceAt(s)
	return m.side == b.toMove && m.traits&lion != 0 && b.cell(s).open() != 0
}

// open has the top bit of a byte for each direction whose first square is empty.
func (c *cell) open() uint64 { return (packed(&c.view) + 0x7e7e7e7e7e7e7e7e) & topBits }

// quietsOf appends a piece's moves to empty squares.
func (b *Board) quietsOf(list []game.Move, m *pieceState) []game.Move {
	from, start := Square(m.square), len(list)
	c := b.cell(from)
	for open := c.open() & m.slides; open != 0; open &= open - 1 {
		d := bits.TrailingZeros64(open) >> 3 & 7
		to := from
		for range min(m.reach[d], c.view[d]-1) {
			to += steps[d]
			list = append(list, NewMove(from, NoSquare, to))
		}
	}
	if m.leaps == 0 && m.traits&(hookMover|emperor) == 0 {
		return list
	}
	return b.rareQuietsOf(list, start, m)
}

// rareQuietsOf appends a piece's leaps, hook moves and Emperor's moves. It skips the squares that its
// slides, in list[start:], already reach.
func (b *Board) rareQuietsOf(list []game.Move, start int, m *pieceState) []game.Move {
	from := Square(m.square)
	var reached squareSet
	for _, move := range list[start:] {
		reached.add(To(move))
	}
	for set := m.leaps; set != 0; set &= set - 1 {
		if to := from + leaps[bits.TrailingZeros32(set)&31]; b.isVacant(to) && !reached.has(to) {
			reached.add(to)
			list = append(list, NewMove(from, NoSquare, to))
		}
	}
	if m.traits&hookMover != 0 {
		reached.add(from)
		list = b.routeQuiets(list, int(m.route), &reached)
		list = b.routeQuiets(list, int(m.route)+1, &reached)
	}
	if m.traits&emperor != 0 {
		for to, last := SquareAt(0, 0), SquareAt(b.variant.Files-1, b.variant.Ranks-1); to <= last; to++ {
			if b.isVacant(to) {
				list = append(list, NewMove(from, NoSquare, to))
			}
		}
	}
	return list
}

// routeQuiets appends the moves to the squares between each knee's targets.
func (b *Board) routeQuiets(list []game.Move, r int, reached *squareSet) []game.Move {
	from, axis := b.routes[r&63].origin, b.routes[r&63].axis
	start, end, step := firstLeg(axis, from, b.cell(from))
	across := steps[axis&3]
	for knee := start + step; knee != end; knee += step {
		view := *b.hookView(r, axis, knee)
		for to, high := slideTo(axis, knee, view.low)+across, slideTo(axis, knee, view.high); to != high; to += across {
			if !reached.has(to) {
				reached.add(to)
				list = append(list, NewMove(from, NoSquare, to))
			}
		}
	}
	return list
}

// isVacant reports an empty square of the board.
func (b *Board) isVacant(s Square) bool {
	return b.at[s&squareMask] == empty && uint(s.File()) < uint(b.variant.Files) && uint(s.Rank()) < uint(b.variant.Ranks)
}

// Legal reports whether Moves would list a move, which may be any 32 bits.
func (b *Board) Legal(m game.Move) bool {
	from, victim, to := From(m), Via(m), To(m)
	if b.pieceAt(from).side != b.toMove || b.royalCount[b.toMove&1] == 0 {
		return false
	}
	if victim == NoSquare {
		victim = to
	}
	switch {
	case b.pieceAt(victim).side == b.toMove.Other():
		b.scratch = b.CapturesOf(b.scratch[:0], victim)
	case to == from:
		return m == b.Pass()
	case b.at[to] == empty:
		b.scratch = b.quietsOf(b.scratch[:0], b.pieceAt(from))
	default:
		return false
	}
	return slices.Contains(b.scratch, m)
}

// Perft counts the leaves at the given depth. Repetition ends no line.
func (b *Board) Perft(depth int) uint64 {
	if depth <= 0 {
		return 1
	}
	return b.perft(make([][]game.Move, depth))
}

// perft takes a list for each ply that is left.
func (b *Board) perft(lists [][]game.Move) uint64 {
	lists[0] = b.Moves(lists[0][:0])
	if len(lists) == 1 {
		return uint64(len(lists[0]))
	}
	var leaves uint64
	for _, m := range lists[0] {
		b.Make(m)
		leaves += b.perft(lists[1:])
		b.Unmake()
	}
	return leaves
}
