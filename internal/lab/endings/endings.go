package endings

import (
	"iter"
	"math/rand/v2"
	"strings"

	"brethren/internal/chess"
)

// pieces reads a name such as KRPvKR. The first side is White.
func parseMaterial(name string) (placements []chess.Placement) {
	white, black, _ := strings.Cut(name, "v")
	for color, side := range []string{white, black} {
		for _, letter := range side {
			kind := chess.Kind(strings.IndexRune(" PNBRQK", letter))
			placements = append(placements, chess.Placement{Piece: chess.MakePiece(chess.Color(color), kind)})
		}
	}
	return placements
}

// Random is a legal position of the named material, such as KRPvKR, with either
// side to move. The first side is White.
func Random(name string, rng *rand.Rand) chess.Position {
	placements := parseMaterial(name)
	for {
		for i := range placements {
			placements[i].Square = chess.Square(rng.IntN(64))
		}
		if pos, ok := chess.FromPlacements(chess.Color(rng.IntN(2)), placements); ok {
			return pos
		}
	}
}

// Families yields every legal position of the named material, without castling or en passant, grouped
// with its symmetric Images. If images is false, it yields one position of each group. A group may
// come twice. The slice is reused.
func Families(name string, images bool) iter.Seq[[]chess.Position] {
	return func(yield func([]chess.Position) bool) {
		w := walk{placements: parseMaterial(name), pawns: strings.Contains(name, "P"), images: images, yield: yield}
		w.place(0)
	}
}

type walk struct {
	placements    []chess.Placement
	pawns, images bool
	family        []chess.Position
	yield         func([]chess.Position) bool
}

// place tries every square for the pieces from index i on. To skip duplicates, White's king (piece 0)
// takes only one of each set of symmetric squares, and identical pieces stay in order.
func (w *walk) place(i int) bool {
	if i == len(w.placements) {
		return w.visit(chess.White) && w.visit(chess.Black)
	}
	var first chess.Square
	if i > 0 && w.placements[i].Piece == w.placements[i-1].Piece {
		first = w.placements[i-1].Square + 1
	}
	for square := first; square < chess.NoSquare; square++ {
		if i == 0 && (square.File() > 3 || !w.pawns && square.Rank() > square.File()) {
			continue
		}
		w.placements[i].Square = square
		if !w.place(i + 1) {
			return false
		}
	}
	return true
}

func (w *walk) visit(side chess.Color) bool {
	pos, legal := chess.FromPlacements(side, w.placements)
	switch {
	case !legal:
		return true
	case w.images:
		w.family = Images(pos, w.family[:0])
	default:
		w.family = append(w.family[:0], pos)
	}
	return w.yield(w.family)
}

// Images appends a position and its equivalents by symmetry: its mirror image, the board's other
// symmetries if there are no pawns, and then all of these with the colours swapped.
func Images(pos chess.Position, images []chess.Position) []chess.Position {
	symmetries := 8
	if pos.ByKind(chess.Pawn) != 0 {
		symmetries = 2
	}
	for _, swap := range []chess.Color{chess.White, chess.Black} {
		for symmetry := range symmetries {
			placements := make([]chess.Placement, 0, 32)
			for squares := pos.Occupied(); squares != 0; squares &= squares - 1 {
				piece, square := pos.At(squares.First()), transform(squares.First(), symmetry)
				placements = append(placements, chess.Placement{Piece: chess.MakePiece(piece.Color()^swap, piece.Kind()), Square: square.Relative(swap)})
			}
			image, _ := chess.FromPlacements(pos.Side()^swap, placements)
			images = append(images, image)
		}
	}
	return images
}

// transform applies one of the board's eight symmetries. The first two keep ranks.
func transform(square chess.Square, symmetry int) chess.Square {
	if symmetry&4 != 0 {
		square = chess.MakeSquare(square.Rank(), square.File())
	}
	return square ^ [...]chess.Square{0, 7, 56, 63}[symmetry&3]
}
