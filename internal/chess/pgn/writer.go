package pgn

import (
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
	w := writer{closingBrace: "｝"}
	if !utf8.ValidString(g.Text) {
		w.closingBrace = ")"
	}
	for _, escape := range g.Escapes {
		w.WriteString(escape + "\n")
	}
	for _, tag := range g.Tags {
		w.WriteString("[" + tag.Name + ` "` + escapeTag(tag.Value) + "\"]\n")
	}
	if len(g.Tags) > 0 {
		w.WriteString("\n")
	}
	w.comments(g.Comments)
	w.moves(g.Moves, g.firstPly())
	w.word(g.Outcome())
	w.WriteString("\n\n")
	return w.String()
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

type writer struct {
	strings.Builder
	column       int
	closingBrace string // stands for a } inside a comment
}

func (w *writer) word(text string) {
	switch {
	case w.column == 0:
	case w.column+1+len(text) > lineWidth:
		w.WriteByte('\n')
		w.column = 0
	default:
		w.WriteByte(' ')
		w.column++
	}
	w.WriteString(text)
	w.column += len(text)
	if end := strings.LastIndexByte(text, '\n'); end >= 0 {
		w.column = len(text) - end - 1
	}
}

// comments writes every comment in braces, as some programs cannot read the
// semicolon form. A } inside one is replaced, or it would end the comment.
func (w *writer) comments(comments []string) {
	for _, comment := range comments {
		w.word("{ " + strings.ReplaceAll(comment, "}", w.closingBrace) + " }")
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
		w.word(number + move.Text + move.Suffix)
		for _, nag := range move.NAGs {
			w.word("$" + strconv.Itoa(nag))
		}
		w.comments(move.Comments)
		for _, variation := range move.Variations {
			w.word("(")
			w.comments(variation.Comments)
			w.moves(variation.Moves, ply)
			w.word(")")
			w.comments(variation.After)
		}
		needsNumber = len(move.Comments)+len(move.Variations) > 0
		ply++
	}
}
