package chess

import "math/bits"

// Perft counts the leaves at the given depth, without a table.
func (p *Position) Perft(depth int) uint64 { return p.HashedPerft(depth, nil) }

// PerftTable remembers the counts of subtrees. Make one of any length.
type PerftTable []struct{ key, count uint64 }

// HashedPerft is Perft with a hash table, so that a transposition's subtree is counted only once.
func (p *Position) HashedPerft(depth int, table PerftTable) uint64 {
	if depth <= 0 {
		return 1
	}
	frames := make([]perftFrame, depth)
	frames[0].position = *p
	return perft(frames, table)
}

type perftFrame struct {
	position Position
	list     MoveList
}

// perft counts below the first frame's position, a ply for each frame.
func perft(frames []perftFrame, table PerftTable) uint64 {
	p, list := &frames[0].position, &frames[0].list
	if len(frames) == 1 {
		return uint64(p.CountMoves())
	}
	key := p.key ^ Mix(uint64(len(frames)))
	slot, _ := bits.Mul64(key, uint64(len(table)))
	if len(table) > 0 && table[slot].key == key {
		return table[slot].count
	}
	var count uint64
	p.Generate(list)
	for _, m := range list.Slice() {
		p.Make(m, &frames[1].position)
		count += perft(frames[1:], table)
	}
	if len(table) > 0 {
		table[slot].key, table[slot].count = key, count
	}
	return count
}
