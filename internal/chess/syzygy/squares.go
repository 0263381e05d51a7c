package syzygy

// The numberings of squares that the index is built from. Squares run from a1
// (0) along the ranks to h8 (63).

const (
	mirrorFiles = 7  // xor swaps the a and h files
	mirrorRanks = 56 // xor swaps the first and last ranks

	belowSquares = 28 // below the diagonal a1-h8
	kingPairs    = 462
	// The ways to place three different pieces, by the first that is off the diagonal.
	firstOff  = 6 * 63 * 62
	secondOff = 4 * belowSquares * 62
	thirdOff  = 4 * 7 * belowSquares
	noneOff   = 4 * 7 * 6
	triples   = firstOff + secondOff + thirdOff + noneOff
)

var (
	choose   [MaxPieces][65]uint64 // choose[k][n] ways to take k of n
	below    [64]uint64            // numbers the squares below the diagonal
	triangle [64]uint64            // numbers b1-d1-d3, then a1-d4
	kingPair [10][64]uint16        // by the first king's place in the triangle

	// pawnRoom is how many squares are left for a side's other pawns if the one
	// here leads. The leader is nearest to an edge file, then to rank 2.
	pawnRoom [64]int
	// leaderStart[n][square] is the first index of n pawns led from the square,
	// and leaderWays[n][file] counts the indices of a file.
	leaderStart [MaxPieces][64]uint64
	leaderWays  [MaxPieces][4]uint64
)

func init() {
	for n := range choose[0] {
		choose[0][n] = 1
		for k := 1; k < MaxPieces && n > 0; k++ {
			choose[k][n] = choose[k-1][n-1] + choose[k][n-1]
		}
	}
	numberKings(numberTriangle())
	numberPawns()
}

// height is positive above the diagonal a1-h8, and negative below it.
func height(square int) int { return square>>3 - square&7 }

func transposed(square int) int { return square>>3 | square&7<<3 }

func numberTriangle() (squares []int) {
	var n uint64
	for square := range 64 {
		if height(square) < 0 {
			below[square] = n
			n++
			if square&7 < 4 {
				squares = append(squares, square)
			}
		}
	}
	for rank := range 4 {
		squares = append(squares, 9*rank)
	}
	for i, square := range squares {
		triangle[square] = uint64(i)
	}
	return squares
}

// numberKings counts the pairs with both kings on the diagonal last.
func numberKings(firsts []int) {
	var n uint16
	for _, wantDiagonal := range []bool{false, true} {
		for i, first := range firsts {
			for second := range 64 {
				files, ranks := first&7-second&7, first>>3-second>>3
				touching := files*files <= 1 && ranks*ranks <= 1
				mirrored := height(first) == 0 && height(second) > 0
				diagonal := height(first) == 0 && height(second) == 0
				if !touching && !mirrored && diagonal == wantDiagonal {
					kingPair[i][second] = n
					n++
				}
			}
		}
	}
}

func numberPawns() {
	room := 47
	for file := range 4 {
		for square := 8 + file; square < 56; square += 8 {
			pawnRoom[square], pawnRoom[square^mirrorFiles] = room, room-1
			for n := 1; n < MaxPieces; n++ {
				leaderStart[n][square] = leaderWays[n][file]
				leaderWays[n][file] += choose[n-1][room]
			}
			room -= 2
		}
	}
}
