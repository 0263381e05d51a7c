package chess

// The Zobrist keys come from a fixed seed: workers share keys, and saved tables
// hold them, so they must never change.
var (
	pieceKeys     [16][64]uint64 // those of NoPiece are zero
	castlingKeys  [64]uint64     // by the rook's square
	enPassantKeys [8]uint64
)

const sideKey = 0xb7e151628aed2a6b

// Mix scrambles a number (SplitMix64's finaliser), to make keys and salts.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func init() {
	var state uint64
	fill := func(keys []uint64) {
		for i := range keys {
			state += 0x9e3779b97f4a7c15
			keys[i] = Mix(state)
		}
	}
	for k := Pawn; k <= King; k++ {
		fill(pieceKeys[MakePiece(White, k)][:])
		fill(pieceKeys[MakePiece(Black, k)][:])
	}
	fill(castlingKeys[:])
	fill(enPassantKeys[:])
}

// Key identifies the position as the repetition rule does: pieces, side to move,
// castling rights and a legal capture en passant.
func (p *Position) Key() uint64 { return p.key }

// PawnKey identifies the pawns alone.
func (p *Position) PawnKey() uint64 { return p.partKeys[pawnPart] }

// NonPawnKey identifies one side's pieces and king.
func (p *Position) NonPawnKey(c Color) uint64 { return p.partKeys[c&1] }

// pawnPart follows the two colours in Position.partKeys.
const pawnPart = 2

// partOf says which partial key a piece belongs to.
var partOf = [16]uint8{1: pawnPart, 9: pawnPart, 10: 1, 11: 1, 12: 1, 13: 1, 14: 1}

// KeyAfter guesses the key after a move, for prefetching. It is wrong where the
// move promotes, castles, or changes castling rights or en passant.
func (p *Position) KeyAfter(m Move) uint64 {
	from, to := m.From(), m.To()
	keys := &pieceKeys[p.board[from]&15]
	return p.key ^ sideKey ^ keys[from] ^ keys[to] ^ pieceKeys[p.board[to]&15][to]
}
