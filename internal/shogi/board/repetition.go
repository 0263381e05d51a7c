package board

import "brethren/internal/game"

// cyclePlies is how far back RepeatingMove looks.
const cyclePlies = 12

// reversible reports a move that later ones can undo.
func (r *record) reversible() bool { return r.move != game.NoMove && r.victim|r.taken == empty }

// Repeats returns the latest Ply at which the same position occurred, since the last null move.
func (b *Board) Repeats() (ply int, ok bool) {
	if b.seen[b.key%uint64(len(b.seen))] == 0 {
		return 0, false
	}
	for ply = len(b.history) - 1; ply >= 0 && b.history[ply].reversible(); ply-- {
		if b.history[ply].key == b.key {
			return ply, true
		}
	}
	return 0, false
}

// HistoryKey is a hash of the earlier positions that can still be repeated. It is zero if there are none.
func (b *Board) HistoryKey() (key uint64) {
	for ply := len(b.history) - 1; ply >= 0 && b.history[ply].reversible(); ply-- {
		key += (b.history[ply].key ^ b.history[ply].key>>32) * 0x9e3779b97f4a7c15
	}
	return key
}

// ReversibleSince reports that no capture or null move has been made since the given Ply.
func (b *Board) ReversibleSince(ply int) bool {
	for i := len(b.history) - 1; i >= ply; i-- {
		if !b.history[i].reversible() {
			return false
		}
	}
	return true
}

// RepeatingMove returns a move that repeats a recent position, or NoMove (upcoming repetition
// detection). One can exist only if the opponent's moves since that position cancel out, which is rare
// and cheap to test.
func (b *Board) RepeatingMove() game.Move {
	history, after := b.history, b.key
	var theirs uint64 // what the opponent's moves did to the key
	for ply := len(history) - 1; ply >= max(0, len(history)-cyclePlies) && history[ply].reversible(); ply -= 2 {
		theirs ^= history[ply].key ^ after ^ blackKey
		if theirs == 0 {
			if m := b.quietTo(history[ply].key); m != game.NoMove {
				return m
			}
		}
		if ply == 0 || !history[ply-1].reversible() {
			break
		}
		after = history[ply-1].key
	}
	return game.NoMove
}

// quietTo returns the quiet move that gives a key, or NoMove.
func (b *Board) quietTo(key uint64) game.Move {
	b.scratch = b.Quiets(b.scratch[:0])
	for _, m := range b.scratch {
		if id := b.at[From(m)]; b.key^blackKey^b.keyOf(id, From(m))^b.keyOf(id, To(m)) == key {
			return m
		}
	}
	return game.NoMove
}
