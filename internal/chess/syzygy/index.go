package syzygy

import (
	"errors"
	"math/bits"
	"slices"
)

// indexer computes a position's index in one part of a table. The pieces are divided into groups, and the
// index is a mixed-radix number with a digit for each group. The board is mirrored to normalise the first
// group, which is one side's pawns, or else three different pieces, or else the kings. Each later group is
// a set of identical pieces on the remaining squares.
type indexer struct {
	pieces []piece
	groups []group
	size   uint64
}

type group struct {
	start, end int // in pieces
	weight     uint64
	pawns      bool
}

// newIndexer groups the pieces. leadPlace is the position of the first group's digit, counted from the
// least significant, and pawnPlace that of the other side's pawns. With pawns, file is the leading pawn's
// file.
func newIndexer(pieces []piece, all material, leadPlace, pawnPlace, file int) (indexer, error) {
	x := indexer{pieces: pieces, groups: groupPieces(pieces, all), size: 1}
	lead := x.groups[0]
	if lead.pawns != all.hasPawns() || lead.pawns && lead.end != all.count(pieces[0]) {
		return x, errors.New("its pieces are out of order")
	}
	next, free := 1, 64-lead.end
	if len(x.groups) > 1 && x.groups[1].pawns {
		next, free = 2, 64-x.groups[1].end
	} else {
		pawnPlace = -1
	}
	if leadPlace >= len(x.groups) || pawnPlace >= len(x.groups) || leadPlace == pawnPlace {
		return x, errors.New("its groups are out of order")
	}
	for place := range x.groups {
		var g *group
		var ways uint64
		switch place {
		case leadPlace:
			g, ways = &x.groups[0], lead.leadWays(file)
		case pawnPlace:
			g = &x.groups[1]
			ways = choose[g.end-g.start][48-lead.end]
		default:
			g = &x.groups[next]
			ways = choose[g.end-g.start][free]
			next, free = next+1, free-(g.end-g.start)
		}
		g.weight = x.size
		x.size *= ways
	}
	return x, nil
}

func groupPieces(pieces []piece, all material) (groups []group) {
	start := 0
	if !all.hasPawns() {
		start = 2
		if all.hasUniquePiece() {
			start = 3
		}
		groups = append(groups, group{end: start})
	}
	for start < len(pieces) {
		end := start + 1
		for end < len(pieces) && pieces[end] == pieces[start] {
			end++
		}
		groups = append(groups, group{start: start, end: end, pawns: pieces[start]&^black == pawn})
		start = end
	}
	return groups
}

func (g group) leadWays(file int) uint64 {
	switch {
	case g.pawns:
		return leaderWays[g.end][file]
	case g.end == 3:
		return triples
	}
	return kingPairs
}

// leader is the square of the leading pawn.
func leader(pawns uint64) int {
	best := bits.TrailingZeros64(pawns)
	for ; pawns != 0; pawns &= pawns - 1 {
		if square := bits.TrailingZeros64(pawns); pawnRoom[square] > pawnRoom[best] {
			best = square
		}
	}
	return best
}

func (x *indexer) index(p *placement) uint64 {
	var room [MaxPieces]int
	squares := room[:len(x.pieces)]
	var taken uint64
	for i, m := range x.pieces {
		squares[i] = bits.TrailingZeros64(p[m] &^ taken)
		taken |= 1 << squares[i]
	}
	lead := x.groups[0]
	var index uint64
	if lead.pawns {
		index = leadPawns(squares, lead.end, leader(p[x.pieces[0]]))
	} else {
		index = leadPieces(squares, lead.end)
	}
	index *= lead.weight

	taken = setOf(squares[:lead.end])
	for _, g := range x.groups[1:] {
		set := setOf(squares[g.start:g.end])
		skipped := taken
		if g.pawns {
			skipped |= 0xff
		}
		index += g.weight * combination(set, skipped)
		taken |= set
	}
	return index
}

func setOf(squares []int) (set uint64) {
	for _, square := range squares {
		set |= 1 << square
	}
	return set
}

// combination is a set's index among all sets of its size that avoid the skipped squares.
func combination(set, skipped uint64) (n uint64) {
	for k := 1; set != 0; k, set = k+1, set&(set-1) {
		lower := set&-set - 1
		n += choose[k][bits.OnesCount64(lower&^skipped)]
	}
	return n
}

func reflect(squares []int, mirror int) {
	for i := range squares {
		squares[i] ^= mirror
	}
}

// leadPawns mirrors the leading pawn to the queenside, and returns the index of the first n pieces.
func leadPawns(squares []int, n, leader int) uint64 {
	if leader&7 > 3 {
		reflect(squares, mirrorFiles)
		leader ^= mirrorFiles
	}
	var followers uint64
	for _, square := range squares[:n] {
		if square != leader {
			followers |= 1 << pawnRoom[square]
		}
	}
	return leaderStart[n][leader] + combination(followers, 0)
}

// leadPieces mirrors the first piece into the triangle a1-d1-d4. If one of the first n pieces is off the
// diagonal a1-h8, it mirrors the first such below it. It returns the index of those n.
func leadPieces(squares []int, n int) uint64 {
	if squares[0]&7 > 3 {
		reflect(squares, mirrorFiles)
	}
	if squares[0]>>3 > 3 {
		reflect(squares, mirrorRanks)
	}
	off := slices.IndexFunc(squares[:n], func(square int) bool { return height(square) != 0 })
	if off >= 0 && height(squares[off]) > 0 {
		for i, square := range squares {
			squares[i] = transposed(square)
		}
	}
	if n == 2 {
		return uint64(kingPair[triangle[squares[0]]][squares[1]])
	}
	return tripleIndex(squares[0], squares[1], squares[2], off)
}

func tripleIndex(a, b, c, off int) uint64 {
	// A later piece's number skips the squares of the earlier ones.
	skipB := bits.OnesCount64(1 << a & (1<<b - 1))
	skipC := bits.OnesCount64((1<<a | 1<<b) & (1<<c - 1))
	switch off {
	case 0:
		return (triangle[a]*63+uint64(b-skipB))*62 + uint64(c-skipC)
	case 1:
		return firstOff + (uint64(a>>3)*belowSquares+below[b])*62 + uint64(c-skipC)
	}
	pair := uint64(a>>3*7 + b>>3 - skipB)
	if off == 2 {
		return firstOff + secondOff + pair*belowSquares + below[c]
	}
	return firstOff + secondOff + thirdOff + pair*6 + uint64(c>>3-skipC)
}
