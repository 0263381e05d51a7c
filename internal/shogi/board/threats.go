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
	enemy := b.pieceAt(s).side.Other()
	if b.Attacks(enemy, s) {
		return true
	}
	for _, id := range b.emperors[enemy&1] {
		if b.isAlive(id) && b.emperorMayTake(Square(b.pieces[id].square), s) {
			return true
		}
	}
	return false
}

// CheapestAttacker returns the value of a side's least valuable attacker of an occupied square.
// Emperors do not count.
func (b *Board) CheapestAttacker(side variant.Side, s Square) int32 {
	least := int32(math.MaxInt32)
	b.scratch = b.attacksOn(b.scratch[:0], side, s, allRoutes)
	for _, m := range b.scratch {
		least = min(least, b.pieceAt(From(m)).value)
	}
	return least
}

// Attackers appends a move for each of a side's attackers of an occupied square, except Emperors.
func (b *Board) Attackers(list []game.Move, side variant.Side, s Square) []game.Move {
	return b.attacksOn(list, side, s, allRoutes)
}

// Surroundings counts three things around the piece on s: the adjacent friendly pieces and edge
// guards, how many of those pieces are attacked, and the empty squares in its view.
func (b *Board) Surroundings(s Square) (shields, attacked, open int) {
	c, us := b.cell(s), b.pieceAt(s).side
	for near := ^c.open() & topBits; near != 0; near &= near - 1 {
		next := s + steps[bits.TrailingZeros64(near)>>3&7]
		side := b.pieceAt(next).side
		if side != us.Other() {
			shields++
		}
		if side == us && b.Attacks(us.Other(), next) {
			attacked++
		}
	}
	// The product's top byte is the sum of the eight views.
	return shields, attacked, int(packed(&c.view)*0x0101010101010101>>56) - len(c.view)
}

// KeepEvasions is for a side to move whose only royal piece is threatened. It drops quiet moves that
// cannot be evasions. It may keep some that fail.
func (b *Board) KeepEvasions(quiets []game.Move) []game.Move {
	royal := b.Royal(b.toMove)
	path, ok := b.attackPath(royal)
	if !ok {
		return quiets // an Emperor threatens, so any move that protects the royal piece is an evasion
	}
	return slices.DeleteFunc(quiets, func(m game.Move) bool { return From(m) != royal && !path.has(To(m)) })
}

// attackPath returns the squares on which one of the attacks on s can be
// blocked. It reports false if the map has none.
func (b *Board) attackPath(s Square) (path squareSet, ok bool) {
	c, enemy := b.cell(s), b.pieceAt(s).side.Other()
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
