package game

import "time"

// Setup is a root position with its history, and all else that changes its
// scores. The cluster carries it without reading it.
type Setup struct {
	Variant    string // "" is chess
	Definition string // the text of a user's own variant file
	FEN        string // the position before Moves, in the game's notation
	Moves      []Move // played from FEN to reach the root
	Chess960   bool

	Contempt Score // what White gives up to avoid a draw; negative if Black does

	IgnoreFiftyMoves bool  // tablebases count cursed wins as wins
	TablebaseDepth   Depth // the least depth at which the largest tablebases are probed
}

// Limits end a search: the first one reached does. Zero values set no limit.
type Limits struct {
	Time  time.Duration
	Depth Depth
	Nodes uint64 // of the whole cluster
	Mate  int    // a mate in at most so many moves
	Clock *Clock

	// With Infinite, the result is not sent until the search is stopped. With Ponder
	// it waits for a stop or a ponder hit, and Time and Clock count from the hit.
	Infinite bool
	Ponder   bool
}

// Clock is the side to move's clock in a game.
type Clock struct {
	Remaining time.Duration // may be zero or negative: move at once
	Increment time.Duration
	MovesToGo int
	Overhead  time.Duration // lost on each move outside the engine
}

// Line is a root move with its score and continuation.
type Line struct {
	Score Score
	Bound Bound
	PV    []Move // never empty
}

// Progress is what a search knows of its root. A search can go on from it,
// in another process or on another day.
type Progress struct {
	Depth Depth  // of the last whole iteration
	Lines []Line // best first
	Order []Move // all the root moves, most promising first

	// Effort is the share of the last iteration's nodes that its best move took.
	Effort float64
}
