package pgn

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"brethren/internal/textfile"
)

const (
	maxLine    = 16 << 20
	maxNesting = 250
)

// Reader streams the games of a file, however it was saved.
type Reader struct {
	lexer lexer
	token token // the next one
	begun bool

	// These describe the game being read.
	game   *Game
	source strings.Builder
	fault  *Error
}

// NewReader reads the bytes of a file.
func NewReader(r io.Reader) *Reader {
	lines := bufio.NewScanner(textfile.NewReader(r))
	lines.Buffer(nil, maxLine)
	return &Reader{lexer: lexer{lines: lines}}
}

// Next returns the next game, or io.EOF. With an *Error, the game still has its
// Line and Text, and the games after it can be read.
func (r *Reader) Next() (*Game, error) {
	if !r.begun {
		r.token, r.begun = r.lexer.next(), true
	}
	r.game, r.fault = &Game{Line: r.token.line}, nil
	r.source.Reset()
	if r.token.kind != endOfInput {
		r.readTags()
		r.readMovetext()
	}
	r.game.Text = strings.TrimSpace(r.source.String())
	switch err := r.lexer.lines.Err(); {
	case err != nil && r.token.kind == endOfInput:
		return nil, fmt.Errorf("line %d: %w", r.lexer.line+1, err)
	case r.game.Text == "":
		return nil, io.EOF
	case r.fault != nil:
		return r.game, r.fault
	}
	return r.game, nil
}

// advance consumes the next token, and adds its source to the game's text.
func (r *Reader) advance() token {
	taken := r.token
	r.source.WriteString(taken.source)
	r.token = r.lexer.next()
	return taken
}

// fail records the game's first fault. Reading goes on, to find the game's end.
func (r *Reader) fail(line int, cause string) {
	if r.fault == nil {
		r.fault = &Error{line, errors.New(cause)}
	}
}

func (r *Reader) readTags() {
	for g := r.game; ; r.advance() {
		switch t := r.token; {
		case t.kind == escapeToken:
			g.Escapes = append(g.Escapes, t.text)
		case t.kind == commentToken:
			g.Comments = append(g.Comments, t.text)
		case t.kind != tagToken:
			return
		case t.tag.Name == "":
			r.fail(t.line, `a tag is not of the form [Name "value"]`)
		case g.findTag(t.tag.Name) >= 0 && (t.tag.Name == "Event" || strings.Count(t.source, "\n") > 1):
			return // this game has neither moves nor a result, and the next begins
		default:
			g.Tags = append(g.Tags, t.tag)
		}
	}
}

func (r *Reader) readMovetext() {
	g := r.game
	main := Variation{Comments: g.Comments}
	r.readLine(&main, 0)
	g.Comments, g.Moves = main.Comments, main.Moves
}

// readLine reads moves until the variation ends. At depth 0 it reads the main line.
func (r *Reader) readLine(line *Variation, depth int) (closed bool) {
	for r.token.kind != endOfInput && (r.token.kind != tagToken || r.token.tag.Name == "") {
		switch t := r.advance(); t.kind {
		case tagToken:
			r.fail(t.line, "a [ stands outside a comment and starts no tag")
		case badToken:
			r.fail(t.line, t.text)
		case escapeToken:
			r.game.Escapes = append(r.game.Escapes, t.text)
		case commentToken:
			line.addComment(t.text)
		case openToken:
			r.readVariation(line, t.line, depth+1)
		case closeToken:
			if depth > 0 {
				return true
			}
			r.fail(t.line, "a ) closes no variation")
		case wordToken:
			if result := results[t.text]; result == "" {
				r.readWord(line, t)
			} else if depth > 0 {
				line.addComment(result) // a quoted game's result, which PGN has no place for
			} else {
				r.readResult(line, result, t.line)
				return true
			}
		}
	}
	return false
}

// readResult also reads the comments on the result's line. Later ones belong to the next game.
func (r *Reader) readResult(line *Variation, result string, at int) {
	r.game.Result = result
	for r.token.kind == commentToken && r.token.line == at {
		line.addComment(r.advance().text)
	}
}

func (r *Reader) readVariation(parent *Variation, at, depth int) {
	if depth > maxNesting {
		r.fail(at, fmt.Sprintf("variations are nested more than %d deep", maxNesting))
		return
	}
	var variation Variation
	if !r.readLine(&variation, depth) {
		r.fail(at, "a variation is not closed with )")
	}
	if last := parent.last(); last != nil {
		last.Variations = append(last.Variations, variation)
	} else {
		r.fail(at, "a variation stands before any move")
	}
}

func (v *Variation) last() *Move {
	if len(v.Moves) == 0 {
		return nil
	}
	return &v.Moves[len(v.Moves)-1]
}

func (v *Variation) addComment(text string) {
	comments := &v.Comments
	if last := v.last(); last != nil {
		comments = &last.Comments
		if n := len(last.Variations); n > 0 {
			comments = &last.Variations[n-1].After
		}
	}
	*comments = append(*comments, text)
}
