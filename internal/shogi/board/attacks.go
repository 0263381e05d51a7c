package board

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

// attackMap records the attackers of each occupied square, and of each edge guard.
type attackMap struct {
	cells [Squares]cell
	// hookViews has a table for each route, indexed by the knee's coordinate along the first leg. Only the
	// entries of reachable knees are valid.
	hookViews [64][64]hookView
}

// cell is the map's entry for one square. In each word, the first player has the low half and the
// second player the high half. An empty square records only leaps: they cannot be blocked, so they are
// already right when a piece arrives there.
type cell struct {
	// direct has, in each half, a bit for each direction from which a slide or step attacks the square,
	// and above those a bit for each entry of leaps.
	direct uint64
	// hooks has a bit for each route of each hook mover.
	hooks uint64
	// view is the distance to the next piece or edge guard in each direction.
	view [8]uint8
}

const (
	slideBits = 0xff | 0xff<<32
	leapShift = 8
	allRoutes = ^uint64(0)
)

// half picks a side's bits from a word of a cell.
func half(word uint64, side variant.Side) uint32 { return uint32(word >> (side & 1 * 32)) }

// savedCell is a cell as it was before a move changed it.
type savedCell struct {
	cell
	square Square
}

func (m *attackMap) cell(s Square) *cell { return &m.cells[s&squareMask] }

// save copies word by word, because one wide load after narrow stores would defeat store forwarding.
func (saved *savedCell) save(c *cell, s Square) *cell {
	saved.direct, saved.hooks, saved.view, saved.square = c.direct, c.hooks, c.view, s
	return c
}

// reserveUndo returns undo slots for the next n cells that change.
func (b *Board) reserveUndo(n int) []savedCell {
	used := len(b.savedCell)
	if used+n > cap(b.savedCell) {
		b.savedCell = slices.Grow(b.savedCell, n)
	}
	b.savedCell = b.savedCell[:used+n]
	return b.savedCell[used:]
}

// neighbour returns the next piece or edge guard in direction d. c must be the cell of s.
func (c *cell) neighbour(s Square, d int) Square { return s + Square(c.view[d&7])*steps[d&7] }

// scan walks from an empty square to the next piece or edge guard, and returns it with its distance.
func (b *Board) scan(s, step Square) (Square, uint8) {
	distance := uint8(1)
	for s += step; b.at[s&squareMask] == empty; s += step {
		distance++
	}
	return s, distance
}

// toggleAttacks adds the slides and leaps of a piece on s, or takes them away.
func (b *Board) toggleAttacks(p *pieceState, s Square) {
	m, own := b.attackMap, uint64(1)<<(p.side&1*32)
	hits, view, set := p.hits(m.cell(s)), packed(&m.cell(s).view), p.leaps
	saves, n := b.reserveUndo(bits.OnesCount64(hits)+bits.OnesCount32(set)), 0
	for ; hits != 0; hits, n = hits&(hits-1), n+1 {
		d := bits.TrailingZeros64(hits) >> 3 & 7
		target := s + Square(uint8(view>>(8*d)))*steps[d]
		saves[n].save(m.cell(target), target).direct ^= own << (d ^ 4)
	}
	for ; set != 0; set, n = set&(set-1), n+1 {
		i := bits.TrailingZeros32(set) & 31
		saves[n].save(m.cell(s+leaps[i]), s+leaps[i]).direct ^= own << (leapShift + i)
	}
}

// vacate updates the map for a square that has just been emptied: its neighbours now see each other,
// and the slides that it blocked reach further.
func (b *Board) vacate(s Square) {
	m, saves := b.attackMap, (*[9]savedCell)(b.reserveUndo(9))
	c := saves[8].save(m.cell(s), s)
	was, view, direct := &saves[8].cell, packed(&c.view), c.direct
	*c = cell{direct: direct &^ slideBits}
	for axis := range 4 {
		up, down, step := uint8(view>>(8*axis)), uint8(view>>(8*axis+32)), steps[axis]
		high, low := s+Square(up)*step, s-Square(down)*step
		saves[axis].save(m.cell(high), high).view[axis^4] = up + down
		saves[axis^4].save(m.cell(low), low).view[axis] = up + down
	}
	for slides := direct & slideBits; slides != 0; slides &= slides - 1 {
		d := bits.TrailingZeros64(slides) & 7
		if b.pieceAt(saves[d].square).reach[d^4] >= was.view[d]+was.view[d^4] {
			m.cell(saves[d^4].square).direct |= slides & -slides
		}
	}
	if was.hooks != 0 {
		b.openHooks(s, was)
	}
}

// occupy updates the map for a square that has just been filled: it now blocks its neighbours' view of
// each other, and the attacks that crossed it end on it. Hook routes in spared are not updated.
func (b *Board) occupy(s Square, spared uint64) {
	m, saves := b.attackMap, (*[9]savedCell)(b.reserveUndo(9))
	var view, slides, hooks uint64
	for axis := range 4 {
		high, up := b.scan(s, steps[axis])
		down := m.cell(high).view[axis^4] - up
		low := s - Square(down)*steps[axis]
		view |= uint64(up)<<(8*axis) | uint64(down)<<(8*axis+32)
		slides |= b.pieceAt(high).slideBit(axis, up) | b.pieceAt(low).slideBit(axis^4, down)
		hooks |= (m.cell(low).hooks | m.cell(high).hooks) & b.routesOver[axis]

		const bothSides = 1 | 1<<32
		highCell, lowCell := saves[axis].save(m.cell(high), high), saves[axis^4].save(m.cell(low), low)
		highCell.view[axis^4], lowCell.view[axis] = up, down
		highCell.direct &^= bothSides << (axis ^ 4)
		lowCell.direct &^= bothSides << axis
	}
	c := saves[8].save(m.cell(s), s)
	c.direct |= slides
	binary.LittleEndian.PutUint64(c.view[:], view)
	hooks &^= spared
	if hooks != 0 {
		b.blockHooks(hooks, s)
	}
}

// slideBit returns the attack bit that the piece sets on a square which sees it in direction d at the
// given distance, or zero if the piece does not slide that far.
func (m *pieceState) slideBit(d int, distance uint8) uint64 {
	var reaches uint64
	if m.reach[(d^4)&7] >= distance {
		reaches = 1
	}
	return reaches << ((int(m.side&1)*32 + d) & 63)
}

// hits sets the top bit of byte d if the piece on c slides far enough to reach its neighbour in
// direction d. It compares all eight directions at once (SWAR).
func (m *pieceState) hits(c *cell) uint64 {
	return (packed(&m.reach) | topBits - packed(&c.view)) & topBits
}

// Attacks reports whether a side attacks or protects an occupied square. Emperors do not count.
func (b *Board) Attacks(side variant.Side, s Square) bool {
	c := b.cell(s)
	return half(c.direct|c.hooks, side) != 0
}

// attacksOn appends a one-leg move for each of a side's attackers of an occupied square, except
// Emperors. Hook attacks count only if their route is in routes.
func (b *Board) attacksOn(list []game.Move, side variant.Side, s Square, routes uint64) []game.Move {
	c, start := b.cell(s), len(list)
	direct, hooks := half(c.direct, side), half(c.hooks&routes, side)
	for slides := uint8(direct); slides != 0; slides &= slides - 1 {
		list = append(list, NewMove(c.neighbour(s, bits.TrailingZeros8(slides)), NoSquare, s))
	}
	for set := direct >> leapShift; set != 0; set &= set - 1 {
		list = appendNew(list, start, NewMove(s-leaps[bits.TrailingZeros32(set)&31], NoSquare, s))
	}
	// A hook mover that attacks by both routes is listed once.
	for hooks = (hooks | hooks>>1) & 0x55555555; hooks != 0; hooks &= hooks - 1 {
		origin := b.routes[(int(side)*32+bits.TrailingZeros32(hooks))&63].origin
		list = appendNew(list, start, NewMove(origin, NoSquare, s))
	}
	return list
}

// appendNew appends a move unless list[start:] already has it.
func appendNew(list []game.Move, start int, m game.Move) []game.Move {
	if slices.Contains(list[start:], m) {
		return list
	}
	return append(list, m)
}

const topBits = 0x8080808080808080

func packed(bytes *[8]uint8) uint64 { return binary.LittleEndian.Uint64(bytes[:]) }
