package board

import (
	"math/rand/v2"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

const (
	openingPlies = 2  // for each piece on the board; the game may go on for as long again
	candidates   = 12 // quiet moves looked at for each one played
	openMoves    = 4  // for each file: the quiet moves of a hook mover in the open
)

// Middlegame plays from the start, at random but without giving pieces away,
// until each side has a hook mover in the open. It owes nothing to the search,
// so benchmarks keep their positions when that changes.
func Middlegame(v *variant.Variant, random *rand.Rand) variant.Placement {
	b, plies := New(v, v.Start), 0
	for _, piece := range v.Start.Pieces {
		if piece != 0 {
			plies += openingPlies
		}
	}
	for ply := range 2 * plies {
		m, gain := b.bestCapture()
		if ply >= plies && gain <= 0 && min(b.hookFreedom(variant.White), b.hookFreedom(variant.Black)) >= openMoves*v.Files {
			break
		}
		if gain <= 0 {
			m = b.soundQuiet(random)
		}
		if m == game.NoMove || b.decides(m) {
			break
		}
		b.Make(m)
	}
	return b.Placement()
}

// decides reports whether a move wins the game, or lets the opponent win it.
func (b *Board) decides(m game.Move) bool {
	us := b.toMove
	b.Make(m)
	defer b.Unmake()
	royal := b.Royal(us)
	return b.royalty[us.Other()] == 0 || royal != NoSquare && b.Threatened(royal)
}

// bestCapture returns the capture that seems to win most, and how much. A hook
// mover takes only what is worth as much, to stay one and on the board.
func (b *Board) bestCapture() (best game.Move, most int32) {
	for _, m := range b.Captures(nil) {
		mover, victim := b.manAt(From(m)), b.manAt(To(m))
		gain := victim.value
		switch {
		case Via(m) != NoSquare:
			continue
		case victim.traits&royal != 0:
			gain *= 100
		case mover.traits&(hookMover|royal) != 0 || b.Attacks(victim.side, To(m)):
			gain -= mover.value
		}
		if gain > most {
			best, most = m, gain
		}
	}
	return best, most
}

// soundQuiet picks, from a few random quiet moves, one that leaves little to be
// captured, frees a hook mover and goes forward.
func (b *Board) soundQuiet(random *rand.Rand) game.Move {
	us, quiets := b.toMove, b.Quiets(nil)
	best, bestScore := game.NoMove, 0
	for i := range len(quiets) {
		j := i + random.IntN(len(quiets)-i)
		quiets[i], quiets[j] = quiets[j], quiets[i]
		m := quiets[i]
		advance := min(max(To(m).Rank()-From(m).Rank(), -2), 2) * (1 - 2*int(us))
		b.Make(m)
		_, loss := b.bestCapture()
		score := 8*advance + min(b.hookFreedom(us), 2*openMoves*b.variant.Files) - int(loss)
		b.Unmake()
		if i == 0 || score > bestScore {
			best, bestScore = m, score
		}
		if i >= candidates && bestScore >= 0 {
			break
		}
	}
	return best
}

// hookFreedom counts the quiet moves of a side's freest hook mover.
func (b *Board) hookFreedom(side variant.Side) int {
	most := 0
	for s := range b.Men(side) {
		if m := b.manAt(s); m.traits&hookMover != 0 {
			b.scratch = b.quietsOf(b.scratch[:0], m)
			most = max(most, len(b.scratch))
		}
	}
	return most
}
