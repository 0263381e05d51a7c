package board

import (
	"strconv"

	"brethren/internal/game"
)

// Square is an index into a 32×32 mailbox. The board starts two squares in from the corner, so that
// edge guards can surround it and no leap leaves the mailbox.
type Square int

const (
	// Squares bounds every Square.
	Squares = stride * stride
	// NoSquare is on no board.
	NoSquare Square = 0

	stride     = 32
	margin     = 2
	squareMask = Squares - 1
)

// SquareAt returns the square on a file and rank, both from 0.
func SquareAt(file, rank int) Square { return Square((rank+margin)*stride + file + margin) }

// File counts from 0 at the first player's left.
func (s Square) File() int { return int(s&(stride-1)) - margin }

// Rank counts from 0 at the first player's side.
func (s Square) Rank() int { return int(s>>5) - margin }

func (s Square) String() string { return string(rune('a'+s.File())) + strconv.Itoa(s.Rank()+1) }

// Distance counts a king's steps between two squares.
func Distance(a, b Square) int {
	files, ranks := a.File()-b.File(), a.Rank()-b.Rank()
	return max(files, -files, ranks, -ranks)
}

// steps has the offset of each variant.Direction, for the first player. The first four are positive,
// and are the axes. d^4 is the opposite of d, and d^2 is at right angles to it.
var steps = [8]Square{1, stride + 1, stride, stride - 1, -1, -stride - 1, -stride, -stride + 1}

// leaps has the offsets of moves that cannot be blocked: the jump to the second square in each
// direction, the knight's moves and, from firstLionStep on, a lion's first steps. Entry i^4 is the
// opposite of entry i.
var leaps = [32]Square{
	2, 2*stride + 2, 2 * stride, 2*stride - 2, -2, -2*stride - 2, -2 * stride, -2*stride + 2,
	stride + 2, 2*stride + 1, 2*stride - 1, stride - 2, -stride - 2, -2*stride - 1, -2*stride + 1, -stride + 2,
	1, stride + 1, stride, stride - 1, -1, -stride - 1, -stride, -stride + 1,
}

const (
	firstLionStep = 16
	// Sets of entries of leaps.
	forwardKnight = 1<<9 | 1<<10 // the first player's
	lionLeaps     = 1<<24 - 1
)

// along returns a square's coordinate along an axis: its file or rank, or for a diagonal axis the
// number of the diagonal that crosses it there. So the result also identifies the line at right angles
// to the axis. A diagonal step changes it by two.
func along(axis int, s Square) int { return int(alongTable[s&squareMask][axis&3]) }

var alongTable = func() (table [Squares][4]uint8) {
	for s := range table {
		file, rank := uint8(s%stride), uint8(s/stride)
		table[s] = [4]uint8{file, rank + file, rank, rank + stride - 1 - file}
	}
	return table
}()

// slideTo returns the square with the given coordinate, on the line through s along the axis.
func slideTo(axis int, s Square, place uint8) Square {
	return s + Square((int(place)-along(axis, s))>>(axis&1))*steps[axis&3]
}

// squareSet is a set of squares.
type squareSet [Squares / 64]uint64

func (set *squareSet) has(s Square) bool { return set[s&squareMask>>6]>>(s&63)&1 != 0 }

func (set *squareSet) add(s Square) { set[s&squareMask>>6] |= 1 << (s & 63) }

// NewMove packs a move into 30 bits. Via is where a lion captures on its way,
// else NoSquare. A move that ends where it began is a pass, or with a via a
// capture without moving.
func NewMove(from, via, to Square) game.Move { return game.Move(from | to<<10 | via<<20) }

// From is where a move starts.
func From(m game.Move) Square { return Square(m) & squareMask }

// To is where a move ends.
func To(m game.Move) Square { return Square(m>>10) & squareMask }

// Via is where a lion captures on its way, else NoSquare.
func Via(m game.Move) Square { return Square(m>>20) & squareMask }
