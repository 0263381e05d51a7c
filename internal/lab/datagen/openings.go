package datagen

import (
	"math/rand/v2"

	"brethren/internal/chess"
	"brethren/internal/lab/book"
)

// opening deals a game's first position. Of twenty, nine come from the usual
// start (or the book), three from Chess960, four give odds and four are endings.
func opening(random *rand.Rand, starts []chess.Position) chess.Position {
	start, _ := chess.ParseFEN(chess.StartFEN, true) // a constant
	if len(starts) > 0 {
		start = starts[random.IntN(len(starts))]
	}
	switch roll := random.IntN(20); {
	case roll < 9:
		return start
	case roll < 12:
		return book.Chess960(book.BackRank(random), book.BackRank(random))
	case roll < 16:
		return withOdds(random, &start)
	}
	return ending(random)
}

// withOdds takes different men of about the same worth from the two sides.
func withOdds(random *rand.Rand, start *chess.Position) chess.Position {
	for {
		var men []chess.Placement
		share := 0.1 + 0.3*random.Float64()
		for squares := start.Occupied(); squares != 0; squares &= squares - 1 {
			man := chess.Placement{Piece: start.At(squares.First()), Square: squares.First()}
			if man.Piece.Kind() == chess.King || random.Float64() > share {
				men = append(men, man)
			}
		}
		if position, ok := chess.FromPlacements(start.Side(), men); ok && (lead(men) <= 200 || random.IntN(50) == 0) {
			return position
		}
	}
}

// ending scatters a few men, with pawns mostly in their own half.
func ending(random *rand.Rand) chess.Position {
	pieces := []chess.Kind{chess.Knight, chess.Knight, chess.Bishop, chess.Bishop, chess.Rook, chess.Rook, chess.Rook, chess.Queen}
	for {
		var men []chess.Placement
		var taken chess.Bitboard
		place := func(color chess.Color, kind chess.Kind, rank int) {
			if square := chess.MakeSquare(random.IntN(8), rank).Relative(color); !taken.Has(square) {
				men, taken = append(men, chess.Placement{Piece: chess.MakePiece(color, kind), Square: square}), taken|square.Bit()
			}
		}
		pawns, others := random.IntN(6), random.IntN(3)
		for color := chess.White; color <= chess.Black; color++ {
			place(color, chess.King, min(random.IntN(8), random.IntN(8)))
			for range pawns + random.IntN(3) {
				place(color, chess.Pawn, 1+min(random.IntN(6), random.IntN(6)))
			}
			for range others + random.IntN(3)/2 {
				place(color, pieces[random.IntN(len(pieces))], random.IntN(8))
			}
		}
		position, ok := chess.FromPlacements(chess.Color(random.IntN(2)), men)
		if ok && (lead(men) <= 250 || random.IntN(6) == 0) {
			return position
		}
	}
}

// lead is the size of the difference in material.
func lead(men []chess.Placement) int {
	var worth [2]int
	for _, man := range men {
		worth[man.Piece.Color()] += man.Piece.Kind().Value()
	}
	return max(worth[0]-worth[1], worth[1]-worth[0])
}
