package datagen

import (
	"math/rand/v2"

	"brethren/internal/chess"
	"brethren/internal/lab/book"
)

// opening picks a game's first position. Of every twenty, nine are the start position (or from the
// book), three are Chess960, four have unequal material and four are endings.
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

// withOdds removes random pieces, usually of about the same total value, from the two sides.
func withOdds(random *rand.Rand, start *chess.Position) chess.Position {
	for {
		var placements []chess.Placement
		share := 0.1 + 0.3*random.Float64()
		for squares := start.Occupied(); squares != 0; squares &= squares - 1 {
			placement := chess.Placement{Piece: start.At(squares.First()), Square: squares.First()}
			if placement.Piece.Kind() == chess.King || random.Float64() > share {
				placements = append(placements, placement)
			}
		}
		if position, ok := chess.FromPlacements(start.Side(), placements); ok && (lead(placements) <= 200 || random.IntN(50) == 0) {
			return position
		}
	}
}

// ending scatters a few pieces, with pawns mostly in their own half.
func ending(random *rand.Rand) chess.Position {
	pieces := []chess.Kind{chess.Knight, chess.Knight, chess.Bishop, chess.Bishop, chess.Rook, chess.Rook, chess.Rook, chess.Queen}
	for {
		var placements []chess.Placement
		var taken chess.Bitboard
		place := func(color chess.Color, kind chess.Kind, rank int) {
			if square := chess.MakeSquare(random.IntN(8), rank).Relative(color); !taken.Has(square) {
				placements, taken = append(placements, chess.Placement{Piece: chess.MakePiece(color, kind), Square: square}), taken|square.Bit()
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
		position, ok := chess.FromPlacements(chess.Color(random.IntN(2)), placements)
		if ok && (lead(placements) <= 250 || random.IntN(6) == 0) {
			return position
		}
	}
}

// lead is the size of the difference in material.
func lead(placements []chess.Placement) int {
	var worth [2]int
	for _, placement := range placements {
		worth[placement.Piece.Color()] += placement.Piece.Kind().Value()
	}
	return max(worth[0]-worth[1], worth[1]-worth[0])
}
