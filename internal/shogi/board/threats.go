package board

import (
	"math"
	"math/bits"
	"slices"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

// Threatened reports whether the piece on s could be captured, were it its
// enemy's turn.
func (b *Board) Threatened(s Square) bool {
	enemy := b.manAt(s).side.Other()
	if b.Attacks(enemy, s) {
		return true
	}
	for _, id := range b.emperors[enemy&1] {
		if b.isAlive(id) && b.emperorMayTake(Square(b.men[id].square), s) {
			return true
		}
	}
	return false
}

// CheapestAttacker returns the least value among a side's men, but for its
// Emperors, who attack an occupied square.
func (b *Board) CheapestAttacker(side variant.Side, s Square) int32 {
	least := int32(math.MaxInt32)
	b.scratch = b.attacksOn(b.scratch[:0], side, s, allRoutes)
	for _, m := range b.scratch {
		least = min(least, b.manAt(From(m)).value)
	}
	return least
}

// Attackers appends a move to an occupied square for each of a side's men, but
// for its Emperors, who attack it.
func (b *Board) Attackers(list []game.Move, side variant.Side, s Square) []game.Move {
	return b.attacksOn(list, side, s, allRoutes)
}

// Surroundings counts, for the piece on s, the friends and guards next to it,
// the friends among those who are under attack, and the empty squares in its view.
func (b *Board) Surroundings(s Square) (guards, besieged, open int) {
	c, us := b.cell(s), b.manAt(s).side
	for near := ^c.open() & topBits; near != 0; near &= near - 1 {
		next := s + steps[bits.TrailingZeros64(near)>>3&7]
		side := b.manAt(next).side
		if side != us.Other() {
			guards++
		}
		if side == us && b.Attacks(us.Other(), next) {
			besieged++
		}
	}
	// The product's top byte is the sum of the eight views.
	return guards, besieged, int(packed(&c.view)*0x0101010101010101>>56) - len(c.view)
}

// KeepEvasions drops the quiet moves that cannot save the only royal piece of
// the side to move, which is threatened. Some that fail to save it remain.
func (b *Board) KeepEvasions(quiets []game.Move) []game.Move {
	royal := b.Royal(b.toMove)
	path, ok := b.attackPath(royal)
	if !ok {
		return quiets // the threat is an Emperor's, whom any protector keeps off
	}
	return slices.DeleteFunc(quiets, func(m game.Move) bool { return From(m) != royal && !path.has(To(m)) })
}

// attackPath returns the squares on which one of the attacks on s can be
// blocked. It reports false if the map has none.
func (b *Board) attackPath(s Square) (path squareSet, ok bool) {
	c, enemy := b.cell(s), b.manAt(s).side.Other()
	direct, hooks := half(c.direct, enemy), half(c.hooks, enemy)
	switch {
	case direct>>leapShift != 0: // nothing blocks a leap
	case direct != 0:
		d := bits.TrailingZeros32(direct)
		path.addLeg(s, c.neighbour(s, d), d&3)
	case hooks != 0:
		route := b.routes[(int(enemy)*32+bits.TrailingZeros32(hooks))&63]
		knee := slideTo(route.axis, s, uint8(along(route.axis, route.origin)))
		path.addLeg(s, knee, route.axis)
		path.addLeg(knee, route.origin, route.axis^2)
	default:
		return path, false
	}
	return path, true
}

// addLeg adds two squares on a line along the axis, and those between.
func (set *squareSet) addLeg(a, b Square, axis int) {
	for s := min(a, b); s <= max(a, b); s += steps[axis&3] {
		set.add(s)
	}
}
