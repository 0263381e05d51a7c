package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
)

// Threads that share a search send each other the history updates of deep nodes. Otherwise each thread's
// histories would reflect only its own part of the tree, it would order and prune worse, and the tree
// would grow.
//
// An update holds, from its low bits up: its kind (2 bits), the bonus divided by bonusStep (8), and the
// indices of the history entries that it changes.
const (
	quietUpdate = iota + 1
	noisyUpdate

	bonusStep = 32
)

// updateBits writes and reads the fields of a history update.
type updateBits struct {
	word uint64
	used uint
}

func newUpdate(kind uint64, bonus int) (b updateBits) {
	b.put(kind, 2)
	b.put(uint64(uint8(bonus/bonusStep)), 8)
	return b
}

func (b *updateBits) put(value uint64, width uint) {
	b.word |= value << b.used
	b.used += width
}

func (b *updateBits) take(width uint) uint64 {
	value := b.word & (1<<width - 1)
	b.word >>= width
	return value
}

func (s *searcher) sendQuietUpdate(f *frame, m chess.Move, bonus int, depth game.Depth) {
	b := newUpdate(quietUpdate, bonus)
	b.put(uint64(f.pos.Side()), 1)
	b.put(uint64(bit(f.threats.All, m.From())), 1)
	b.put(uint64(bit(f.threats.All, m.To())), 1)
	b.put(uint64(m.From()), 6)
	for _, move := range [...]pieceTo{pieceToOf(&f.pos, m), f.recent[0], f.recent[1], f.recent[3]} {
		b.put(uint64(move), pieceToBits)
	}
	s.port.SendHistory(share.HistoryUpdate(b.word), depth)
}

func (s *searcher) sendNoisyUpdate(pos *chess.Position, m chess.Move, bonus int, depth game.Depth) {
	b := newUpdate(noisyUpdate, bonus)
	b.put(uint64(pieceToOf(pos, m)), pieceToBits)
	b.put(uint64(pos.At(m.To()).Kind()), 3)
	s.port.SendHistory(share.HistoryUpdate(b.word), depth)
}

// apply applies another thread's history update.
func (h *history) apply(update share.HistoryUpdate) {
	b := updateBits{word: uint64(update)}
	switch kind, bonus := b.take(2), int(int8(b.take(8)))*bonusStep; kind {
	case quietUpdate:
		side, fromThreat, toThreat, from, place := b.take(1), b.take(1), b.take(1), b.take(6), b.take(pieceToBits)
		h.quiet[side][fromThreat][from][place%64][toThreat].add(bonus)
		for range 3 {
			h.addContinuation(pieceTo(b.take(pieceToBits)), pieceTo(place), bonus)
		}
	case noisyUpdate:
		h.noisy[b.take(pieceToBits)][b.take(3)].add(bonus)
	}
}
