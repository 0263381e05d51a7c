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
				list = b.CapturesOf(list, s)
			}
		}
	}
	return list
}

// CapturesOf appends the moves whose first victim is the enemy on s.
func (b *Board) CapturesOf(list []game.Move, s Square) []game.Move {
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

// IsCapture reports whether a legal move takes anything.
func (b *Board) IsCapture(m game.Move) bool {
	return Via(m) != NoSquare || To(m) != From(m) && b.at[To(m)] != empty
}
