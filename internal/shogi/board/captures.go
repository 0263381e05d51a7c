package board

import (
	"math/bits"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

// maxAttackers bounds the men who attack a square, Emperors apart.
const maxAttackers = len(steps) + len(leaps) + variant.MaxHookMovers

// Captures appends the captures of the side to move, read from the map, best
// victim first. A lion's double capture comes with its first victim.
func (b *Board) Captures(list []game.Move) []game.Move {
	us := b.toMove & 1
	if b.royalty[us] == 0 {
		return list
	}
	m, men, emperor := b.attackMap, b.men, b.hasEmperor(us)
	ours := uint64(1<<32-1) << (us * 32)
	for word := b.words[us^1][0]; word < b.words[us^1][1]; word++ {
		for set := b.alive[word]; set != 0; set &= set - 1 {
			s := Square(men[word*64+bits.TrailingZeros64(set)].square)
			if c := m.cell(s); (c.direct|c.hooks)&ours != 0 || emperor {
				list = b.capturesOf(list, s)
			}
		}
	}
	return list
}

// capturesOf appends the moves whose first victim is the enemy on s.
func (b *Board) capturesOf(list []game.Move, s Square) []game.Move {
	var buffer [maxAttackers]Square
	stood := false // a lion has taken the victim without moving or changing
	for _, from := range b.attackers(buffer[:0], b.toMove, s) {
		list = append(list, NewMove(from, NoSquare, s))
		id := b.at[from&squareMask]
		if b.men[id].traits&lion == 0 || Distance(from, s) != 1 {
			continue
		}
		for _, step := range steps {
			if b.mayLand(s + step) {
				list = append(list, NewMove(from, s, s+step))
			}
		}
		// Two such lions would leave the same position, so the first stands for both.
		if unchanged := b.men[id].promoted == id; !unchanged || !stood {
			list = append(list, NewMove(from, s, from))
			stood = stood || unchanged
		}
	}
	for _, id := range b.emperors[b.toMove&1] {
		if from := Square(b.men[id].square); b.isAlive(id) && b.emperorMayTake(from, s) {
			list = append(list, NewMove(from, NoSquare, s))
		}
	}
	return list
}

// mayLand reports whether a square is empty or holds an enemy.
func (b *Board) mayLand(s Square) bool {
	return b.at[s&squareMask] == empty || b.manAt(s).side == b.toMove.Other()
}

func (b *Board) hasEmperor(side variant.Side) bool {
	for _, id := range b.emperors[side&1] {
		if b.isAlive(id) {
			return true
		}
	}
	return false
}

// emperorMayTake reports whether the victim on s is unprotected, even once the
// Emperor has left his square and opened the lines across it.
func (b *Board) emperorMayTake(from, s Square) bool {
	them := b.manAt(s).side
	if b.Attacks(them, s) {
		return false
	}
	if !b.Attacks(them, from) {
		return true
	}
	b.Make(NewMove(from, NoSquare, s))
	safe := !b.Attacks(them, s)
	b.Unmake()
	return safe
}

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

// IsCapture reports whether a legal move takes anything.
func (b *Board) IsCapture(m game.Move) bool {
	return Via(m) != NoSquare || To(m) != From(m) && b.at[To(m)] != empty
}

// Shields narrows down where a quiet move of another piece can save the one on
// s: it returns the squares of one attack on it. It reports false if only an
// Emperor threatens it, whom any protector keeps off.
func (b *Board) Shields(s Square) (path SquareSet, ok bool) {
	c, enemy := b.cell(s), b.manAt(s).side.Other()
	direct, hooks := half(c.direct, enemy), half(c.hooks, enemy)
	switch {
	case direct>>leapShift != 0:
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
func (set *SquareSet) addLeg(a, b Square, axis int) {
	for s := min(a, b); s <= max(a, b); s += steps[axis&3] {
		set.add(s)
	}
}
