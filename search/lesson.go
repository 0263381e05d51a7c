package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
)

// Threads that share a search tell each other what deep nodes teach their
// histories. Without that each learns from only its part of the tree, so it
// orders and prunes worse, and the tree grows.
//
// A lesson is, from its low bits up: its kind (2), the bonus over bonusStep (8),
// and the indices of the tallies that it changes.
const (
	quietLesson = iota + 1
	noisyLesson

	bonusStep = 32
)

// lessonBits writes and reads a lesson's fields.
type lessonBits struct {
	word uint64
	used uint
}

func newLesson(kind uint64, bonus int) (b lessonBits) {
	b.put(kind, 2)
	b.put(uint64(uint8(bonus/bonusStep)), 8)
	return b
}

func (b *lessonBits) put(value uint64, width uint) {
	b.word |= value << b.used
	b.used += width
}

func (b *lessonBits) take(width uint) uint64 {
	value := b.word & (1<<width - 1)
	b.word >>= width
	return value
}

func (s *searcher) teachQuiet(f *frame, m chess.Move, bonus int, depth game.Depth) {
	b := newLesson(quietLesson, bonus)
	b.put(uint64(f.pos.Side()), 1)
	b.put(uint64(bit(f.threats.All, m.From())), 1)
	b.put(uint64(bit(f.threats.All, m.To())), 1)
	b.put(uint64(m.From()), 6)
	for _, move := range [...]pieceTo{pieceToOf(&f.pos, m), f.recent[0], f.recent[1], f.recent[3]} {
		b.put(uint64(move), pieceToBits)
	}
	s.port.SendHistory(share.HistoryUpdate(b.word), depth)
}

func (s *searcher) teachNoisy(pos *chess.Position, m chess.Move, bonus int, depth game.Depth) {
	b := newLesson(noisyLesson, bonus)
	b.put(uint64(pieceToOf(pos, m)), pieceToBits)
	b.put(uint64(pos.At(m.To()).Kind()), 3)
	s.port.SendHistory(share.HistoryUpdate(b.word), depth)
}

// learn makes the change that another thread made.
func (h *history) learn(lesson share.HistoryUpdate) {
	b := lessonBits{word: uint64(lesson)}
	switch kind, bonus := b.take(2), int(int8(b.take(8)))*bonusStep; kind {
	case quietLesson:
		side, fromThreat, toThreat, from, place := b.take(1), b.take(1), b.take(1), b.take(6), b.take(pieceToBits)
		h.quiet[side][fromThreat][from][place%64][toThreat].add(bonus)
		for range 3 {
			h.addContinuation(pieceTo(b.take(pieceToBits)), pieceTo(place), bonus)
		}
	case noisyLesson:
		h.noisy[b.take(pieceToBits)][b.take(3)].add(bonus)
	}
}
