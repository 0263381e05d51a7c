package tree

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

// Lines that reach one position with different fifty-move clocks share a node, and
// it is searched with the clock at 0, only while no search can reach the fifty
// moves. With a higher clock, or in an ending that tablebases may cover, the clock
// is a part of the position.
const (
	sharedClocks    = 30 // plies
	tablebasePieces = 7
)

// rules is the game that a tree is of.
type rules struct {
	Chess960   bool   `json:"chess960,omitempty"`
	Variant    string `json:"variant,omitempty"`
	Definition string `json:"variant_definition,omitempty"`
}

func (r rules) at(fen string) api.Position {
	return api.Position{FEN: fen, Chess960: r.Chess960, Variant: r.Variant, Definition: r.Definition}
}

func (r rules) String() string {
	switch {
	case r.Definition != "":
		return "one from a variant file"
	case r.Chess960:
		return "chess960"
	}
	return cmp.Or(r.Variant, variants.Chess)
}

func (r rules) isChess() bool { return variants.IsChess(r.at("")) }

func (r rules) open(fen string) (game.Position, error) {
	_, board, err := variants.Read(r.at(fen))
	return board, err
}

// position is what a tree needs to know of a board.
type position struct {
	fen      string
	searched string // the FEN without what the line that led here has added
	white    bool
	outcome  string // "" while the game goes on
	clock    int    // the fifty-move clock, or -1 in a game that has none
}

func (r rules) describe(board game.Position) position {
	p := position{fen: board.FEN(), white: board.WhiteToMove(), clock: -1}
	p.searched = p.fen
	if !r.isChess() {
		p.outcome = variants.Outcome(board)
		return p
	}
	start, _ := chess.ParseFEN(p.fen, r.Chess960) // a board's own FEN is valid
	p.clock = start.HalfMoves()
	p.outcome = (&chess.Game{Position: start}).Ending().Outcome()
	clock := p.clock
	if clock < sharedClocks && start.Occupied().Count() > tablebasePieces {
		clock = 0
	}
	p.searched = fmt.Sprintf("%s %d 1", api.WithoutCounters(p.fen), clock)
	return p
}

// key tells the positions of all trees apart.
type key [16]byte

func (g *graph) keyOf(p position) key {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d %s", g.tree, p.searched))
	return key(sum[:len(key{})])
}
