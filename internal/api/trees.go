package api

import (
	"context"
	"io"
	"time"
)

// Trees are the analysis trees of a cluster, here or across the network. Moves
// that name a position are played from the tree's root, in SAN or coordinates.
type Trees interface {
	// GrowTree starts to grow a tree, which it creates if the name is new. It
	// returns at once: TreeSummary follows the growth.
	GrowTree(ctx context.Context, name string, request GrowRequest) (TreeSummary, error)
	// StopTree ends a tree's growth, if it has one, and returns when it has ended.
	StopTree(ctx context.Context, name string) (TreeSummary, error)
	// TreeSummary describes a tree and its latest growth, and renews that growth's lease.
	TreeSummary(ctx context.Context, name string) (TreeSummary, error)
	// ListTrees describes every tree, in the order of their names.
	ListTrees(ctx context.Context) ([]TreeSummary, error)
	// ShowTree returns what a tree knows of one position.
	ShowTree(ctx context.Context, name string, moves []string) (TreePosition, error)
	// ExportTree writes out the part of a tree that is at or below a position.
	ExportTree(ctx context.Context, name string, moves []string, format TreeFormat, to io.Writer) error
	// DeleteTree removes a tree that is not growing.
	DeleteTree(ctx context.Context, name string) error
}

// TreeFormat is a file format that a tree can be written in.
type TreeFormat string

// The formats are named by their file extensions.
const (
	PGN      TreeFormat = "pgn"
	EPD      TreeFormat = "epd"
	Polyglot TreeFormat = "bin"
)

// Side is the player whose repertoire a tree is.
type Side string

// The sides. With Both, the errors of the two players count the same.
const (
	Both  Side = "both"
	White Side = "white"
	Black Side = "black"
)

// TreeSettings say how a tree grows. A tree remembers them, so a request needs
// only those that change.
type TreeSettings struct {
	// The first of these limits that is reached ends each position's search. A
	// request that gives one replaces all three. The default is DefaultFileTimeMS.
	TimeMS int64  `json:"time_ms,omitempty"`
	Depth  int    `json:"depth,omitempty"`
	Nodes  uint64 `json:"nodes,omitempty"`

	Side Side `json:"side,omitempty"`
	// Engine chooses among the workers' engines by name, as in a Request.
	Engine string `json:"engine,omitempty"`
}

// GrowRequest asks for a tree to grow.
type GrowRequest struct {
	// Position gives a new tree its root and its game. The tree grows only below
	// the position that Moves lead to.
	Position
	// PGN is a repertoire. Its positions, those of variations too, are searched first.
	PGN string `json:"pgn,omitempty"`

	TreeSettings
	// MixEngines lets an engine add to a tree that has another engine's scores.
	MixEngines bool `json:"mix_engines,omitempty"`

	// The growth ends when it has searched so many more positions, or has run for
	// so long. With neither, it goes on until it is stopped.
	Positions   int   `json:"positions,omitempty"`
	TotalTimeMS int64 `json:"total_time_ms,omitempty"`
	// LeaseMS stops the growth unless the tree's summary is asked for this often.
	// Without a lease, the growth is detached.
	LeaseMS int64 `json:"lease_ms,omitempty"`
}

// TreeSummary describes a tree.
type TreeSummary struct {
	Name        string `json:"name"`
	FEN         string `json:"fen"` // of the root
	Chess960    bool   `json:"chess960,omitempty"`
	Variant     string `json:"variant,omitempty"`
	WhiteToMove bool   `json:"white_to_move"`
	MoveNumber  int    `json:"move_number"`

	Positions int       `json:"positions"`      // that have been searched
	Best      *TreeMove `json:"best,omitempty"` // at the root
	// Engines names every engine that has scores in the tree.
	Engines  []string     `json:"engines"`
	Settings TreeSettings `json:"settings"`
	Growth   Growth       `json:"growth"` // the running one, or else the last
}

// Growth is the progress of one run of growing a tree.
type Growth struct {
	State   State     `json:"state"`
	Message string    `json:"message,omitempty"` // why it waits, has ended or has failed
	Started time.Time `json:"started"`

	Moves       []string `json:"moves,omitempty"` // in SAN: it grows below there
	Limit       int      `json:"limit,omitempty"` // of positions
	TotalTimeMS int64    `json:"total_time_ms,omitempty"`

	Positions int    `json:"positions"`
	Searches  int    `json:"searches"` // a position is searched again to find its next best move
	Nodes     uint64 `json:"nodes"`
	TimeMS    int64  `json:"time_ms"`

	// Before and Best are the best move after Moves, when the growth began and now.
	Before *BestMove `json:"before,omitempty"`
	Best   *BestMove `json:"best,omitempty"`
	// Changes has the latest changes of that best move, oldest first.
	Changes []BestMove `json:"changes,omitempty"`
	// Warnings name the parts of a repertoire that were left out.
	Warnings []string `json:"warnings,omitempty"`
}

// Ended reports that the growth is neither running nor waiting.
func (g *Growth) Ended() bool { return g.State == Done || g.State == Errored }

// BestMove is a position's best move at one moment of a growth.
type BestMove struct {
	Move      string `json:"move"`
	SAN       string `json:"san"`
	Score     Score  `json:"score"`
	Positions int    `json:"positions"` // that the growth had searched by then
}

// TreePosition is what a tree knows of one position.
type TreePosition struct {
	FEN         string `json:"fen"`
	WhiteToMove bool   `json:"white_to_move"`
	MoveNumber  int    `json:"move_number"`
	// Outcome is set where the game is over.
	Outcome string `json:"outcome,omitempty"`

	// Positions counts the searched positions at or below this one, each once.
	Positions int `json:"positions"`
	// AtLeast marks the counts of a large subtree, which are lower bounds: a position
	// that several lines reach counts only for the line that reached it first.
	AtLeast bool       `json:"at_least,omitempty"`
	Moves   []TreeMove `json:"moves"` // best first; none if the tree lacks the position
	Engines []string   `json:"engines"`
}

// TreeMove is a move in a tree.
type TreeMove struct {
	Move string `json:"move"`
	SAN  string `json:"san"`
	// Score is backed up from the leaves, for the side that makes the move. A
	// repertoire's move has none until it is searched.
	Score *Score `json:"score,omitempty"`
	// Positions counts the searched positions below the move. It is 0 for a move
	// that is not expanded yet.
	Positions  int      `json:"positions"`
	PV         []string `json:"pv"`
	PVSAN      []string `json:"pv_san"`
	Repertoire bool     `json:"repertoire,omitempty"` // the move is in the user's PGN
}
