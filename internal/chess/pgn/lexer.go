package pgn

import (
	"bufio"
	"regexp"
	"strings"
	"unicode"
)

type tokenKind int

const (
	endOfInput tokenKind = iota
	tagToken
	commentToken
	escapeToken
	openToken
	closeToken
	wordToken
	badToken // its text is the error message
)

type token struct {
	kind   tokenKind
	text   string
	tag    Tag
	line   int
	source string // the token as it was read, with the space before it
}

// lexer splits text into tokens. Joining their sources gives back the input.
type lexer struct {
	lines  *bufio.Scanner
	line   int
	rest   string // of the current line, with its line end
	whole  bool   // rest is still the whole line
	source strings.Builder
}

func (l *lexer) nextLine() bool {
	if !l.lines.Scan() {
		return false
	}
	l.line++
	l.rest, l.whole = l.lines.Text()+"\n", true
	return true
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

func (l *lexer) skipSpace() bool {
	for {
		l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, unicode.IsSpace)))
		if l.rest != "" {
			return true
		}
		if !l.nextLine() {
			return false
		}
	}
}

func (l *lexer) scan() token {
	switch first := l.rest[0]; {
	case first == '%' && l.whole:
		return token{kind: escapeToken, text: l.take(len(l.rest) - 1)}
	case first == ';':
		return token{kind: commentToken, text: strings.TrimSpace(l.take(len(l.rest) - 1)[1:])}
	case first == '{':
		return l.scanComment()
	case first == '[':
		return l.scanTag()
	case first == '(':
		return token{kind: openToken, text: l.take(1)}
	case first == ')':
		return token{kind: closeToken, text: l.take(1)}
	case first == '*':
		return token{kind: wordToken, text: l.take(1)}
	case first == '}':
		l.take(1)
		return token{kind: badToken, text: "a } closes no comment"}
	}
	end := 1 + strings.IndexFunc(l.rest[1:], func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("{}();[$*", r) })
	return token{kind: wordToken, text: l.take(end)}
}

// scanComment stops at the next game's Event tag, so that one missing brace does
// not swallow the games that follow.
func (l *lexer) scanComment() token {
	l.take(1)
	var text strings.Builder
	for {
		if end := strings.IndexByte(l.rest, '}'); end >= 0 {
			text.WriteString(l.take(end))
			l.take(1)
			return token{kind: commentToken, text: strings.TrimSpace(text.String())}
		}
		text.WriteString(l.take(len(l.rest)))
		if !l.nextLine() || eventLine.MatchString(l.rest) {
			return token{kind: badToken, text: "a comment is not closed with }"}
		}
	}
}

var (
	eventLine = regexp.MustCompile(`^\[Event "[^}]*"\]\s*$`)
	strictTag = regexp.MustCompile(`^\[\s*([^\s"\]]+)\s*"((?:\\.|[^"\\])*)"\s*\]`)
	// Many programs escape neither quotes nor backslashes.
	looseTag  = regexp.MustCompile(`^\[\s*([^\s"\]]+)\s*["“](.*?)["”]\s*\]`)
	unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)
)

func (l *lexer) scanTag() token {
	match := strictTag.FindStringSubmatch(l.rest)
	if match == nil {
		match = looseTag.FindStringSubmatch(l.rest)
	}
	if match == nil {
		l.take(len(l.rest) - 1)
		return token{kind: tagToken} // without a name
	}
	l.take(len(match[0]))
	return token{kind: tagToken, tag: Tag{match[1], unescaper.Replace(match[2])}}
}
