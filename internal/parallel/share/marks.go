package share

import (
	"sync/atomic"

	"brethren/internal/game"
)

// Mark is an ABDADA mark. It tells other threads that reach a node that one of its moves is being
// searched, or has failed low.
type Mark struct {
	Key   uint64 // see MoveKey
	State MarkState
	Depth game.Depth // the node's
	Score game.Score // of a refuted move; never decisive
}

// MarkState is what a Mark says.
type MarkState uint8

const (
	// Free says nothing. Sent to others, it withdraws a claim.
	Free MarkState = iota
	// Claimed says that a thread is searching the move.
	Claimed
	// Refuted says that the move scores at most Score.
	Refuted
)

// MoveKey names a move at the node with the given key.
func MoveKey(key uint64, move game.Move) uint64 {
	spread := (uint64(move) + 1) * 0x9e3779b97f4a7c15
	return key ^ spread ^ spread>>32
}

// marks is a hash table of the latest marks, from local and remote threads. The key's low bits select a
// word, which holds
//
//	the key's high bits (30) | state (2) | depth (8) | score (16) | tick (8)
//
// The tick lets a claim expire if the message that ends it is lost.
type marks struct {
	words [1 << 13]uint64
	tick  atomic.Uint32
}

const (
	markKeyShift = 34
	// A claim expires after claimTicks calls of Hub.Tick, unless it is repeated.
	claimTicks = 40
)

func (m *marks) word(key uint64) *uint64 { return &m.words[key%uint64(len(m.words))] }

//go:norace
func (m *marks) get(key uint64) Mark {
	word := *m.word(key)
	mark := Mark{key, MarkState(word >> 32 & 3), game.Depth(uint8(word >> 24)), game.Score(int16(word >> 8))}
	if (word^key)>>markKeyShift != 0 || mark.State == Claimed && uint8(m.tick.Load())-uint8(word) >= claimTicks {
		return Mark{Key: key}
	}
	return mark
}

//go:norace
func (m *marks) put(mark Mark) {
	if mark.State != Free || m.get(mark.Key).State == Claimed {
		*m.word(mark.Key) = mark.Key>>markKeyShift<<markKeyShift | uint64(mark.State&3)<<32 |
			uint64(uint8(mark.Depth))<<24 | uint64(uint16(mark.Score))<<8 | uint64(uint8(m.tick.Load()))
	}
}

//go:norace
func (m *marks) clear() { clear(m.words[:]) }

// Tick advances the clock by which claims expire.
func (h *Hub) Tick() {
	h.marks.tick.Add(1)
	h.Notify()
}

// ReceiveMark stores a mark from another worker.
func (h *Hub) ReceiveMark(mark Mark) { h.marks.put(mark) }
