package board

import (
	"math/bits"
	"slices"
)

// build computes the attack map from scratch. It initialises a board, and the tests compare the
// incremental updates with it.
func (b *Board) build(m *attackMap) {
	v := b.variant
	clear(m.cells[:SquareAt(v.Files+1, v.Ranks+1)+1])
	b.buildViews(m)
	for word, set := range b.alive {
		for ; set != 0; set &= set - 1 {
			p := &b.pieces[word*64+bits.TrailingZeros64(set)]
			m.buildDirect(p)
			if p.traits&hookMover != 0 {
				b.buildRoute(m, int(p.route))
				b.buildRoute(m, int(p.route)+1)
			}
		}
	}
}

// buildViews scans the board once, and links each piece or edge guard to the previous one on each of
// its four lines.
func (b *Board) buildViews(m *attackMap) {
	var last [4][64]uint16
	for rank := -1; rank <= b.variant.Ranks; rank++ {
		for s, end := SquareAt(-1, rank), SquareAt(b.variant.Files, rank); s <= end; s++ {
			if b.at[s&squareMask] == empty {
				continue
			}
			c := m.cell(s)
			for axis := range 4 {
				latest := &last[axis][along(axis^2, s)&63]
				if previous := Square(*latest); previous != NoSquare {
					distance := uint8((along(axis, s) - along(axis, previous)) >> (axis & 1))
					c.view[axis^4], m.cell(previous).view[axis] = distance, distance
				}
				*latest = uint16(s)
			}
		}
	}
}

func (m *attackMap) buildDirect(p *pieceState) {
	s := Square(p.square)
	c, own := m.cell(s), uint64(1)<<(p.side&1*32)
	for hits := p.hits(c); hits != 0; hits &= hits - 1 {
		d := bits.TrailingZeros64(hits) >> 3 & 7
		m.cell(c.neighbour(s, d)).direct |= own << (d ^ 4)
	}
	for set := p.leaps; set != 0; set &= set - 1 {
		i := bits.TrailingZeros32(set) & 31
		m.cell(s + leaps[i]).direct |= own << (leapShift + i)
	}
}

func (b *Board) buildRoute(m *attackMap, r int) {
	origin, axis := b.routes[r&63].origin, b.routes[r&63].axis
	start, end, step := firstLeg(axis, origin, m.cell(origin))
	for knee := start + step; knee != end; knee += step {
		low, high := b.targets(m, r, axis, knee)
		*m.hookView(r, axis, knee) = hookView{uint8(along(axis, low)), uint8(along(axis, high))}
		m.cell(low).hooks |= 1 << (r & 63)
		m.cell(high).hooks |= 1 << (r & 63)
	}
}

// RebuildAtEveryMove makes the board build its map from scratch after each move
// from now on, to measure what the incremental updates save. Each ply keeps its
// own map, so that taking a move back costs nothing.
func (b *Board) RebuildAtEveryMove() { b.rebuilt = append(make([]*attackMap, 0, 64), b.attackMap) }

func (b *Board) pushMap() {
	ply := len(b.rebuilt)
	b.rebuilt = slices.Grow(b.rebuilt, 1)[:ply+1]
	if b.rebuilt[ply] == nil {
		b.rebuilt[ply] = new(attackMap)
	}
	b.attackMap = b.rebuilt[ply]
	b.build(b.attackMap)
}

func (b *Board) popMap() {
	b.rebuilt = b.rebuilt[:len(b.rebuilt)-1]
	b.attackMap = b.rebuilt[len(b.rebuilt)-1]
}
