package pgn

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var results = map[string]string{
	"1-0": "1-0", "1–0": "1-0", "1:0": "1-0",
	"0-1": "0-1", "0–1": "0-1", "0:1": "0-1",
	"1/2-1/2": "1/2-1/2", "1/2–1/2": "1/2-1/2", "½-½": "1/2-1/2", "½–½": "1/2-1/2", "1/2": "1/2-1/2",
	"*": "*",
}

// glyphs are the symbols that annotators type, with their NAG numbers.
var glyphs = map[string]int{
	"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7,
	"=": 10, "∞": 13, "~": 13, "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15,
	"+/-": 16, "±": 16, "-/+": 17, "∓": 17, "+-": 18, "+−": 18, "-+": 19, "−+": 19, "N": 146,
}

var (
	nullMoves    = []string{Null, "Z0", "0000", "@@@@"}
	ignoredWords = []string{"", "+", "++", "#", "e.p.", "ep"}
)

// readWord reads a move, a move number or a glyph. It checks only that a move
// looks like one; Replay checks that it is legal.
func (r *Reader) readWord(line *Variation, t token) {
	word := trimMoveNumber(t.text)
	if slices.Contains(ignoredWords, word) {
		return
	}
	if nag, ok := parseGlyph(word); ok {
		if last := line.last(); last != nil {
			last.NAGs = append(last.NAGs, nag)
		} else {
			line.addComment(word) // a glyph needs a move to belong to
		}
		return
	}
	text := strings.TrimRight(word, "!?")
	// PGN has no mark longer than two signs, so !!! becomes !!.
	move := Move{Text: text, Suffix: word[len(text):min(len(word), len(text)+2)], Line: t.line}
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case slices.Contains(nullMoves, text):
		move.Text = Null
	case strings.HasPrefix(text, "0-0"):
		move.Text = strings.ReplaceAll(text, "0", "O")
	case len(text) < 2 || slices.Contains(ignoredWords, text) ||
		!unicode.IsLetter(first) && !strings.ContainsRune(figurines, first):
		r.fail(t.line, fmt.Sprintf("%.40q is not a move", t.text))
	}
	line.Moves = append(line.Moves, move)
}

const figurines = "♔♕♖♗♘♙♚♛♜♝♞♟"

// trimMoveNumber removes "12." or "12..." from the front, and a bare "12".
func trimMoveNumber(word string) string {
	rest := strings.TrimLeft(word, "0123456789")
	if move := strings.TrimLeft(rest, ".…"); move != rest || rest == "" && word != "0000" {
		return move
	}
	return word
}

func parseGlyph(word string) (int, bool) {
	if digits, ok := strings.CutPrefix(word, "$"); ok {
		nag, err := strconv.ParseUint(digits, 10, 16)
		return int(nag), err == nil
	}
	nag, ok := glyphs[word]
	return nag, ok
}
