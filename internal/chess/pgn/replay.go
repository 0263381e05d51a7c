package pgn

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"brethren/internal/chess"
)

// Step is a position of a game's main line.
type Step struct {
	Position chess.Position
	// Reached is the move that led here, in coordinates. It is "" at the start
	// and after a null move, where the repetition history starts again.
	Reached string
}

// Replay checks that the moves are legal, rewrites them in SAN, and returns the
// start and the position after each move. An illegal move in a variation is no
// error: the rest of that variation is left as it was written. The game is
// Chess960 if its tags or the caller say so. Every error is an *Error.
func (g *Game) Replay(chess960 bool) ([]Step, error) {
	switch variant := strings.ToLower(g.Tag("Variant")); {
	case strings.Contains(variant, "960") || strings.Contains(variant, "fisc") || variant == "freestyle":
		chess960 = true
	case !slices.Contains([]string{"", "?", "chess", "standard", "normal", "from position"}, variant):
		return nil, &Error{g.Line, fmt.Errorf("the variant %.40q is not chess or Chess960", g.Tag("Variant"))}
	}
	start, err := chess.ParseFEN(cmp.Or(strings.TrimSpace(g.Tag("FEN")), chess.StartFEN), chess960)
	if err != nil {
		return nil, &Error{g.Line, fmt.Errorf("the FEN tag: %w", err)}
	}
	return replay(start, g.Moves)
}

func replay(position chess.Position, moves []Move) ([]Step, error) {
	steps := append(make([]Step, 0, len(moves)+1), Step{Position: position})
	for i := range moves {
		move := &moves[i]
		for _, variation := range move.Variations {
			_, _ = replay(position, variation.Moves)
		}
		step, err := play(position, move)
		if err != nil {
			return nil, &Error{move.Line, err}
		}
		steps, position = append(steps, step), step.Position
	}
	return steps, nil
}

func play(position chess.Position, move *Move) (Step, error) {
	if move.Text == Null {
		if position.InCheck() {
			return Step{}, errors.New("a null move is played in check")
		}
		position.MakeNull(&position)
		return Step{Position: position}, nil
	}
	legal, err := position.ParseMove(move.Text)
	if err != nil {
		return Step{}, err
	}
	move.Text = position.SAN(legal)
	return Step{position.Play(legal), position.Coordinates(legal)}, nil
}

// MainLine returns the first game of a text as a FEN and moves in coordinates.
// Where the game has null moves, the FEN is the position after the last.
func MainLine(text string) (fen string, chess960 bool, moves []string, err error) {
	game, err := NewReader(strings.NewReader(text)).Next()
	if errors.Is(err, io.EOF) || err == nil && game.Empty() {
		err = errors.New("the text holds no game")
	}
	if err != nil {
		return "", false, nil, err
	}
	steps, err := game.Replay(false)
	if err != nil {
		return "", false, nil, err
	}
	for _, step := range steps {
		moves = append(moves, step.Reached)
		if step.Reached == "" {
			fen, chess960, moves = step.Position.FEN(), step.Position.Chess960(), nil
		}
	}
	return fen, chess960, moves, nil
}
