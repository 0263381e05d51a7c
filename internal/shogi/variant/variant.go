package variant

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
)

const (
	// MaxSize is the most files, and the most ranks, that a board may have.
	MaxSize = 25
	// MaxHookMovers is the most pieces of one side that are hook movers or can
	// become one. The attack map has two bits for each.
	MaxHookMovers = 16
	// Unlimited is the reach of a slide that only an obstacle ends.
	Unlimited = MaxSize
)

// Side is a player.
type Side uint8

// White moves first, from the bottom of the board.
const (
	White Side = iota
	Black
)

// Other is the opponent.
func (s Side) Other() Side { return s ^ 1 }

// Direction is one of the eight, as a piece's owner sees it. They go round
// anticlockwise, so that d^4 is the opposite of d and d^2 is at right angles.
type Direction uint8

const (
	right Direction = iota
	forwardRight
	forward
	forwardLeft
	left
	backLeft
	back
	backRight
)

// Hook says along which lines a piece slides and turns one corner.
type Hook uint8

// A piece has at most one kind of hook move.
const (
	NoHook Hook = iota
	OrthogonalHook
	DiagonalHook
)

// Moves describes all the ways in which a piece moves.
type Moves struct {
	Reach    [8]uint8 // how far it slides in each Direction
	Jumps    uint8    // a bit for each Direction in which it jumps to the second square
	Knight   bool     // the two forward knight's moves
	Lion     bool
	Anywhere bool // the Emperor's move
	Hook     Hook
}

// SlidesForward reports whether the piece can cross the board in a move.
func (m *Moves) SlidesForward() bool {
	return m.Hook != NoHook || max(m.Reach[forwardLeft], m.Reach[forward], m.Reach[forwardRight]) == Unlimited
}

// ChangesFile reports whether the piece can leave its file.
func (m *Moves) ChangesFile() bool {
	sideways := *m
	sideways.Reach[forward], sideways.Reach[back] = 0, 0
	sideways.Jumps &^= 1<<forward | 1<<back
	return sideways != Moves{}
}

// Kind is a type of piece. A promoted piece is a kind of its own, even where
// it moves as another does.
type Kind struct {
	Code string // "Ln", or "+Ln" for what a Lion becomes
	Name string
	Moves
	Royal    bool
	Value    int // in hundredths of a pawn
	Promoted int // the kind that it becomes by capturing, or 0
}

// Piece is a kind with its owner. Zero is no piece.
type Piece uint16

// NewPiece returns a side's piece of the kind with the given index.
func NewPiece(kind int, side Side) Piece { return Piece(kind)<<1 | Piece(side) }

// Side is the piece's owner.
func (p Piece) Side() Side { return Side(p & 1) }

// Variant is a game. It is immutable.
type Variant struct {
	Name         string
	Files, Ranks int
	Kinds        []Kind // the first stands for no piece
	Start        Placement
	// Salt is a hash of the rules and piece values. It keeps different variants' hash keys apart.
	Salt uint64

	byCode map[string]int
}

// Kind returns a piece's kind.
func (v *Variant) Kind(p Piece) *Kind { return &v.Kinds[p>>1] }

// AfterCapture returns what a piece is once it has captured.
func (v *Variant) AfterCapture(p Piece) Piece {
	if promoted := v.Kind(p).Promoted; promoted != 0 {
		return NewPiece(promoted, p.Side())
	}
	return p
}

// fingerprint hashes what the definition means, not how it was laid out.
func (v *Variant) fingerprint() uint64 {
	sum := sha256.Sum256(fmt.Append(nil, v.Files, v.Ranks, v.Kinds))
	return binary.LittleEndian.Uint64(sum[:])
}
