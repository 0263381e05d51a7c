package pgn

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"brethren/internal/chess"
	"brethren/internal/textfile"
)

// Step is a position of the main line or of a variation.
type Step struct {
	Position chess.Position
	// Reached is the move that led here, in coordinates. It is "" at the start
	// and after a null move, where the repetition history starts again.
	Reached string
}

// Replay checks that the moves are legal, rewrites them in SAN, and returns the
// start and the position after each move of the main line. Afterwards the game is
// valid PGN: from its first illegal move on, each line has become a comment, and
// Warnings says so. The game is Chess960 if its tags or the caller say so. An
// error, which is an *Error, means that no move can be trusted.
func (g *Game) Replay(chess960 bool) ([]Step, error) {
	start, err := g.start(chess960)
	if err != nil {
		return nil, err
	}
	main := Variation{Moves: g.Moves}
	if illegal, err := main.play(start); err != nil {
		// With foreign piece letters, earlier moves may have been misread: Dxe5 as dxe5.
		if len(main.Steps) == 1 || errors.Is(err, errForeignLetter) || errors.Is(err, errNotUTF8) {
			return nil, &Error{illegal.Line, err}
		}
		g.cut(&main, err, "game")
	}
	g.replayVariations(&main)
	g.Moves = main.Moves
	slices.SortStableFunc(g.Warnings, func(a, b *Error) int { return a.Line - b.Line })
	return main.Steps, nil
}

// play sets a line's Steps as far as its moves are legal, and returns the first that is not.
func (v *Variation) play(start chess.Position) (illegal *Move, err error) {
	v.Steps = append(make([]Step, 0, len(v.Moves)+1), Step{Position: start})
	for i := range v.Moves {
		step, san, err := play(v.Steps[i].Position, v.Moves[i].Text)
		if err != nil {
			return &v.Moves[i], fmt.Errorf("%w, at %s's move %d", err, v.Steps[i].Position.Side(), v.Steps[i].Position.MoveNumber())
		}
		v.Moves[i].Text, v.Steps = san, append(v.Steps, step)
	}
	return nil, nil
}

// cut turns the moves that play did not reach into a comment.
func (g *Game) cut(line *Variation, cause error, what string) {
	legal := len(line.Steps) - 1
	illegal := line.Moves[legal]
	line.Moves = line.Moves[:legal]
	line.addComment("Could not be read: " + bracesToParentheses.Replace(trimSpace(illegal.rest)))
	g.warn(illegal.Line, fmt.Errorf("%w; the rest of the %s is treated as a comment", cause, what))
}

// replayVariations replays the variations of a line that has been played.
func (g *Game) replayVariations(line *Variation) {
	for i := range line.Moves {
		move := &line.Moves[i]
		variations := move.Variations
		move.Variations = nil
		for _, variation := range variations {
			from := line.branchPoint(i, variation.Moves)
			if from > i { // PGN has no continuations, so repeat the move
				variation.Moves = slices.Insert(variation.Moves, 0, Move{Text: move.Text, Line: move.Line})
				from = i
			}
			illegal, err := variation.play(line.Steps[from].Position)
			if len(variation.Steps) == 1 && err != nil {
				*move.finalComments() = append(*move.finalComments(), variation.asComments()...)
				g.warn(illegal.Line, fmt.Errorf("%w; the variation is treated as a comment", err))
				continue
			}
			if err != nil {
				g.cut(&variation, err, "variation")
			}
			g.replayVariations(&variation)
			line.Moves[from].Variations = append(line.Moves[from].Variations, variation)
		}
	}
}

// branchPoint returns the step that a variation of move i starts from. By the
// standard that is i, but some programs and people write a continuation there, or
// an alternative to an earlier move. The legal moves decide, then the move number.
func (v *Variation) branchPoint(i int, moves []Move) int {
	if len(moves) == 0 {
		return i
	}
	best, most := i, countLegal(v.Steps[i].Position, moves)
	if number := moves[0].number; number.given() {
		numbered := number.ply() - plyOf(&v.Steps[0].Position)
		if numbered != i && numbered >= 0 && numbered <= i+1 {
			// "3. Nf6" may be a careless "3... Nf6", so on a tie only "3... Nf6" is believed.
			legal := countLegal(v.Steps[numbered].Position, moves)
			if legal > most || legal > 0 && legal == most && (numbered > i || number.dots > 1) {
				best, most = numbered, legal
			}
		}
	}
	if most == 0 && countLegal(v.Steps[i+1].Position, moves) == len(moves) {
		return i + 1
	}
	return best
}

func plyOf(position *chess.Position) int {
	return 2*(position.MoveNumber()-1) + int(position.Side())
}

// countLegal returns how many of the moves can be played in turn.
func countLegal(position chess.Position, moves []Move) int {
	for i, move := range moves {
		step, _, err := play(position, move.Text)
		if err != nil {
			return i
		}
		position = step.Position
	}
	return len(moves)
}

var (
	errForeignLetter = errors.New("piece letters must be English (K, Q, R, B, N)")
	errNotUTF8       = errors.New("it is not UTF-8: " + textfile.EncodingAdvice)

	// foreignMove is a move whose piece or promotion has a letter of another language.
	foreignMove = regexp.MustCompile(`^(([AC-JLMOS-Z]|[^\x00-\x7f\PL])\pL?[a-h]?[1-8]?[-x:]?[a-h][1-8]|\S*[a-h][18]=?([AC-JLMOS-Z]|[^\x00-\x7f\PL]))[+#]*$`)
)

func play(position chess.Position, text string) (step Step, san string, err error) {
	if text == Null {
		if position.InCheck() {
			return Step{}, "", errors.New("a null move is played in check")
		}
		position.MakeNull(&position)
		return Step{Position: position}, Null, nil
	}
	legal, err := position.ParseMove(text)
	switch {
	case err == nil:
		return Step{position.Play(legal), position.Coordinates(legal)}, position.SAN(legal), nil
	case !utf8.ValidString(text):
		err = fmt.Errorf("cannot read %.20q: %w", text, errNotUTF8)
	case foreignMove.MatchString(text):
		err = fmt.Errorf("cannot read %.20q: %w", text, errForeignLetter)
	}
	return Step{}, "", err
}

// MainLine is a game as a FEN and moves in coordinates. Where the game has null
// moves, the FEN is the position after the last.
type MainLine struct {
	FEN      string
	Chess960 bool
	Moves    []string
	Warnings []string
}

// ReadMainLine reads the first game of a text.
func ReadMainLine(text string, chess960 bool) (line MainLine, err error) {
	game, err := NewReader(strings.NewReader(text)).Next()
	if errors.Is(err, io.EOF) || err == nil && game.Empty() {
		err = errors.New("the text holds no game")
	}
	if err != nil {
		return line, err
	}
	steps, err := game.Replay(chess960)
	for _, step := range steps {
		line.Moves = append(line.Moves, step.Reached)
		if step.Reached == "" {
			line = MainLine{FEN: step.Position.FEN(), Chess960: step.Position.Chess960()}
		}
	}
	for _, warning := range game.Warnings {
		line.Warnings = append(line.Warnings, warning.Error())
	}
	return line, err
}
