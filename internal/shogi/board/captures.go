package board

import (
	"math"
	"math/bits"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

// Captures appends the captures of the side to move, read from the map, best
// victim first. A lion's double capture comes with its first victim.
func (b *Board) Captures(list []game.Move) []game.Move {
	return b.CapturesBetween(list, 0, math.MaxInt32)
}

// CapturesBetween is like Captures, for the victims with least <= value < below.
func (b *Board) CapturesBetween(list []game.Move, least, below int32) []game.Move {
	return b.captures(list, least, below, 0)
}

// LikelyCaptures is like CapturesBetween, but skips most captures of a cheaper, protected piece by a
// hook mover. There are very many of those, and they lose material.
func (b *Board) LikelyCaptures(list []game.Move, least, below int32) []game.Move {
	return b.captures(list, least, below, b.leastHook[b.toMove&1])
}

// captures leaves out hook attacks on protected victims worth less than cheap.
func (b *Board) captures(list []game.Move, least, below, cheap int32) []game.Move {
	us := b.toMove & 1
	if b.royalCount[us] == 0 {
		return list
	}
	m, emperor := b.attackMap, b.hasEmperor(us)
	ours := uint64(1<<32-1) << (us * 32)
	for word := b.words[us^1][0]; word < b.words[us^1][1]; word++ {
		pieces := (*[64]pieceState)(b.pieces[word*64:])
		victims := b.alive[word] & worthAtLeast(pieces, least) &^ worthAtLeast(pieces, below)
		if !emperor {
			victims = m.attacked(pieces, victims, ours, cheap)
		}
		for ; victims != 0; victims &= victims - 1 {
			victim := &pieces[bits.TrailingZeros64(victims)&63]
			s := Square(victim.square)
			list = b.capturesOf(list, s, m.cell(s).worthHooking(victim, ours, cheap))
			if emperor {
				list = b.emperorCapturesOf(list, s)
			}
		}
	}
	return list
}

// worthAtLeast returns the set of pieces worth at least so much, by a binary search.
func worthAtLeast(pieces *[64]pieceState, least int32) uint64 {
	switch {
	case pieces[0].value < least:
		return 0
	case pieces[63].value >= least:
		return math.MaxUint64
	}
	count := 0
	for step := 32; step > 0; step /= 2 {
		count += step & int((least-1-pieces[(count+step-1)&63].value)>>31)
	}
	return 1<<count - 1
}

// worthHooking returns the mask of our hook routes, or zero if the victim is cheap and protected.
func (c *cell) worthHooking(victim *pieceState, ours uint64, cheap int32) uint64 {
	protectors := (c.direct | c.hooks) &^ ours
	if protectors&uint64((victim.value-cheap)>>31) != 0 {
		ours = 0
	}
	return ours
}

// attacked returns the victims in set that we attack. It is branchless, because the branch would be
// unpredictable.
func (m *attackMap) attacked(pieces *[64]pieceState, set, ours uint64, cheap int32) (hit uint64) {
	for ; set != 0; set &= set - 1 {
		victim, bit := &pieces[bits.TrailingZeros64(set)&63], set&-set
		c := m.cell(Square(victim.square))
		if c.direct&ours|c.hooks&c.worthHooking(victim, ours, cheap) == 0 {
			bit = 0
		}
		hit |= bit
	}
	return hit
}

// CapturesOf appends the moves whose first victim is the enemy on s.
func (b *Board) CapturesOf(list []game.Move, s Square) []game.Move {
	return b.emperorCapturesOf(b.capturesOf(list, s, allRoutes), s)
}

func (b *Board) capturesOf(list []game.Move, s Square, routes uint64) []game.Move {
	lions := half(b.cell(s).direct, b.toMove) >> (leapShift + firstLionStep)
	list = b.attacksOn(list, b.toMove, s, routes)
	inPlace := false // whether a capture in place, without promotion, is listed already
	for ; lions != 0; lions &= lions - 1 {
		from := s - steps[bits.TrailingZeros32(lions)&7]
		for _, step := range steps {
			if b.mayLand(s + step) {
				list = append(list, NewMove(from, s, s+step))
			}
		}
		// Every lion that captures in place without promoting gives the same position, so only the first is
		// listed.
		if unchanged := b.pieceAt(from).promoted == b.at[from&squareMask]; !unchanged || !inPlace {
			list = append(list, NewMove(from, s, from))
			inPlace = inPlace || unchanged
		}
	}
	return list
}

func (b *Board) emperorCapturesOf(list []game.Move, s Square) []game.Move {
	for _, id := range b.emperors[b.toMove&1] {
		if from := Square(b.pieces[id].square); b.isAlive(id) && b.emperorMayTake(from, s) {
			list = append(list, NewMove(from, NoSquare, s))
		}
	}
	return list
}

// mayLand reports whether a square is empty or holds an enemy.
func (b *Board) mayLand(s Square) bool {
	return b.at[s&squareMask] == empty || b.pieceAt(s).side == b.toMove.Other()
}

func (b *Board) hasEmperor(side variant.Side) bool {
	for _, id := range b.emperors[side&1] {
		if b.isAlive(id) {
			return true
		}
	}
	return false
}

// emperorMayTake reports whether the victim on s is unprotected, also by pieces whose lines open when
// the Emperor leaves its square.
func (b *Board) emperorMayTake(from, s Square) bool {
	them := b.pieceAt(s).side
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
