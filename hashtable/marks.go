package hashtable

import "sync/atomic"

// marks records which moves some thread, here or on another worker, is
// searching now (ABDADA). A word holds a mark's high bits and the tick at
// which it was set, so that a mark whose release was lost expires. A wrong
// answer only changes the order of moves.
type marks struct {
	words [1 << 13]uint64
	tick  atomic.Uint32
}

const (
	tickMask = 0xffff
	// markTicks is a mark's life, in calls of Table.Tick.
	markTicks = 50
)

func (m *marks) word(mark uint64) *uint64 { return &m.words[mark%uint64(len(m.words))] }

//go:norace
func (m *marks) has(mark uint64) bool {
	word := *m.word(mark)
	return (word^mark)&^tickMask == 0 && (uint64(m.tick.Load())-word)&tickMask < markTicks
}

//go:norace
func (m *marks) set(mark uint64) { *m.word(mark) = mark&^tickMask | uint64(m.tick.Load())&tickMask }

//go:norace
func (m *marks) unset(mark uint64) {
	if word := m.word(mark); (*word^mark)&^tickMask == 0 {
		*word = 0
	}
}

//go:norace
func (m *marks) clear() { clear(m.words[:]) }

// Tick advances the clock by which busy marks expire.
func (t *Table) Tick() { t.marks.tick.Add(1) }

// Mark applies another worker's claims and releases, as its Port gave them.
func (t *Table) Mark(claimed, released []uint64) {
	for _, mark := range released {
		t.marks.unset(mark)
	}
	for _, mark := range claimed {
		t.marks.set(mark)
	}
}
