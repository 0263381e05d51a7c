package pgn

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode"

	"brethren/internal/textfile"
)

type tokenKind int

const (
	endOfInput tokenKind = iota
	tagToken
	bracketToken // text in [ ] that is not a well-formed tag
	commentToken
	escapeToken
	openToken
	closeToken
	wordToken
	longLineToken // its text is the line's start
)

type token struct {
	kind     tokenKind
	text     string
	tag      Tag
	unclosed bool  // a comment that has no }
	err      error // of a longLineToken
	line     int
	source   string // the token as it was read, with the space before it
}

// inputLine is a line with its line end.
type inputLine struct {
	text string
	err  error // the line was too long, and text is only its start
}

// lexer splits text into tokens. Joining their sources gives back the input,
// except for lines that are too long.
type lexer struct {
	lines  *textfile.Lines
	ahead  []inputLine // read by peek, and not yet by nextLine
	err    error       // what ended the input
	line   int
	rest   string    // of the current line
	whole  bool      // rest is still the whole line
	long   inputLine // the current line, if it is too long and has had no token yet
	source strings.Builder
	// otherGame is set for a variant that is not chess. In large shogi a move may
	// start with + and contain a comma.
	otherGame bool
}

// peek returns the line that follows the next n.
func (l *lexer) peek(n int) (inputLine, bool) {
	for len(l.ahead) <= n && l.err == nil {
		text, err := l.lines.Next()
		if err == nil || errors.Is(err, textfile.ErrLongLine) {
			l.ahead = append(l.ahead, inputLine{text + "\n", err})
		} else {
			l.err = err
		}
	}
	if len(l.ahead) <= n {
		return inputLine{}, false
	}
	return l.ahead[n], true
}

func (l *lexer) nextLine() bool {
	next, ok := l.peek(0)
	if !ok {
		return false
	}
	l.ahead, l.line = l.ahead[1:], l.line+1
	l.rest, l.whole = next.text, true
	if next.err != nil {
		l.rest, l.long = "\n", next
	}
	return true
}

// failure is the error that ended the input early, if any.
func (l *lexer) failure() error {
	if l.err == nil || errors.Is(l.err, io.EOF) {
		return nil
	}
	return fmt.Errorf("line %d: %w", l.line+1, l.err)
}

func (l *lexer) take(n int) string {
	taken := l.rest[:n]
	l.source.WriteString(taken)
	l.rest, l.whole = l.rest[n:], l.whole && n == 0
	return taken
}

func (l *lexer) next() token {
	l.source.Reset()
	var t token
	if l.skipSpace() {
		line := l.line
		t = l.scan()
		t.line = line
	}
	t.source = l.source.String()
	return t
}

// isSpace includes invisible characters, such as a zero-width space.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Cf, r)
}

// trimSpace trims only ASCII, because the text may be in any encoding.
func trimSpace(text string) string { return strings.Trim(text, " \t\n\v\f") }

func (l *lexer) skipSpace() bool {
	for l.long.err == nil {
		l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, isSpace)))
		if l.rest != "" {
			return true
		}
		if !l.nextLine() {
			return false
		}
	}
	return true
}

func (l *lexer) scan() token {
	switch first := l.rest[0]; {
	case l.long.err != nil:
		t := token{kind: longLineToken, text: l.long.text, err: l.long.err}
		l.long = inputLine{}
		return t
	case first == '%' && l.whole:
		return token{kind: escapeToken, text: l.take(len(l.rest) - 1)}
	case first == ';':
		return token{kind: commentToken, text: trimSpace(l.take(len(l.rest) - 1)[1:])}
	case first == '{':
		return l.scanComment()
	case first == '[':
		return l.scanTag()
	case first == '(':
		return token{kind: openToken, text: l.take(1)}
	case first == ')':
		return token{kind: closeToken, text: l.take(1)}
	case first == '*' || first == '}' || first == ',':
		return token{kind: wordToken, text: l.take(1)}
	}
	end := 1 + strings.IndexFunc(l.rest[1:], func(r rune) bool {
		return isSpace(r) || strings.ContainsRune("{}();[$*", r) || r == ',' && !l.otherGame
	})
	if l.rest[end] == '(' {
		end += len(strings.TrimLeft(bracketedPromotion.FindString(l.rest[end-1:]), "18"))
	}
	return token{kind: wordToken, text: l.take(end)}
}

// scanComment stops at the next game's Event tag, so that one missing brace does
// not swallow the games that follow.
func (l *lexer) scanComment() token {
	l.take(1)
	var text strings.Builder
	for nested := false; ; {
		end := strings.IndexByte(l.rest, '}')
		if end < 0 {
			text.WriteString(l.take(len(l.rest)))
			if !l.nextLine() || l.long.err != nil || eventLine.MatchString(l.rest) {
				return token{kind: commentToken, text: trimSpace(text.String()), unclosed: true}
			}
			continue
		}
		text.WriteString(l.take(end + 1))
		open := strings.Count(text.String(), "{") + 1 - strings.Count(text.String(), "}")
		if open > 0 && (nested || l.closesSoon(open)) {
			nested = true
			continue
		}
		comment := trimSpace(strings.TrimSuffix(text.String(), "}"))
		if nested {
			comment = bracesToParentheses.Replace(comment)
		}
		return token{kind: commentToken, text: comment}
	}
}

// closesSoon reports whether this many open braces are closed within the game. In
// standard PGN a { inside a comment is plain text, but some programs nest comments.
func (l *lexer) closesSoon(open int) bool {
	const lookahead = 4 << 10
	text, left := l.rest, lookahead
	for n := 0; left > 0; n++ {
		for _, char := range []byte(text[:min(len(text), left)]) {
			switch char {
			case '{':
				open++
			case '}':
				open--
			}
			if open == 0 {
				return true
			}
		}
		next, ok := l.peek(n)
		if !ok || next.err != nil || strictTag.MatchString(next.text) {
			break
		}
		text, left = next.text, left-len(text)
	}
	return false
}

var (
	bracesToParentheses = strings.NewReplacer("{", "(", "}", ")")
	bracketedPromotion  = regexp.MustCompile(`^[18]\([QRBN]\)[+#!?]*`)

	eventLine = regexp.MustCompile(`^\[Event "[^}]*"\]\s*$`)
	strictTag = regexp.MustCompile(`^\[\s*([^\s"\]]+)\s*"((?:\\.|[^"\\])*)"\s*\]`)
	// Many programs escape neither quotes nor backslashes.
	looseTag = regexp.MustCompile(`^\[\s*([^\s"\]]+)\s*["“„](.*?)["”“]\s*\]`)
	// brokenTag is a tag whose quotes or closing bracket are missing.
	brokenTag = regexp.MustCompile(`^\[\s*([A-Za-z]\w*)\s+["']?(.*?)["']?\s*\]?$`)
	unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
)

func (l *lexer) scanTag() token {
	// A tag is short, and a failed match must not cost the length of a huge line.
	const longestLooseTag = 4 << 10
	start := l.rest[:min(len(l.rest)-1, longestLooseTag)]
	match := strictTag.FindStringSubmatch(l.rest)
	if match == nil {
		match = looseTag.FindStringSubmatch(start)
	}
	if match != nil {
		l.take(len(match[0]))
		return token{kind: tagToken, tag: Tag{match[1], unescaper.Replace(match[2])}}
	}
	end := strings.IndexByte(l.rest, ']') + 1
	if end == 0 {
		end = len(l.rest) - 1
	}
	return token{kind: bracketToken, text: trimSpace(l.take(end))}
}
