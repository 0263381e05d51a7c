package chess

import "math/bits"

// Square counts from a1 = 0 along the ranks to h8 = 63.
type Square uint8

// NoSquare is the absence of a square.
const NoSquare Square = 64

// MakeSquare takes a file and a rank from 0 to 7.
func MakeSquare(file, rank int) Square { return Square(rank<<3 | file) }

// ParseSquare reads a square such as "e4".
func ParseSquare(text string) (Square, bool) {
	if len(text) != 2 || text[0]-'a' > 7 || text[1]-'1' > 7 {
		return NoSquare, false
	}
	return MakeSquare(int(text[0]-'a'), int(text[1]-'1')), true
}

// File is 0 for the a-file.
func (s Square) File() int { return int(s & 7) }

// Rank is 0 for the first rank.
func (s Square) Rank() int { return int(s >> 3) }

// Relative is the square from the given side's point of view: flipped vertically for Black.
func (s Square) Relative(c Color) Square { return s ^ Square(c)*56 }

// Bit is the set of this square alone.
func (s Square) Bit() Bitboard { return 1 << (s & 63) }

func (s Square) String() string {
	if s >= NoSquare {
		return "-"
	}
	return string([]byte{'a' + byte(s.File()), '1' + byte(s.Rank())})
}

// Distance is the number of king moves between two squares.
func Distance(a, b Square) int {
	files, ranks := a.File()-b.File(), a.Rank()-b.Rank()
	return max(files, -files, ranks, -ranks)
}

// Bitboard is a set of squares. Walk one with
//
//	for b := set; b != 0; b &= b - 1 { square := b.First() }
type Bitboard uint64

// Sets of squares.
const (
	FileA        Bitboard = 0x0101010101010101
	FileH                 = FileA << 7
	Rank1        Bitboard = 0xff
	Rank8                 = Rank1 << 56
	LightSquares Bitboard = 0x55aa55aa55aa55aa
	DarkSquares           = ^LightSquares
	everywhere            = ^Bitboard(0)
	lastRanks             = Rank1 | Rank8
)

// Has reports whether the square is in the set.
func (b Bitboard) Has(s Square) bool { return b&(1<<(s&63)) != 0 }

// Count is the size of the set.
func (b Bitboard) Count() int { return bits.OnesCount64(uint64(b)) }

// Several reports whether the set has more than one square.
func (b Bitboard) Several() bool { return b&(b-1) != 0 }

// First is the lowest square of the set, or NoSquare.
func (b Bitboard) First() Square { return Square(bits.TrailingZeros64(uint64(b))) }

// Last is the highest square of a set that is not empty.
func (b Bitboard) Last() Square { return Square(bits.Len64(uint64(b)) - 1) }

// Forward moves the set a rank up the given side's board. The set must have
// nothing on that side's last rank.
func (b Bitboard) Forward(c Color) Bitboard {
	return Bitboard(bits.RotateLeft64(uint64(b), 8-16*int(c)))
}

// PawnAttacks is all that these pawns of the given side attack.
func (b Bitboard) PawnAttacks(c Color) Bitboard {
	b = b.Forward(c)
	return b&^FileA>>1 | b&^FileH<<1
}

// relativeRank is the rank with the given number from a side's own end.
func relativeRank(c Color, rank int) Bitboard { return Rank1 << (MakeSquare(0, rank).Relative(c) & 63) }
