package pgn

import (
	"io"
	"strconv"
	"strings"
	"unicode/utf8"
)

// lineWidth is the standard's limit. Only comments exceed it, as they are not wrapped.
const lineWidth = 79

var tagEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ", "\r", " ")

// escapeTag leaves a backslash alone where it may be the second byte of a character,
// as in Shift JIS, GBK and Big5.
func escapeTag(value string) string {
	if utf8.ValidString(value) {
		return tagEscaper.Replace(value)
	}
	var escaped strings.Builder
	for i := range len(value) {
		if value[i] == '\\' && i > 0 && value[i-1] >= utf8.RuneSelf {
			escaped.WriteByte(value[i])
		} else {
			escaped.WriteString(tagEscaper.Replace(value[i : i+1]))
		}
	}
	return escaped.String()
}

// String returns the game as PGN, and a blank line. Moves are numbered from the FEN tag,
// and a missing result is taken from the Result tag.
func (g *Game) String() string {
	var text strings.Builder
	w := writer{Wrapper{To: &text}, "｝"}
	if !utf8.ValidString(g.Text) {
		w.closingBrace = ")"
	}
	for _, escape := range g.Escapes {
		text.WriteString(escape + "\n")
	}
	for _, tag := range g.Tags {
		text.WriteString("[" + tag.Name + ` "` + escapeTag(tag.Value) + "\"]\n")
	}
	if len(g.Tags) > 0 {
		text.WriteString("\n")
	}
	w.comments(g.Comments)
	w.moves(g.Moves, g.firstPly())
	w.Word(g.Outcome())
	text.WriteString("\n\n")
	return text.String()
}

// firstPly counts the plies before the game's first move.
func (g *Game) firstPly() int {
	fields, ply := strings.Fields(g.Tag("FEN")), 0
	if len(fields) > 1 && strings.EqualFold(fields[1], "b") {
		ply++
	}
	if len(fields) > 5 {
		if number, err := strconv.ParseUint(fields[5], 10, 16); err == nil && number > 0 {
			ply += 2 * (int(number) - 1)
		}
	}
	return ply
}

// Wrapper writes movetext word by word, and wraps its lines. It ignores write errors, so To should be
// a buffer that keeps them.
type Wrapper struct {
	To     io.StringWriter
	column int
}

// Word writes a text that must stay on one line, such as a numbered move or a comment.
func (w *Wrapper) Word(text string) {
	switch {
	case w.column == 0:
	case w.column+1+len(text) > lineWidth:
		text = "\n" + text
	default:
		text = " " + text
	}
	_, _ = w.To.WriteString(text)
	w.column += len(text)
	if end := strings.LastIndexByte(text, '\n'); end >= 0 {
		w.column = len(text) - end - 1
	}
}

type writer struct {
	Wrapper
	closingBrace string // stands for a } inside a comment
}

// comments writes every comment in braces, as some programs cannot read the
// semicolon form. A } inside one is replaced, or it would end the comment.
func (w *writer) comments(comments []string) {
	for _, comment := range comments {
		w.Word("{ " + strings.ReplaceAll(comment, "}", w.closingBrace) + " }")
	}
}

func (w *writer) moves(moves []Move, ply int) {
	needsNumber := true
	for _, move := range moves {
		number := ""
		if ply%2 == 0 {
			number = strconv.Itoa(ply/2+1) + ". "
		} else if needsNumber {
			number = strconv.Itoa(ply/2+1) + "... "
		}
		w.Word(number + move.Text + move.Suffix)
		for _, nag := range move.NAGs {
			w.Word("$" + strconv.Itoa(nag))
		}
		w.comments(move.Comments)
		for _, variation := range move.Variations {
			w.Word("(")
			w.comments(variation.Comments)
			w.moves(variation.Moves, ply)
			w.Word(")")
			w.comments(variation.After)
		}
		needsNumber = len(move.Comments)+len(move.Variations) > 0
		ply++
	}
}
