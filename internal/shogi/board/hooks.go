package board

import "math/bits"

// A hook mover slides along a first leg, turns a right angle on a square called the knee, and slides
// along a second leg. It has two routes, numbered r and r^1, which use its two axes in opposite order.
// Every square of the first leg is a knee, the piece's own square included, so a straight attack is a
// hook attack with a first leg of length zero. Each knee has two targets, the nearest piece or edge
// guard on either side, and their cells carry the route's bit.

// route is where one of a hook mover's routes starts, and which way it runs.
type route struct {
	origin Square
	axis   int // of the second leg
}

// hookView has the coordinates of a knee's two targets, along the second leg's axis.
type hookView struct{ low, high uint8 }

// savedView is a hook view as it was before a move overwrote it.
type savedView struct {
	hookView
	route, knee uint8
}

func (v hookView) spans(place int) bool { return int(v.low) < place && place < int(v.high) }

// routeBits has the bits of both of a hook mover's routes.
func (m *pieceState) routeBits() uint64 { return 3 << (m.route & 63) }

// placeRoutes records where a hook mover stands.
func (b *Board) placeRoutes(m *pieceState, s Square) {
	axis := 0
	if m.traits&diagonalHook != 0 {
		axis = 1
	}
	for i := range b.routesOver {
		b.routesOver[i] &^= m.routeBits()
	}
	for r := int(m.route); r < int(m.route)+2; r, axis = r+1, axis^2 {
		b.routes[r&63] = route{s, axis}
		b.routesOver[axis&3] |= 1 << (r & 63)
	}
}

// hookView returns a route's entry for the second leg whose line passes s.
func (m *attackMap) hookView(r, axis int, s Square) *hookView {
	return &m.hookViews[r&63][along(axis^2, s)&63]
}

// editView is like hookView, but first saves the entry for Unmake.
func (b *Board) editView(r, axis int, s Square) *hookView {
	view := b.hookView(r, axis, s)
	b.savedView = append(b.savedView, savedView{*view, uint8(r), uint8(along(axis^2, s))})
	return view
}

// firstLeg returns the blockers at both ends of a route's first leg, and the step from the low one to
// the high one. The hook mover is on s, whose cell is c.
func firstLeg(axis int, s Square, c *cell) (low, high, step Square) {
	return c.neighbour(s, axis^6), c.neighbour(s, axis^2), steps[(axis^2)&3]
}

// targets finds a knee's two targets. One scan is enough, because the first target's view gives the
// second.
func (b *Board) targets(m *attackMap, r, axis int, knee Square) (low, high Square) {
	if knee == b.routes[r&63].origin {
		c := m.cell(knee)
		return c.neighbour(knee, axis^4), c.neighbour(knee, axis)
	}
	high, _ = b.scan(knee, steps[axis&3])
	return m.cell(high).neighbour(high, axis^4), high
}

// addKnee gives a route a knee, and marks its targets.
func (b *Board) addKnee(r, axis int, knee Square) {
	low, high := b.targets(b.attackMap, r, axis, knee)
	*b.editView(r, axis, knee) = hookView{uint8(along(axis, low)), uint8(along(axis, high))}
	b.toggleTargets(r, low, high)
}

// dropKnee unmarks the targets of a route's second leg whose line passes s. The
// view stays, as Unmake may need it.
func (b *Board) dropKnee(r, axis int, s Square) {
	view := *b.hookView(r, axis, s)
	b.toggleTargets(r, slideTo(axis, s, view.low), slideTo(axis, s, view.high))
}

func (b *Board) toggleTargets(r int, low, high Square) {
	m, saves := b.attackMap, (*[2]savedCell)(b.reserveUndo(2))
	saves[0].save(m.cell(low), low).hooks ^= 1 << (r & 63)
	saves[1].save(m.cell(high), high).hooks ^= 1 << (r & 63)
}

// addHooks marks all the attacks of a hook mover made by promotion.
func (b *Board) addHooks(m *pieceState, s Square) {
	for r := int(m.route); r < int(m.route)+2; r++ {
		axis := b.routes[r&63].axis
		low, high, step := firstLeg(axis, s, b.cell(s))
		for knee := low + step; knee != high; knee += step {
			b.addKnee(r, axis, knee)
		}
	}
}

// dropHooks unmarks all the attacks of a hook mover that is captured, or promotes.
func (b *Board) dropHooks(m *pieceState, s Square) {
	for r := int(m.route); r < int(m.route)+2; r++ {
		axis := b.routes[r&63].axis
		low, high, step := firstLeg(axis, s, b.cell(s))
		for knee := low + step; knee != high; knee += step {
			b.dropKnee(r, axis, knee)
		}
	}
}

// openHooks extends the second legs that ended on s, which has been emptied; was is its old cell. If
// such an attack was straight, s also blocked the first leg of the other route, which now gains knees.
func (b *Board) openHooks(s Square, was *cell) {
	for routes := was.hooks; routes != 0; routes &= routes - 1 {
		r := bits.TrailingZeros64(routes) & 63
		origin, axis := b.routes[r].origin, b.routes[r].axis
		view, d := b.editView(r, axis, s), axis
		end := &view.high
		if along(axis, s) < along(axis, origin) {
			end, d = &view.low, axis^4
		}
		next := was.neighbour(s, d)
		*end = uint8(along(axis, next))
		b.cell(next).hooks |= 1 << r // vacate saved the cell
		if was.neighbour(s, d^4) == origin {
			for knee := s; knee != next; knee += steps[d&7] {
				b.addKnee(r^1, axis^2, knee)
			}
		}
	}
}

// blockHooks cuts short the second legs that crossed s, which has been filled. routes holds the
// candidates: those that attack a neighbour of s along the line through s. If such an attack was
// straight, the other route loses knees.
func (b *Board) blockHooks(routes uint64, s Square) {
	for c := b.cell(s); routes != 0; routes &= routes - 1 {
		r := bits.TrailingZeros64(routes) & 63
		origin, axis := b.routes[r].origin, b.routes[r].axis
		low, high, place := c.neighbour(s, axis^4), c.neighbour(s, axis), along(axis, s)
		knee := along(axis, origin)
		if knee == place || knee < along(axis, low) || knee > along(axis, high) {
			continue // s is the knee itself, or the attack comes from beyond
		}
		view := b.editView(r, axis, s)
		end, source, shielded, step := &view.high, low, high, steps[axis&3]
		if knee > place {
			end, source, shielded, step = &view.low, high, low, -step
		}
		*end = uint8(place)
		b.cell(shielded).hooks &^= 1 << r // occupy saved both cells
		c.hooks |= 1 << r
		if source == origin {
			for lost := s; lost != shielded; lost += step {
				b.dropKnee(r^1, axis^2, lost)
			}
		}
	}
}

// shiftRoute updates a route after its hook mover has moved; was is the old cell of from. A second leg
// is unchanged if the new first leg crosses it between the same two targets. So a move along the first
// leg writes nothing, unless a capture lengthens that leg.
func (b *Board) shiftRoute(r int, from Square, was *cell, to Square) {
	axis := b.routes[r&63].axis
	oldLow, oldHigh, step := firstLeg(axis, from, was)
	low, high, _ := firstLeg(axis, to, b.cell(to))
	if low == oldLow && high == oldHigh {
		return
	}
	// stale has a bit for each old knee's coordinate. On a diagonal, they are two apart.
	first, last := along(axis^2, oldLow+step), along(axis^2, oldHigh-step)
	stale := uint64(2)<<last - 1<<first
	if axis&1 != 0 {
		stale &= 0x5555555555555555 << (first & 1)
	}
	place := along(axis, to)
	for knee := low + step; knee != high; knee += step {
		if bit := uint64(1) << (along(axis^2, knee) & 63); stale&bit != 0 {
			stale &^= bit
			if b.hookView(r, axis, knee).spans(place) {
				continue
			}
			b.dropKnee(r, axis, knee)
		}
		b.addKnee(r, axis, knee)
	}
	for ; stale != 0; stale &= stale - 1 {
		b.dropKnee(r, axis, slideTo(axis^2, from, uint8(bits.TrailingZeros64(stale))))
	}
}
