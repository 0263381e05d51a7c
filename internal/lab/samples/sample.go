package samples

import (
	"encoding/binary"
	"math/bits"

	"brethren/internal/chess"
)

// Sample is a labelled position, turned so that the side to move plays up the
// board. Its bytes, little-endian:
//
//	 0..7   the occupied squares, a1 first
//	 8..23  a Piece for each of them, low nibble first
//	24..25  the score in centipawns
//	26      the game's Result
//	27      a tag that the samples of one game share
type Sample [size]byte

const size = 28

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

// valid reports whether the trainer can take the sample.
func (s *Sample) valid() bool {
	pieces := bits.OnesCount64(s.Occupied())
	if pieces > 32 || s.Result() > Win {
		return false
	}
	var count [16]uint8
	for i := range pieces {
		count[s.Piece(i)]++
	}
	return count[King] == 1 && count[Theirs+King] == 1 && count[12]|count[13]|count[14]|count[15] == 0
}
