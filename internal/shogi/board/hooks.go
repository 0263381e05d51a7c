package board

import "math/bits"

// A hook mover has two routes, numbered r and r^1: each has its first leg on
// one of his axes and its second leg on the other. The knees of a route are the
// squares of its first leg, his own included, so a straight attack is a hook
// attack whose first leg has length zero. Each knee has two targets, the
// nearest man or guard on either side, and they carry the route's bit.

// route places one of a hook mover's routes.
type route struct {
	origin Square
	axis   int // of the second leg
}

// hookView has the places of a knee's targets along the second leg's axis.
type hookView struct{ low, high uint8 }

// savedView is a hook view as it was before a move overwrote it.
type savedView struct {
	hookView
	route, knee uint8
}

func (v hookView) spans(place int) bool { return int(v.low) < place && place < int(v.high) }

// routeBits has the bits of both of a hook mover's routes.
func (m *man) routeBits() uint64 { return 3 << (m.route & 63) }

// placeRoutes records where a hook mover stands.
func (b *Board) placeRoutes(m *man, s Square) {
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

// editView is hookView for an entry that is about to change.
func (b *Board) editView(r, axis int, s Square) *hookView {
	view := b.hookView(r, axis, s)
	b.savedView = append(b.savedView, savedView{*view, uint8(r), uint8(along(axis^2, s))})
	return view
}

// firstLeg returns the obstacles at the ends of the first leg of a route whose
// hook mover is on s with the cell c, and the step from the low to the high one.
func firstLeg(axis int, s Square, c *cell) (low, high, step Square) {
	return c.neighbour(s, axis^6), c.neighbour(s, axis^2), steps[(axis^2)&3]
}

// targets finds a knee's targets. One scan is enough: the man that it meets
// has the other in view.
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
	m, saves := b.attackMap, (*[2]savedCell)(b.room(2))
	saves[0].save(m.cell(low), low).hooks ^= 1 << (r & 63)
	saves[1].save(m.cell(high), high).hooks ^= 1 << (r & 63)
}

// addHooks marks all the attacks of a hook mover made by promotion.
func (b *Board) addHooks(m *man, s Square) {
	for r := int(m.route); r < int(m.route)+2; r++ {
		axis := b.routes[r&63].axis
		low, high, step := firstLeg(axis, s, b.cell(s))
		for knee := low + step; knee != high; knee += step {
			b.addKnee(r, axis, knee)
		}
	}
}

// dropHooks unmarks all the attacks of a hook mover who is captured, or promotes.
func (b *Board) dropHooks(m *man, s Square) {
	for r := int(m.route); r < int(m.route)+2; r++ {
		axis := b.routes[r&63].axis
		low, high, step := firstLeg(axis, s, b.cell(s))
		for knee := low + step; knee != high; knee += step {
			b.dropKnee(r, axis, knee)
		}
	}
}

// openHooks carries on the second legs that ended on s, which was emptied and
// had the cell was. Where such an attack was straight, s also blocked the first
// leg of the other route, which gains knees.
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

// blockHooks ends on s, which was filled, the second legs that passed over it.
// The routes are those that attack a neighbour along its line through s. Where
// such an attack was straight, the other route loses knees.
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

// shiftRoute follows a hook mover from one square, where he had the cell was, to
// another. A second leg stands as it is if the new first leg crosses it between
// the same two targets. So a move along the first leg writes nothing, unless a
// capture lengthens the leg.
func (b *Board) shiftRoute(r int, from Square, was *cell, to Square) {
	axis := b.routes[r&63].axis
	oldLow, oldHigh, step := firstLeg(axis, from, was)
	low, high, _ := firstLeg(axis, to, b.cell(to))
	if low == oldLow && high == oldHigh {
		return
	}
	// The old knees' places along the first leg. Those of a diagonal are two apart.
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
