package httpapi

import (
	"errors"
	"fmt"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/chess/pgn"
	"brethren/internal/game"
	"brethren/internal/game/variants"
)

// nullMove is a null move in coordinates, as UCI writes it.
const nullMove = "0000"

// step is a position, and the move that led to it.
type step struct {
	FEN         string `json:"fen"`
	WhiteToMove bool   `json:"white_to_move"`
	MoveNumber  int    `json:"move_number"`
	Outcome     string `json:"outcome,omitempty"` // a draw that a player may claim counts too
	namedMove
}

type namedMove struct {
	Move string `json:"move,omitempty"`
	SAN  string `json:"san,omitempty"`
}

func nameMove(board game.Position, move game.Move) namedMove {
	return namedMove{board.Coordinates(move), board.SAN(move)}
}

// playedPosition is a step with the history that the repetition rule needs. It
// never changes, so variations can branch from it.
type playedPosition struct {
	step
	board    game.Position
	key      string          // equal for positions that count as the same
	previous *playedPosition // nil at the start, and after a null move
}

// chessPosition is what chess has beyond game.Position.
type chessPosition interface {
	InsufficientMaterial() bool
	HalfMoves() int
	InCheck() bool
	MakeNull(next *chess.Position)
}

func newPlayedPosition(board game.Position, move namedMove, previous *playedPosition) *playedPosition {
	fen := board.FEN()
	p := &playedPosition{
		step:  step{FEN: fen, WhiteToMove: board.WhiteToMove(), MoveNumber: board.MoveNumber(), namedMove: move},
		board: board, key: api.WithoutCounters(fen), previous: previous,
	}
	p.Outcome = p.outcome()
	return p
}

func (p *playedPosition) outcome() string {
	if outcome := variants.Outcome(p.board); outcome != "" {
		return outcome
	}
	switch board, isChess := p.board.(chessPosition); {
	case isChess && board.InsufficientMaterial():
		return chess.InsufficientMaterial.Outcome()
	case isChess && board.HalfMoves() >= chess.FiftyMoves:
		return chess.FiftyMoveRule.Outcome()
	}
	occurrences := 0
	for earlier := p; earlier != nil; earlier = earlier.previous {
		if earlier.key == p.key {
			occurrences++
		}
		if occurrences == 3 {
			return chess.Repetition.Outcome()
		}
	}
	return ""
}

// play makes a move or a null move. An error names the move by its number.
func (p *playedPosition) play(text string) (*playedPosition, error) {
	next, err := p.after(text)
	if err != nil {
		name := api.Numbered([]string{fmt.Sprintf("%.40s", api.Printable(text))}, p.MoveNumber, p.WhiteToMove)
		return nil, api.Invalidf("%s: %.300w", name, err)
	}
	return next, nil
}

func (p *playedPosition) after(text string) (*playedPosition, error) {
	if board, isChess := p.board.(chessPosition); isChess && (text == pgn.Null || text == nullMove) {
		if board.InCheck() {
			return nil, errors.New("a null move is played in check")
		}
		var next chess.Position
		board.MakeNull(&next)
		return newPlayedPosition(next.Public(), namedMove{nullMove, pgn.Null}, nil), nil
	}
	move, err := p.board.ParseMove(text)
	if err != nil {
		return nil, err
	}
	return newPlayedPosition(p.board.Play(move), nameMove(p.board, move), p), nil
}
