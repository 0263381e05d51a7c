package samples

import (
	"encoding/binary"
	"math/bits"

	"brethren/internal/chess"
)

// Sample is a labelled position, flipped so that the side to move plays up the
// board. Its bytes, little-endian:
//
//	 0..7   the occupied squares, a1 first
//	 8..23  a Piece for each of them, low nibble first
//	24..25  the score in centipawns
//	26      the game's Result
//	27      a tag that the samples of one game share
type Sample [Size]byte

// Size is the bytes in a sample.
const Size = 28

// Piece is a kind (pawn 0 to king 5), plus Theirs if it is the opponent's.
type Piece uint8

const (
	King   Piece = 5
	Theirs Piece = 6
)

// Result is the half points that the side to move took from the game.
type Result uint8

const (
	Loss Result = iota
	Draw
	Win
)

// Of packs a position of at most 32 pieces, with a draw for its result.
func Of(position *chess.Position, score int16, tag uint8) Sample {
	var s Sample
	side, occupied := position.Side(), position.Occupied()
	if side == chess.Black {
		occupied = chess.Bitboard(bits.ReverseBytes64(uint64(occupied)))
	}
	binary.LittleEndian.PutUint64(s[:], uint64(occupied))
	for i := 0; occupied != 0; i, occupied = i+1, occupied&(occupied-1) {
		piece := position.At(occupied.First().Relative(side))
		code := Piece(piece.Kind() - chess.Pawn)
		if piece.Color() != side {
			code += Theirs
		}
		s[8+i/2] |= byte(code) << (i % 2 * 4)
	}
	binary.LittleEndian.PutUint16(s[24:], uint16(score))
	s[26], s[27] = byte(Draw), tag
	return s
}

// Occupied is the set of squares that hold a piece.
func (s *Sample) Occupied() uint64 { return binary.LittleEndian.Uint64(s[:]) }

// Count is the number of pieces, kings included.
func (s *Sample) Count() int { return bits.OnesCount64(s.Occupied()) }

// Piece is the piece on the i-th occupied square.
func (s *Sample) Piece(i int) Piece { return Piece(s[8+i>>1&15] >> (i & 1 * 4) & 15) }

// Score is the label, in centipawns for the side to move.
func (s *Sample) Score() int { return int(int16(binary.LittleEndian.Uint16(s[24:]))) }

// Result is how the sample's game ended for the side to move.
func (s *Sample) Result() Result { return Result(s[26]) }

// SetResult records how the game ended for the side to move.
func (s *Sample) SetResult(result Result) { s[26] = byte(result) }

// Tag is the same throughout a game, so that whole games can be held out.
func (s *Sample) Tag() uint8 { return s[27] }

// Kings returns the squares of the side to move's king and of the opponent's.
func (s *Sample) Kings() (ours, theirs int) {
	// Kings usually stand near their own back ranks, so count the squares from those ends.
	low, high := s.Occupied(), bits.Reverse64(s.Occupied())
	for range s.index(King) {
		low &= low - 1
	}
	for range s.Count() - 1 - s.index(Theirs+King) {
		high &= high - 1
	}
	return bits.TrailingZeros64(low), 63 - bits.TrailingZeros64(high)
}

// nibbleOnes has the lowest bit of each nibble.
const nibbleOnes = 0x1111111111111111

// words returns the nibbles of pieces 0 to 15 and 16 to 31. Those past the last piece are zero.
func (s *Sample) words() (low, high uint64) {
	used := uint(4 * s.Count())
	return binary.LittleEndian.Uint64(s[8:]) & (1<<used - 1), binary.LittleEndian.Uint64(s[16:]) & (1<<(max(used, 64)-64) - 1)
}

// matches sets the lowest bit of each nibble that equals the piece.
func matches(word uint64, piece Piece) uint64 {
	x := word ^ uint64(piece)*nibbleOnes
	return ^(x | x>>1 | x>>2 | x>>3) & nibbleOnes
}

// index is the i at which Piece(i) is the given king.
func (s *Sample) index(king Piece) int {
	low, high := s.words()
	i := bits.TrailingZeros64(matches(low, king))
	return (i + i/64*bits.TrailingZeros64(matches(high, king))) / 4
}

// valid reports whether the trainer can use the sample. It runs on every read, so it tests sixteen
// pieces at a time.
func (s *Sample) valid() bool {
	low, high := s.words()
	once := func(king Piece) bool { return bits.OnesCount64(matches(low, king)|matches(high, king)<<1) == 1 }
	aboveEleven := (low&(low>>1) | high&(high>>1)) & (4 * nibbleOnes)
	return s.Count() <= 32 && s.Result() <= Win && aboveEleven == 0 && once(King) && once(Theirs+King)
}
