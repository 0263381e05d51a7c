package board

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

const (
	thinPercent = 35  // of the pieces, those taken off at the start
	candidates  = 6   // sound quiet moves compared for each one played
	smallFry    = 500 // the most that a piece may be worth and still be traded
	sorties     = 200 // squares tried for each hook mover
)

// Middlegame makes a position in which the armies have met and the hook movers
// are in the open. It takes some like pieces from both sides, plays a ply or two
// for each of the rest, at random but giving nothing away, then lifts each hook
// mover to a safe square with a wide view. It owes nothing to the search, so
// benchmarks keep their positions when that changes.
func Middlegame(v *variant.Variant, random *rand.Rand) variant.Placement {
	b, men := New(v, thinned(v, random)), 0
	for _, set := range b.alive {
		men += bits.OnesCount64(set)
	}
	for range men + random.IntN(men/2+1) {
		m := b.trade()
		if m == game.NoMove {
			m = b.soundQuiet(random)
		}
		if m == game.NoMove {
			break
		}
		b.Make(m)
	}
	// Make can carry a man to any empty square, and the null move keeps the turn.
	for range 2 {
		for _, s := range slices.Collect(b.Men(b.toMove)) {
			if b.manAt(s).traits&hookMover != 0 {
				b.sortie(s, random)
			}
		}
		b.Make(game.NoMove)
	}
	return b.Placement()
}

// thinned is the start without some pairs of like pieces on opposite squares.
func thinned(v *variant.Variant, random *rand.Rand) variant.Placement {
	pieces := slices.Clone(v.Start.Pieces)
	for i, piece := range pieces[:len(pieces)/2] {
		kind, opposite := v.Kind(piece), len(pieces)-1-i
		if pieces[opposite] == piece^1 && !kind.Royal && kind.Hook == variant.NoHook && random.IntN(100) < thinPercent {
			pieces[i], pieces[opposite] = 0, 0
		}
	}
	return variant.Placement{Pieces: pieces}
}

// gain estimates what a capture wins, counting a royal piece as worth all others.
func (b *Board) gain(m game.Move) int {
	mover, victim := b.manAt(From(m)), b.manAt(To(m))
	switch {
	case Via(m) != NoSquare:
		return int(b.manAt(Via(m)).value)
	case victim.traits&royal != 0:
		return 1 << 20
	case b.Attacks(victim.side, To(m)):
		return int(victim.value - mover.value)
	}
	return int(victim.value + min(0, b.men[mover.promoted].value-mover.value))
}

// hanging sums what the side to move could win by each of its captures.
func (b *Board) hanging() int {
	sum := 0
	for _, m := range b.Captures(nil) {
		sum += max(0, b.gain(m))
	}
	return sum
}

// trade returns a capture among small pieces that loses nothing, or NoMove.
func (b *Board) trade() game.Move {
	for _, m := range b.Captures(nil) {
		mover, victim := b.manAt(From(m)), b.manAt(To(m))
		if max(mover.value, victim.value) <= smallFry && (mover.traits|victim.traits)&(royal|lion) == 0 && b.gain(m) >= 0 {
			return m
		}
	}
	return game.NoMove
}

// soundQuiet picks a random quiet move that leaves the least hanging, and of a
// few such the one that goes forward most.
func (b *Board) soundQuiet(random *rand.Rand) game.Move {
	quiets, forward := b.Quiets(nil), 1-2*int(b.toMove)
	random.Shuffle(len(quiets), func(i, j int) { quiets[i], quiets[j] = quiets[j], quiets[i] })
	best, bestScore, sound := game.NoMove, math.MinInt, 0
	for _, m := range quiets {
		score := min(forward*(To(m).Rank()-From(m).Rank()), 1)
		if b.manAt(From(m)).traits&royal != 0 {
			score = -1
		}
		b.Make(m)
		loss := b.hanging()
		b.Unmake()
		score -= loss
		if score > bestScore {
			best, bestScore = m, score
		}
		if loss == 0 {
			sound++
			if sound == candidates {
				break
			}
		}
	}
	return best
}

// sortie moves the hook mover on from to the best of some random squares: one
// that leaves neither side much to take, and gives him many moves.
func (b *Board) sortie(from Square, random *rand.Rand) {
	best, bestScore := game.NoMove, math.MinInt
	for range sorties {
		to := SquareAt(random.IntN(b.variant.Files), random.IntN(b.variant.Ranks))
		if !b.isVacant(to) {
			continue
		}
		m := NewMove(from, NoSquare, to)
		b.Make(m)
		loss := b.hanging()
		b.Make(game.NoMove)
		score := 40*len(b.quietsOf(nil, b.manAt(to))) - 2*loss - b.hanging()
		b.Unmake()
		b.Unmake()
		if score > bestScore {
			best, bestScore = m, score
		}
	}
	b.Make(best)
	b.Make(game.NoMove)
}
