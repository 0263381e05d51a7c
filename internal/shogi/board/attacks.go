package board

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"brethren/internal/shogi/variant"
)

// attackMap says who attacks each occupied square, the guards included.
type attackMap struct {
	cells [Squares]cell
	// hookViews has a table for each route, indexed by the knee's place along
	// the first leg. Only the entries of reachable knees mean anything.
	hookViews [64][64]hookView
}

// cell is what the map knows of a square. In each word the first player has the
// low half and the second the high half. Of an empty square only the leaps are
// known: nothing blocks them, so they need not be found when a man arrives.
type cell struct {
	// direct has, in each half, a bit for each direction from which a slide or
	// step arrives, and above those a bit for each entry of leaps.
	direct uint64
	// hooks has a bit for each route of each hook mover.
	hooks uint64
	// view is the distance to the next man or guard in each direction.
	view [8]uint8
}

const (
	slideBits = 0xff | 0xff<<32
	leapShift = 8
)

// half picks a side's bits from a word of a cell.
func half(word uint64, side variant.Side) uint32 { return uint32(word >> (side & 1 * 32)) }

// savedCell is a cell as it was before a move changed it.
type savedCell struct {
	cell
	square Square
}

func (m *attackMap) cell(s Square) *cell { return &m.cells[s&squareMask] }

// edit returns a cell that is about to change, having saved it for Unmake.
func (b *Board) edit(s Square) *cell {
	c := b.cell(s)
	b.savedCell = append(b.savedCell, savedCell{*c, s})
	return c
}

// neighbour returns the next man or guard from s, whose cell this is.
func (c *cell) neighbour(s Square, d int) Square { return s + Square(c.view[d&7])*steps[d&7] }

// scan finds the next man or guard from an empty square, and his distance.
func (b *Board) scan(s, step Square) (Square, uint8) {
	distance := uint8(1)
	for s += step; b.at[s&squareMask] == empty; s += step {
		distance++
	}
	return s, distance
}

// toggleAttacks adds the slides and leaps of a man on s, or takes them away.
func (b *Board) toggleAttacks(m *man, s Square) {
	c, own := b.cell(s), uint64(1)<<(m.side&1*32)
	for hits := m.hits(c); hits != 0; hits &= hits - 1 {
		d := bits.TrailingZeros64(hits) >> 3 & 7
		b.edit(c.neighbour(s, d)).direct ^= own << (d ^ 4)
	}
	for set := m.leaps; set != 0; set &= set - 1 {
		i := bits.TrailingZeros16(set) & 15
		b.edit(s + leaps[i]).direct ^= own << (leapShift + i)
	}
}

// vacate updates the map for a square that has just been emptied: its
// neighbours now see each other, and attacks that ended there go on.
func (b *Board) vacate(s Square) {
	c := b.edit(s)
	was := *c
	*c = cell{direct: was.direct &^ slideBits}
	for axis := range 4 {
		low, high := was.neighbour(s, axis^4), was.neighbour(s, axis)
		distance := was.view[axis] + was.view[axis^4]
		lowCell, highCell := b.edit(low), b.edit(high)
		lowCell.view[axis], highCell.view[axis^4] = distance, distance
	}
	for slides := was.direct & slideBits; slides != 0; slides &= slides - 1 {
		d := bits.TrailingZeros64(slides) & 7
		if b.manAt(was.neighbour(s, d)).reach[d^4] >= was.view[d]+was.view[d^4] {
			b.cell(was.neighbour(s, d^4)).direct |= slides & -slides
		}
	}
	if was.hooks != 0 {
		b.openHooks(s, &was)
	}
}

// occupy updates the map for a square that has just been filled: it comes
// between its neighbours, and takes the attacks that passed over it. The routes
// in spared are left alone.
func (b *Board) occupy(s Square, spared uint64) {
	c := b.edit(s)
	for axis := range 4 {
		high, up := b.scan(s, steps[axis])
		highCell := b.edit(high)
		down := highCell.view[axis^4] - up
		low := s - Square(down)*steps[axis]
		lowCell := b.edit(low)
		c.view[axis], c.view[axis^4] = up, down
		highCell.view[axis^4], lowCell.view[axis] = up, down

		const bothSides = 1 | 1<<32
		highCell.direct &^= bothSides << (axis ^ 4)
		lowCell.direct &^= bothSides << axis
		c.direct |= b.manAt(high).slideBit(axis, up) | b.manAt(low).slideBit(axis^4, down)

		if routes := (lowCell.hooks | highCell.hooks) & b.routesOver[axis] &^ spared; routes != 0 {
			b.blockHooks(routes, axis, low, s, high)
		}
	}
}

// slideBit is the bit that a man sets on a square from which he is seen in
// direction d at the given distance: none, if he does not slide so far.
func (m *man) slideBit(d int, distance uint8) uint64 {
	var reaches uint64
	if m.reach[(d^4)&7] >= distance {
		reaches = 1
	}
	return reaches << ((int(m.side&1)*32 + d) & 63)
}

// hits has the top bit of a byte for each direction in which the man on c
// slides as far as he sees. It compares all eight at once.
func (m *man) hits(c *cell) uint64 { return (packed(&m.reach) | topBits - packed(&c.view)) & topBits }

// Attacks reports whether a side's pieces, but for its Emperors, could capture
// on an occupied square if an enemy stood there.
func (b *Board) Attacks(side variant.Side, s Square) bool {
	c := b.cell(s)
	return half(c.direct|c.hooks, side) != 0
}

// attackers lists the squares of a side's men, but for its Emperors, who attack
// an occupied square.
func (b *Board) attackers(list []Square, side variant.Side, s Square) []Square {
	c := b.cell(s)
	for direct := half(c.direct, side); direct != 0; direct &= direct - 1 {
		if i := bits.TrailingZeros32(direct); i < leapShift {
			list = append(list, c.neighbour(s, i))
		} else {
			list = appendNew(list, s-leaps[(i-leapShift)&15])
		}
	}
	for hooks := half(c.hooks, side); hooks != 0; hooks &= hooks - 1 {
		list = appendNew(list, b.routes[(int(side)*32+bits.TrailingZeros32(hooks))&63].origin)
	}
	return list
}

func appendNew(list []Square, s Square) []Square {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

const topBits = 0x8080808080808080

func packed(bytes *[8]uint8) uint64 { return binary.LittleEndian.Uint64(bytes[:]) }
