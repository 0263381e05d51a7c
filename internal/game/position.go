package game

// Position is a game's rules and notation, for code that talks to users. It is
// immutable. Searches use the game's own, faster types instead.
type Position interface {
	// FEN writes the position in the game's notation.
	FEN() string
	// WhiteToMove reports whether the side that moves first is to move.
	WhiteToMove() bool
	// MoveNumber is the number of the move being played, from 1.
	MoveNumber() int
	// Moves lists the legal moves. There are none once the game is over.
	Moves() []Move
	// Lost reports, where there are no moves, whether that is a loss or a stalemate.
	Lost() bool
	// Play returns the position after a legal move.
	Play(Move) Position
	// ParseMove reads a legal move, in SAN or coordinates.
	ParseMove(text string) (Move, error)
	// Coordinates writes a legal move as UCI does.
	Coordinates(Move) string
	// SAN writes a legal move for people.
	SAN(Move) string
	// Perft counts the leaves at the given depth.
	Perft(depth int) uint64
	// Diagram draws the board as lines of text.
	Diagram() string
}
