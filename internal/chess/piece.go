package chess

// Color is a side.
type Color uint8

// The sides.
const (
	White Color = iota
	Black
)

// Other is the opposing side.
func (c Color) Other() Color { return c ^ 1 }

func (c Color) String() string { return [...]string{"White", "Black"}[c&1] }

// Kind is a piece without its colour.
type Kind uint8

// The kinds, by value.
const (
	NoKind Kind = iota
	Pawn
	Knight
	Bishop
	Rook
	Queen
	King
)

// Piece is a kind in the low three bits and a colour above them.
type Piece uint8

// NoPiece stands on an empty square.
const NoPiece Piece = 0

// pieceLetters is indexed by Piece.
const pieceLetters = ".PNBRQK..pnbrqk."

// MakePiece gives a kind a colour.
func MakePiece(c Color, k Kind) Piece { return Piece(c)<<3 | Piece(k) }

// Kind is the piece without its colour.
func (p Piece) Kind() Kind { return Kind(p & 7) }

// Color is the piece's side.
func (p Piece) Color() Color { return Color(p >> 3 & 1) }

// String is the piece's letter in FEN.
func (p Piece) String() string { return pieceLetters[p&15 : p&15+1] }

// Placement is a piece on a square.
type Placement struct {
	Piece  Piece
	Square Square
}

// Material is a material signature: a 4-bit count of each Piece, kings included, at bit 4 × Piece.
// Adding two signatures adds their pieces.
type Material uint64

// MaterialOf is the signature of one piece.
func MaterialOf(p Piece) Material { return 1 << (p & 15 * 4) }

// Count is the number of a side's pieces of one kind.
func (m Material) Count(c Color, k Kind) int { return int(m >> (MakePiece(c, k) & 15 * 4) & 15) }

// Flip swaps the colours.
func (m Material) Flip() Material { return m<<32 | m>>32 }

// String names the material as tablebases do, White first: "KRPvKR".
func (m Material) String() string {
	var name []byte
	for c := White; c <= Black; c++ {
		for k := King; k >= Pawn; k-- {
			for range m.Count(c, k) {
				name = append(name, pieceLetters[k])
			}
		}
		name = append(name, 'v')
	}
	return string(name[:len(name)-1])
}
