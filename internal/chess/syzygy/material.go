package syzygy

import (
	"math/bits"
	"strings"

	"brethren/internal/chess"
)

// MaxPieces is the number of pieces in the largest tables that exist.
const MaxPieces = 7

// piece is a piece as the files number it: 1 to 6 for White's pawn to king, and 8 more for Black's.
type piece uint8

const (
	pawn  piece = 1
	queen piece = 5
	king  piece = 6
	black piece = 8

	letters = " PNBRQK"
)

// placement holds the squares of each piece, as bitboards with a1 in bit 0.
type placement [16]uint64

// swapped is the same position with the colours exchanged.
func (p *placement) swapped() (s placement) {
	for m := pawn; m <= king; m++ {
		s[m], s[m|black] = bits.ReverseBytes64(p[m|black]), bits.ReverseBytes64(p[m])
	}
	return s
}

func placementOf(pos *chess.Position) (p placement) {
	for kind := chess.Pawn; kind <= chess.King; kind++ {
		p[kind], p[piece(kind)|black] = uint64(pos.Pieces(chess.White, kind)), uint64(pos.Pieces(chess.Black, kind))
	}
	return p
}

// material counts each piece in four bits. The files number the pieces as package chess does.
type material chess.Material

const bareKings = material(1)<<(4*king) | material(1)<<(4*(king|black))

func one(m piece) material { return 1 << (4 * m) }

func (m material) count(of piece) int { return int(m >> (4 * of) & 15) }

func (m material) swapped() material { return m<<32 | m>>32 }

func (m material) hasPawns() bool { return m.count(pawn)+m.count(pawn|black) > 0 }

func (m material) pieces() (n int) {
	for ; m != 0; m >>= 4 {
		n += int(m & 15)
	}
	return n
}

// hasUniquePiece reports that a side has exactly one piece of some kind other than the king.
func (m material) hasUniquePiece() bool {
	for kind := pawn; kind < king; kind++ {
		if m.count(kind) == 1 || m.count(kind|black) == 1 {
			return true
		}
	}
	return false
}

// String is the table's name: the side with more pieces first, else the one with
// the better pieces.
func (m material) String() string {
	first, second := m&(1<<32-1), m>>32
	if first.pieces() < second.pieces() || first.pieces() == second.pieces() && first < second {
		m = m.swapped()
	}
	return chess.Material(m).String()
}

// parseMaterial reads a name such as KRPvKR, in either case.
func parseMaterial(name string) (m material, ok bool) {
	first, second, _ := strings.Cut(strings.ToUpper(name), "V")
	if len(first)+len(second) > MaxPieces {
		return 0, false
	}
	for colour, side := range []string{first, second} {
		for _, letter := range side {
			kind := strings.IndexRune(letters, letter)
			if kind < int(pawn) {
				return 0, false
			}
			m += one(piece(kind) + piece(colour)*black)
		}
	}
	return m, m.count(king) == 1 && m.count(king|black) == 1 && m != bareKings
}

// successors lists the material that can remain after one capture or one promotion.
func (m material) successors() (next []material) {
	for _, colour := range []piece{0, black} {
		for kind := pawn; kind <= queen; kind++ {
			if m.count(kind|colour) > 0 {
				next = append(next, m-one(kind|colour))
			}
			if kind != pawn && m.count(pawn|colour) > 0 {
				next = append(next, m-one(pawn|colour)+one(kind|colour))
			}
		}
	}
	return next
}
