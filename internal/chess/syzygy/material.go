package syzygy

import (
	"math/bits"
	"strings"

	"brethren/internal/chess"
)

// MaxMen is the size of the largest tables that exist.
const MaxMen = 7

// man is a piece as the files name it: 1 to 6 for White's pawn to king, and 8
// more for Black's.
type man uint8

const (
	pawn  man = 1
	queen man = 5
	king  man = 6
	black man = 8

	letters = " PNBRQK"
)

// placement holds the squares of each man, as bitboards with a1 in bit 0.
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
		p[kind], p[man(kind)|black] = uint64(pos.Pieces(chess.White, kind)), uint64(pos.Pieces(chess.Black, kind))
	}
	return p
}

// material counts each man in four bits: the files number them as chess does.
type material chess.Material

const bareKings = material(1)<<(4*king) | material(1)<<(4*(king|black))

func one(m man) material { return 1 << (4 * m) }

func (m material) count(of man) int { return int(m >> (4 * of) & 15) }

func (m material) swapped() material { return m<<32 | m>>32 }

func (m material) hasPawns() bool { return m.count(pawn)+m.count(pawn|black) > 0 }

func (m material) men() (n int) {
	for ; m != 0; m >>= 4 {
		n += int(m & 15)
	}
	return n
}

// hasSingleton reports a man other than the kings that has no twin.
func (m material) hasSingleton() bool {
	for kind := pawn; kind < king; kind++ {
		if m.count(kind) == 1 || m.count(kind|black) == 1 {
			return true
		}
	}
	return false
}

// String is the table's name: the side with more men first, else the one with
// the better men.
func (m material) String() string {
	first, second := m&(1<<32-1), m>>32
	if first.men() < second.men() || first.men() == second.men() && first < second {
		m = m.swapped()
	}
	return chess.Material(m).String()
}

// parseMaterial reads a name such as KRPvKR, in either case.
func parseMaterial(name string) (m material, ok bool) {
	first, second, _ := strings.Cut(strings.ToUpper(name), "V")
	if len(first)+len(second) > MaxMen {
		return 0, false
	}
	for colour, side := range []string{first, second} {
		for _, letter := range side {
			kind := strings.IndexRune(letters, letter)
			if kind < int(pawn) {
				return 0, false
			}
			m += one(man(kind) + man(colour)*black)
		}
	}
	return m, m.count(king) == 1 && m.count(king|black) == 1 && m != bareKings
}

// successors lists what one capture or one promotion leaves.
func (m material) successors() (next []material) {
	for _, colour := range []man{0, black} {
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
