package board

import (
	"cmp"
	"fmt"
	"iter"
	"math/bits"
	"slices"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

// pieceID is an index into Board.pieces.
type pieceID uint16

const (
	empty pieceID = iota
	guard         // an edge guard: the sentinel on the squares around the board

	neither variant.Side = 2 // owns empty squares and guards
)

// pieceState is one form of one piece: promotion replaces it with another pieceState. Each side's
// pieces are numbered from the most valuable down.
type pieceState struct {
	reach    [8]uint8 // of its slides, in the board's directions
	slides   uint64   // the top bit of each byte in which reach is not zero
	leaps    uint32   // a bit for each entry of leaps
	square   uint16
	promoted pieceID // what it is after a capture: itself, if it does not promote
	piece    variant.Piece
	value    int32
	side     variant.Side
	route    uint8 // the first of a hook mover's two bits
	traits   traits
}

type traits uint8

const (
	royal traits = 1 << iota
	lion
	emperor
	hookMover
	diagonalHook
)

// Board is a position with make and unmake. It allocates only when a line is longer than any before
// it.
type Board struct {
	*attackMap
	variant *variant.Variant
	at      [Squares]pieceID
	toMove  variant.Side
	key     uint64

	pieces       []pieceState
	alive        []uint64     // a bit for each piece on the board
	words        [2][2]int    // each side's range of alive
	lions        [2][]pieceID // this and emperors include captured pieces and unused promoted forms
	emperors     [2][]pieceID
	royalCount   [2]int    // how many royals are on the board
	royalSquares [2]Square // their squares, xored together

	leastHook  [2]int32 // the value of the cheapest hook mover that a side can have
	routes     [64]route
	routesOver [4]uint64 // the routes whose second leg follows each axis

	history   []record
	seen      [4096]uint16 // counts the keys in history, by their low bits
	savedCell []savedCell
	savedView []savedView
	rebuilt   []*attackMap // one for each ply, if the map is not incremental
	scratch   []game.Move
}

// New sets up a board.
func New(v *variant.Variant, placement variant.Placement) *Board {
	b := &Board{attackMap: new(attackMap), variant: v, toMove: placement.ToMove, key: v.Salt}
	if b.toMove == variant.Black {
		b.key ^= blackKey
	}
	for rank := -1; rank <= v.Ranks; rank++ {
		for file := -1; file <= v.Files; file++ {
			if file < 0 || file == v.Files || rank < 0 || rank == v.Ranks {
				b.at[SquareAt(file, rank)] = guard
			}
		}
	}
	b.pieces, b.alive = make([]pieceState, 64), make([]uint64, 1)
	b.pieces[empty].side, b.pieces[guard].side = neither, neither
	b.addPieces(placement, variant.White)
	b.addPieces(placement, variant.Black)
	b.build(b.attackMap)
	return b
}

// Open sets up a board and plays the set-up's moves on it.
func Open(setup *game.Setup) (*Board, error) {
	v, err := variant.Of(setup)
	if err != nil {
		return nil, err
	}
	placement, err := v.ParsePlacement(setup.FEN)
	if err != nil {
		return nil, err
	}
	b := New(v, placement)
	for i, m := range setup.Moves {
		if !b.Legal(m) {
			return nil, fmt.Errorf("move %d of the game, from %v to %v, is not legal", i+1, From(m), To(m))
		}
		b.Make(m)
		// These moves are never taken back.
		b.savedCell, b.savedView = b.savedCell[:0], b.savedView[:0]
	}
	return b, nil
}

// newPiece is a piece that has no pieceID yet.
type newPiece struct {
	pieceState
	present bool
}

// addPieces numbers a side's pieces and puts them on the board. It pads the list to a multiple of 64,
// so that each word of alive belongs to one side.
func (b *Board) addPieces(placement variant.Placement, side variant.Side) {
	list := b.listPieces(placement, side)
	slices.SortStableFunc(list, func(x, y newPiece) int { return cmp.Compare(y.value, x.value) })
	first, words := len(b.alive), (len(list)+63)/64
	b.words[side] = [2]int{first, first + words}
	b.pieces, b.alive = append(b.pieces, make([]pieceState, words*64)...), append(b.alive, make([]uint64, words)...)
	for i, r := range list {
		id := pieceID(first*64 + i)
		r.promoted = id
		b.pieces[id] = r.pieceState
		if r.traits&lion != 0 {
			b.lions[side] = append(b.lions[side], id)
		}
		if r.traits&emperor != 0 {
			b.emperors[side] = append(b.emperors[side], id)
		}
		if r.traits&hookMover != 0 {
			b.leastHook[side] = r.value
		}
		if r.present {
			b.enter(id, Square(r.square))
			b.key ^= b.keyOf(id, Square(r.square))
		}
	}
	for i, r := range list {
		if !r.present {
			b.pieces[b.at[r.square]].promoted = pieceID(first*64 + i)
		}
	}
}

// listPieces lists a side's pieces and their promoted forms. The two forms of a piece are never on the
// board together, so they share their hook bits.
func (b *Board) listPieces(placement variant.Placement, side variant.Side) []newPiece {
	var list []newPiece
	v, route := b.variant, 32*uint8(side)
	for i, piece := range placement.Pieces {
		if piece == 0 || piece.Side() != side {
			continue
		}
		square := SquareAt(i%v.Files, i/v.Files)
		list = append(list, newPiece{newPieceState(v, piece, square, route), true})
		promoted := v.AfterCapture(piece)
		if promoted != piece {
			list = append(list, newPiece{newPieceState(v, promoted, square, route), false})
		}
		if v.Kind(piece).Hook != variant.NoHook || v.Kind(promoted).Hook != variant.NoHook {
			route += 2
		}
	}
	return list
}

func newPieceState(v *variant.Variant, piece variant.Piece, square Square, route uint8) pieceState {
	kind := v.Kind(piece)
	m := pieceState{piece: piece, square: uint16(square), side: piece.Side(), route: route, value: int32(kind.Value)}
	turn := 4 * int(m.side)
	leaps := uint32(kind.Jumps)
	if kind.Knight {
		leaps |= forwardKnight
	}
	if kind.Lion {
		leaps = lionLeaps
	}
	for ; leaps != 0; leaps &= leaps - 1 {
		m.leaps |= 1 << (bits.TrailingZeros32(leaps) ^ turn)
	}
	for d, reach := range kind.Reach {
		if reach > 0 {
			m.reach[d^turn] = reach
			m.slides |= 0x80 << (8 * (d ^ turn))
		}
	}
	for i, has := range [...]bool{kind.Royal, kind.Lion, kind.Anywhere, kind.Hook != variant.NoHook, kind.Hook == variant.DiagonalHook} {
		if has {
			m.traits |= 1 << i
		}
	}
	return m
}

func (b *Board) pieceAt(s Square) *pieceState { return &b.pieces[b.at[s&squareMask]] }

func (b *Board) isAlive(id pieceID) bool { return b.alive[id/64]>>(id%64)&1 != 0 }

// Variant is the game being played.
func (b *Board) Variant() *variant.Variant { return b.variant }

// ToMove is the side to move.
func (b *Board) ToMove() variant.Side { return b.toMove }

// Key is the position's hash, which depends on the variant.
func (b *Board) Key() uint64 { return b.key }

// Ply counts the moves made since the board was set up.
func (b *Board) Ply() int { return len(b.history) }

// Piece returns what stands on a square: zero if it is empty or off the board.
func (b *Board) Piece(s Square) variant.Piece { return b.pieceAt(s).piece }

// Royals counts a side's royal pieces. With none it has lost.
func (b *Board) Royals(side variant.Side) int { return b.royalCount[side&1] }

// Royal returns the square of a side's only royal piece, or NoSquare if it has
// none or several.
func (b *Board) Royal(side variant.Side) Square {
	if b.royalCount[side&1] != 1 {
		return NoSquare
	}
	return b.royalSquares[side&1]
}

// Pieces yields the squares of a side's pieces, the most valuable first.
func (b *Board) Pieces(side variant.Side) iter.Seq[Square] {
	return func(yield func(Square) bool) {
		for word := b.words[side&1][0]; word < b.words[side&1][1]; word++ {
			for set := b.alive[word]; set != 0; set &= set - 1 {
				if !yield(Square(b.pieces[word*64+bits.TrailingZeros64(set)].square)) {
					return
				}
			}
		}
	}
}

// Placement returns the pieces and the side to move.
func (b *Board) Placement() variant.Placement {
	v := b.variant
	pieces := make([]variant.Piece, v.Files*v.Ranks)
	for i := range pieces {
		pieces[i] = b.Piece(SquareAt(i%v.Files, i/v.Files))
	}
	return variant.Placement{Pieces: pieces, ToMove: b.toMove}
}
