package chess

// Sliders use kindergarten bitboards: a multiplication gathers the six inner
// squares of one line into an index. The tables take 8 KB, against the 800 KB
// of magic bitboards, which would share the cache with the network.
const (
	gatherByFile = uint64(FileA << 1)
	gatherByRank = 0x0080402010080400 // for the a-file
)

// lines holds the lines through a square, without the square.
type lines struct {
	diagonal, antidiagonal, rank, file Bitboard
	gatherFile                         uint64
	bishop, rook                       Bitboard // attacks on an empty board
	_                                  uint64   // fills the cache line
}

var (
	linesOf [64]lines
	// byFile and byRank give a slider's attacks along a line, indexed by its place on the line and by the
	// line's inner occupancy. Each result is repeated on every rank or file, for the caller to mask.
	byFile, byRank [8][64]Bitboard

	pawnAttacks                [2][64]Bitboard
	knightAttacks, kingAttacks [64]Bitboard
	between                    [64][64]Bitboard
	beyond                     [64][64]Bitboard // the ray from the first square through the second
)

// PawnAttacks is what a pawn of the given side attacks from a square.
func PawnAttacks(c Color, s Square) Bitboard { return pawnAttacks[c&1][s&63] }

// KnightAttacks is what a knight attacks from a square.
func KnightAttacks(s Square) Bitboard { return knightAttacks[s&63] }

// KingAttacks is what a king attacks from a square.
func KingAttacks(s Square) Bitboard { return kingAttacks[s&63] }

// BishopAttacks is what a bishop attacks from a square.
func BishopAttacks(s Square, occupied Bitboard) Bitboard {
	l, reach := &linesOf[s&63], &byFile[s&7]
	return reach[uint64(occupied&l.diagonal)*gatherByFile>>58]&l.diagonal |
		reach[uint64(occupied&l.antidiagonal)*gatherByFile>>58]&l.antidiagonal
}

// RookAttacks is what a rook attacks from a square.
func RookAttacks(s Square, occupied Bitboard) Bitboard {
	l := &linesOf[s&63]
	return byFile[s&7][uint64(occupied&l.rank)*gatherByFile>>58]&l.rank |
		byRank[s>>3&7][uint64(occupied&l.file)*l.gatherFile>>58]&l.file
}

// Attacks is what a piece attacks from a square.
func Attacks(p Piece, s Square, occupied Bitboard) Bitboard {
	switch p.Kind() {
	case Pawn:
		return PawnAttacks(p.Color(), s)
	case Knight:
		return KnightAttacks(s)
	case Bishop:
		return BishopAttacks(s, occupied)
	case Rook:
		return RookAttacks(s, occupied)
	case Queen:
		return BishopAttacks(s, occupied) | RookAttacks(s, occupied)
	case King:
		return KingAttacks(s)
	}
	return 0
}

// Between is the squares strictly between two that share a line, else nothing.
func Between(a, b Square) Bitboard { return between[a&63][b&63] }

// ray walks from a square by steps of (files, ranks), up to the first occupied one.
func ray(s Square, files, ranks int, occupied Bitboard) Bitboard {
	var reached Bitboard
	for f, r := s.File()+files, s.Rank()+ranks; uint(f|r) < 8; f, r = f+files, r+ranks {
		reached |= MakeSquare(f, r).Bit()
		if reached&occupied != 0 {
			break
		}
	}
	return reached
}

// slide walks both ways along a line.
func slide(s Square, files, ranks int, occupied Bitboard) Bitboard {
	return ray(s, files, ranks, occupied) | ray(s, -files, -ranks, occupied)
}

func init() {
	for s := range NoSquare {
		initSquare(s)
	}
	for place := range 8 {
		for inner := range Bitboard(64) {
			byFile[place][inner] = slide(Square(place), 1, 0, inner<<1) * FileA
			var file Bitboard
			for b := inner; b != 0; b &= b - 1 {
				file |= MakeSquare(0, int(b.First())+1).Bit()
			}
			byRank[place][uint64(file)*gatherByRank>>58] = slide(MakeSquare(0, place), 0, 1, file) * Rank1
		}
	}
}

func initSquare(s Square) {
	l := &linesOf[s]
	l.diagonal, l.antidiagonal = slide(s, 1, 1, 0), slide(s, 1, -1, 0)
	l.rank, l.file = slide(s, 1, 0, 0), slide(s, 0, 1, 0)
	l.gatherFile = gatherByRank >> s.File()
	l.bishop, l.rook = l.diagonal|l.antidiagonal, l.rank|l.file
	for _, step := range [][2]int{{1, 2}, {2, 1}, {2, -1}, {1, -2}} {
		knightAttacks[s] |= slide(s, step[0], step[1], everywhere)
	}
	for _, step := range [][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}} {
		kingAttacks[s] |= ray(s, step[0], step[1], everywhere)
		for b := ray(s, step[0], step[1], 0); b != 0; b &= b - 1 {
			end := b.First()
			beyond[s][end] = ray(s, step[0], step[1], 0)
			between[s][end] = ray(s, step[0], step[1], end.Bit()) &^ end.Bit()
		}
	}
	pawnAttacks[White][s] = ray(s, 1, 1, everywhere) | ray(s, -1, 1, everywhere)
	pawnAttacks[Black][s] = ray(s, 1, -1, everywhere) | ray(s, -1, -1, everywhere)
}
