package pgn

import (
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

// Reader streams the games of a file. PGN's syntax is ASCII, so tags and comments
// keep their bytes, whatever their encoding.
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
	return &Reader{lexer: lexer{lines: textfile.NewLines(r, maxLine)}}
}

// Next returns the next game, or io.EOF. With an *Error, the game still has its
// Line and Text, and the games after it can be read.
func (r *Reader) Next() (*Game, error) {
	if !r.begun {
		r.token, r.begun = r.lexer.next(), true
	}
	r.game, r.fault = &Game{Line: r.token.line}, nil
	r.source.Reset()
	r.lexer.otherGame = false
	if r.token.kind != endOfInput {
		r.readTags()
		r.readMovetext()
	}
	r.game.Text = trimSpace(r.source.String())
	switch err := r.lexer.failure(); {
	case err != nil && r.token.kind == endOfInput:
		return nil, err
	case r.fault != nil:
		return r.game, r.fault
	case r.game.Text == "":
		return nil, io.EOF
	}
	return r.game, nil
}

// advance consumes the next token, and adds its source to the game's text.
func (r *Reader) advance() token {
	taken := r.token
	r.source.WriteString(taken.source)
	switch {
	case taken.err != nil:
		r.fault = &Error{taken.line, taken.err}
	case taken.unclosed:
		r.game.warn(taken.line, errors.New("a comment is not closed with }, so it runs to the end of the game"))
	}
	r.token = r.lexer.next()
	return taken
}

// afterBlankLine reports whether an empty line comes before the next token.
func (r *Reader) afterBlankLine() bool {
	space := len(r.token.source) - len(strings.TrimLeftFunc(r.token.source, isSpace))
	return strings.Count(r.token.source[:space], "\n") > 1
}

func (r *Reader) atGameEnd() bool { return r.token.kind == endOfInput || r.token.kind == tagToken }

func (r *Reader) readTags() {
	for g := r.game; ; r.advance() {
		switch t := r.token; {
		case t.kind == escapeToken:
			g.Escapes = append(g.Escapes, t.text)
		case t.kind == commentToken:
			g.Comments = append(g.Comments, t.text)
		case t.kind == bracketToken:
			r.readBrokenTag(t)
		case t.kind == longLineToken && t.text[0] == '[':
		case t.kind == wordToken && len(g.Tags) > 0 && strings.Trim(t.text, `],."}`) == "": // stray punctuation after a tag
		case t.kind != tagToken:
			return
		case g.findTag(t.tag.Name) >= 0 && (t.tag.Name == "Event" || r.afterBlankLine()):
			return // this game has neither moves nor a result, and the next begins
		default:
			g.Tags = append(g.Tags, t.tag)
			if t.tag.Name == "Variant" {
				r.lexer.otherGame = !isChessName(t.tag.Value)
			}
		}
	}
}

func (r *Reader) readBrokenTag(t token) {
	if match := brokenTag.FindStringSubmatch(t.text); match != nil && r.game.findTag(match[1]) < 0 {
		r.game.Tags = append(r.game.Tags, Tag{match[1], match[2]})
	} else {
		r.game.Comments = append(r.game.Comments, t.text)
	}
}

func (r *Reader) readMovetext() {
	g := r.game
	main := lineReader{Reader: r, Variation: Variation{Comments: g.Comments}}
	main.read()
	g.Comments, g.Moves = main.Comments, main.Moves
}

// lineReader reads the main line or one variation.
type lineReader struct {
	*Reader
	Variation
	depth  int         // 0 for the main line
	number moveNumber  // written for the move that comes next
	start  int         // where that move's text starts in the game's source, or 0
	early  []Variation // those that stand before the first move
}

// read reads to the end of the line, and reports whether it was closed.
func (l *lineReader) read() (closed bool) {
	end := l.source.Len()
	for !closed && !l.atGameEnd() {
		closed = l.readToken()
		if !closed {
			end = l.source.Len()
		}
	}
	for i := range l.Moves {
		l.Moves[i].rest = l.source.String()[l.Moves[i].start:end]
	}
	for _, variation := range l.early {
		if len(l.Moves) > 0 {
			l.Moves[0].Variations = append(l.Moves[0].Variations, variation)
		} else {
			l.Comments = append(l.Comments, variation.asComments()...)
		}
	}
	return closed
}

// readToken reports whether the token ends the line.
func (l *lineReader) readToken() (closed bool) {
	start := l.source.Len()
	switch t := l.advance(); t.kind {
	case longLineToken:
		return l.depth == 0 && l.afterBlankLine()
	case escapeToken:
		l.game.Escapes = append(l.game.Escapes, t.text)
	case commentToken, bracketToken:
		l.addComment(t.text)
	case openToken:
		l.readVariation(t.line)
	case closeToken:
		return l.depth > 0 // a stray one is ignored
	case wordToken:
		return l.readResultOrWord(t, start)
	}
	return false
}

// readResultOrWord reports whether the word ends the game.
func (l *lineReader) readResultOrWord(t token, start int) (closed bool) {
	word := dashes.Replace(t.text)
	result := resultOf(word)
	switch {
	case result != "" && l.depth > 0 && !l.atGameEnd():
		l.addComment(result) // a quoted game's result, which PGN has no place for
	case result != "":
		l.game.Result = result
		// Comments on later lines belong to the next game.
		for l.token.kind == commentToken && l.token.line == t.line {
			l.addComment(l.advance().text)
		}
		return l.depth == 0
	case l.depth == 0 && l.number == moveNumber{} && word == dashes.Replace(l.game.Tag("Result")):
		// A result such as 0-0 or +/- for a forfeit, unless the game goes on after it.
		var comments []string
		for l.token.kind == commentToken {
			comments = append(comments, l.advance().text)
		}
		closed = l.atGameEnd()
		if !closed {
			l.readWord(t, start)
		}
		l.addComment(comments...)
	default:
		l.readWord(t, start)
	}
	return closed
}

func (l *lineReader) readVariation(at int) {
	if l.depth >= maxNesting {
		l.fault = &Error{at, fmt.Errorf("variations are nested more than %d deep", maxNesting)}
		return
	}
	start := l.source.Len()
	inner := lineReader{Reader: l.Reader, depth: l.depth + 1}
	closed := inner.read()
	variation := inner.Variation
	variation.text = trimSpace(l.source.String()[start:])
	var resumed []Move
	if closed {
		variation.text = trimSpace(strings.TrimSuffix(variation.text, ")"))
	} else {
		l.game.warn(at, errors.New("a variation is not closed with )"))
		resumed = variation.cutWhereParentResumes()
	}
	switch last := l.last(); {
	case len(variation.Moves) == 0 && strings.HasPrefix(variation.text, "{"):
		l.addComment(variation.Comments...)
	case len(variation.Moves) == 0: // such as (=) for a draw offer
		l.addComment(variation.asComments()...)
	case last == nil:
		l.early = append(l.early, variation)
	default:
		last.Variations = append(last.Variations, variation)
	}
	l.Moves = append(l.Moves, resumed...)
}

// cutWhereParentResumes ends a variation that lacks its ) where the move numbers
// jump back to those of the parent line, and returns the parent's moves.
func (v *Variation) cutWhereParentResumes() []Move {
	for i := 2; i < len(v.Moves); i++ {
		first, number := v.Moves[0].number, v.Moves[i].number
		if first.given() && number.given() && number.ply() == first.ply()+1 {
			resumed := v.Moves[i:]
			v.Moves = v.Moves[:i:i]
			v.text = strings.TrimSuffix(v.text, trimSpace(resumed[0].rest))
			for j := range v.Moves {
				v.Moves[j].rest = strings.TrimSuffix(v.Moves[j].rest, resumed[0].rest)
			}
			return resumed
		}
	}
	return nil
}

// asComments returns the variation as it was written, for one that has no legal move.
func (v *Variation) asComments() []string {
	if v.text == "" {
		return v.After
	}
	return append([]string{"(" + bracesToParentheses.Replace(v.text) + ")"}, v.After...)
}

func (v *Variation) last() *Move {
	if len(v.Moves) == 0 {
		return nil
	}
	return &v.Moves[len(v.Moves)-1]
}

func (v *Variation) addComment(texts ...string) {
	comments := &v.Comments
	if last := v.last(); last != nil {
		comments = last.finalComments()
	}
	*comments = append(*comments, texts...)
}

// finalComments is the list for a comment that follows all of a move's annotations.
func (m *Move) finalComments() *[]string {
	if n := len(m.Variations); n > 0 {
		return &m.Variations[n-1].After
	}
	return &m.Comments
}
