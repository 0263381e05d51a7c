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
	thinPercent   = 35  // of the pieces, those taken off at the start
	candidates    = 6   // sound quiet moves compared for each one played
	maxTradeValue = 500 // the most that a piece may be worth and still be traded
	hookTries     = 200 // squares tried for each hook mover
)

// Middlegame makes a position in which the armies are in contact and the hook movers are in the open.
// It removes some equal pieces from both sides, plays one or two random safe plies for each remaining
// piece, and then moves each hook mover to a safe square with high mobility. It does not use the
// search, so benchmarks keep their positions when the search changes.
func Middlegame(v *variant.Variant, random *rand.Rand) variant.Placement {
	b, pieces := New(v, thinned(v, random)), 0
	for _, set := range b.alive {
		pieces += bits.OnesCount64(set)
	}
	for range pieces + random.IntN(pieces/2+1) {
		m := b.trade()
		if m == game.NoMove {
			m = b.soundQuiet(random)
		}
		if m == game.NoMove {
			break
		}
		b.Make(m)
	}
	// Make does not check legality, so it can put a piece on any empty square. A null move then gives the
	// turn back.
	for range 2 {
		for _, s := range slices.Collect(b.Pieces(b.toMove)) {
			if b.pieceAt(s).traits&hookMover != 0 {
				b.placeHookMover(s, random)
			}
		}
		b.Make(game.NoMove)
	}
	return b.Placement()
}

// thinned returns the start position without some pairs of equal pieces on opposite squares.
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
	mover, victim := b.pieceAt(From(m)), b.pieceAt(To(m))
	switch {
	case Via(m) != NoSquare:
		return int(b.pieceAt(Via(m)).value)
	case victim.traits&royal != 0:
		return 1 << 20
	case b.Attacks(victim.side, To(m)):
		return int(victim.value - mover.value)
	}
	return int(victim.value + min(0, b.pieces[mover.promoted].value-mover.value))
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
		mover, victim := b.pieceAt(From(m)), b.pieceAt(To(m))
		if max(mover.value, victim.value) <= maxTradeValue && (mover.traits|victim.traits)&(royal|lion) == 0 && b.gain(m) >= 0 {
			return m
		}
	}
	return game.NoMove
}

// soundQuiet tries random quiet moves, and returns the one that leaves the least material hanging.
// Ties go to a forward move.
func (b *Board) soundQuiet(random *rand.Rand) game.Move {
	quiets, forward := b.Quiets(nil), 1-2*int(b.toMove)
	random.Shuffle(len(quiets), func(i, j int) { quiets[i], quiets[j] = quiets[j], quiets[i] })
	best, bestScore, sound := game.NoMove, math.MinInt, 0
	for _, m := range quiets {
		score := min(forward*(To(m).Rank()-From(m).Rank()), 1)
		if b.pieceAt(From(m)).traits&royal != 0 {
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

// placeHookMover tries random squares for the hook mover on from, and moves it to the best: one that
// gives it many moves and leaves little hanging on either side.
func (b *Board) placeHookMover(from Square, random *rand.Rand) {
	best, bestScore := game.NoMove, math.MinInt
	for range hookTries {
		to := SquareAt(random.IntN(b.variant.Files), random.IntN(b.variant.Ranks))
		if !b.isVacant(to) {
			continue
		}
		m := NewMove(from, NoSquare, to)
		b.Make(m)
		loss := b.hanging()
		b.Make(game.NoMove)
		score := 40*len(b.quietsOf(nil, b.pieceAt(to))) - 2*loss - b.hanging()
		b.Unmake()
		b.Unmake()
		if score > bestScore {
			best, bestScore = m, score
		}
	}
	b.Make(best)
	b.Make(game.NoMove)
}
