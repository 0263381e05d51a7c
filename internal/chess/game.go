package chess

import (
	"fmt"

	"brethren/internal/game"
)

// FiftyMoves is the value of the half-move clock at which a game is drawn.
const FiftyMoves = 100

// Ending is why a game is over.
type Ending uint8

// The endings. All but Checkmate are draws, and the last two must be claimed by a player.
const (
	Ongoing Ending = iota
	Checkmate
	Stalemate
	InsufficientMaterial
	FiftyMoveRule
	Repetition
)

func (e Ending) String() string {
	return [...]string{"ongoing", "checkmate", "stalemate", "insufficient material", "fifty-move rule", "threefold repetition"}[e]
}

// Outcome is the ending's name in JSON, or "" while the game goes on.
func (e Ending) Outcome() string {
	return [...]string{"", "checkmate", "stalemate", "insufficient_material", "fifty_moves", "repetition"}[e]
}

// InsufficientMaterial reports that no series of moves can mate: the kings have
// only one knight between them, or only bishops on squares of one colour.
func (p *Position) InsufficientMaterial() bool {
	if p.kinds[Pawn]|p.kinds[Rook]|p.kinds[Queen] != 0 {
		return false
	}
	knights, bishops := p.kinds[Knight], p.kinds[Bishop]
	return !(knights | bishops).Several() || knights == 0 && (bishops&LightSquares == 0 || bishops&DarkSquares == 0)
}

// Game is a position with as much of its history as the draw rules need.
type Game struct {
	Position Position
	// Earlier holds the keys of the positions since the last capture or pawn
	// move, oldest first, without the present one.
	Earlier []uint64
}

// Replay plays a set-up's moves from its FEN, or from the start if it has none.
func Replay(setup *game.Setup) (*Game, error) {
	fen := setup.FEN
	if fen == "" {
		fen = StartFEN
	}
	start, err := ParseFEN(fen, setup.Chess960)
	if err != nil {
		return nil, err
	}
	g := &Game{Position: start}
	for i, move := range setup.Moves {
		m := g.Position.Check(move)
		if m == NoMove {
			return nil, fmt.Errorf("half-move %d (%v) is illegal in %s", i+1, Move(move), g.Position.FEN())
		}
		g.Play(m)
	}
	return g, nil
}

// Play makes a legal move.
func (g *Game) Play(m Move) {
	g.Earlier = append(g.Earlier, g.Position.key)
	g.Position.Make(m, &g.Position)
	if g.Position.halfMoves == 0 {
		g.Earlier = g.Earlier[:0]
	}
}

// Occurrences counts how often the current position has occurred, this time included.
func (g *Game) Occurrences() int {
	count := 1
	for i := len(g.Earlier) - 2; i >= 0; i -= 2 {
		if g.Earlier[i] == g.Position.key {
			count++
		}
	}
	return count
}

// Ending says whether the game is over, taking every draw as claimed.
func (g *Game) Ending() Ending {
	switch p := &g.Position; {
	case !p.HasMoves():
		if p.InCheck() {
			return Checkmate
		}
		return Stalemate
	case p.InsufficientMaterial():
		return InsufficientMaterial
	case p.halfMoves >= FiftyMoves:
		return FiftyMoveRule
	case g.Occurrences() >= 3:
		return Repetition
	}
	return Ongoing
}
