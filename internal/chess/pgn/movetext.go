package pgn

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// dashes replaces the dashes that word processors put in.
var dashes = strings.NewReplacer("‐", "-", "‑", "-", "‒", "-", "–", "-", "—", "-", "―", "-", "−", "-")

var results = map[string]string{
	"1-0": "1-0", "1:0": "1-0", "0-1": "0-1", "0:1": "0-1", "*": "*",
	"1/2-1/2": "1/2-1/2", "1/2:1/2": "1/2-1/2", "½-½": "1/2-1/2", "½:½": "1/2-1/2", "1/2": "1/2-1/2", "0.5-0.5": "1/2-1/2",
}

// resultOf returns the standard form of a result, or "" for any other word.
func resultOf(word string) string { return results[strings.Trim(dashes.Replace(word), "."+quotes)] }

// glyphs are the symbols that annotators type, with their NAG numbers.
var glyphs = map[string]int{
	"!": 1, "?": 2, "!!": 3, "??": 4, "!?": 5, "?!": 6, "□": 7,
	"=": 10, "∞": 13, "~": 13, "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15,
	"+/-": 16, "±": 16, "-/+": 17, "∓": 17, "+-": 18, "-+": 19, "N": 146,
}

const (
	figurines = "♔♕♖♗♘♙♚♛♜♝♞♟"
	// punctuation means nothing in movetext, and is dropped.
	punctuation = `.,:…-_}]` + quotes
	quotes      = `"'“”„‘’«»`
	checkSigns  = "+#†‡"
)

var (
	nullMoves = []string{Null, "Z0", "0000", "@@@@"}
	// respeller splits typeset marks, and drops the sign for en passant.
	respeller = strings.NewReplacer("‼", "!!", "⁇", "??", "⁉", "!?", "⁈", "?!", "e.p.", "", "e.p", "")
	// notAMove is a number or a glyph with stray signs around it.
	notAMove     = regexp.MustCompile(`^([\d½][\d½.:/-]*|N)$`)
	numberPrefix = regexp.MustCompile(`^(\d+[.…][^\pL\d♔-♟\x{FFFD}]*)+`)
	// castling has zeros or Latin or Cyrillic letters. What stands between them can
	// only be a dash, even if it is a byte of an unknown encoding.
	castling = regexp.MustCompile(`^[0OoОо][-\x{FFFD}][0OoОо]([-\x{FFFD}][0OoОо])?$`)
)

// moveNumber is a number as written before a move: 12. or, for Black, 12...
type moveNumber struct{ number, dots int }

func (n moveNumber) given() bool { return n.number > 0 }

// ply counts from 0 for White's first move.
func (n moveNumber) ply() int { return 2*(n.number-1) + min(n.dots/2, 1) }

// readWord reads a move number, a move and the symbols after it, any of which may
// be missing. Replay checks that a move is one. The word's source begins at start.
func (l *lineReader) readWord(t token, start int) {
	word := strings.TrimLeft(respeller.Replace(dashes.Replace(t.text)), quotes)
	for longer := ""; word != longer; {
		longer, word = word, l.readMoveNumber(word, start)
	}
	if _, isGlyph := parseGlyph(word); isGlyph || strings.HasPrefix(word, "$") {
		l.addSymbol(word)
		return
	}
	before, text, after := splitSymbols(word)
	if before == "+" && l.lexer.otherGame {
		before, text = "", before+text
	}
	if number := numberPrefix.FindString(text); number != "" { // as in ⌓12.Nf3
		l.readMoveNumber(number, start)
		text = text[len(number):]
	}
	text = standardMove(text)
	if notAMove.MatchString(text) {
		l.addSymbol(word)
		return
	}
	l.addSymbol(before)
	if text != "" && text != "ep" {
		move := Move{Text: text, Line: t.line, number: l.number, start: start}
		if l.number.given() {
			move.start = l.start
		}
		l.Moves, l.number = append(l.Moves, move), moveNumber{}
		after = l.last().readSuffix(after)
	}
	l.addSymbol(after)
}

// readMoveNumber removes "12." or "12..." from the front of a word, and a bare "12".
func (l *lineReader) readMoveNumber(word string, start int) string {
	afterDigits := strings.TrimLeft(word, "0123456789")
	rest := strings.TrimLeft(afterDigits, ".…")
	if rest == afterDigits && (rest != "" || word == "0000") {
		return word
	}
	if number, err := strconv.Atoi(word[:len(word)-len(afterDigits)]); err == nil {
		l.number, l.start = moveNumber{number: number}, start
	}
	if l.number.given() {
		l.number.dots += len(afterDigits) - len(rest) // … has three bytes
	}
	return rest
}

// splitSymbols splits a word into a move and the symbols on either side of it.
// Before a move, a byte of an unknown encoding counts as a piece letter.
func splitSymbols(word string) (before, move, after string) {
	if null := strings.TrimRight(word, "!?"); slices.Contains(nullMoves, null) {
		return "", null, word[len(null):]
	}
	isSymbol := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(figurines, r)
	}
	end := len(strings.TrimRightFunc(word, isSymbol))
	move = strings.TrimLeftFunc(word[:end], func(r rune) bool { return isSymbol(r) && r != utf8.RuneError })
	return word[:end-len(move)], move, word[end:]
}

func standardMove(text string) string {
	switch match := castling.FindStringSubmatch(text); {
	case slices.Contains(nullMoves, text):
		return Null
	case match == nil:
		return text
	case match[1] == "":
		return "O-O"
	}
	return "O-O-O"
}

// readSuffix reads the check sign and the mark after a move, and returns the rest.
func (m *Move) readSuffix(symbols string) string {
	if strings.HasPrefix(symbols, ")") { // of a promotion written as e8(Q)
		m.Text, symbols = m.Text+")", symbols[1:]
	}
	for symbols != "" && glyphs[symbols] <= 6 {
		sign, size := utf8.DecodeRuneInString(symbols)
		switch {
		case sign == '+' || sign == '#':
			m.Text += string(sign)
		case sign == '!' || sign == '?':
			m.Suffix = (m.Suffix + string(sign))[:min(len(m.Suffix)+1, 2)] // PGN has no !!!
		case !strings.ContainsRune(checkSigns+":", sign):
			return symbols
		}
		symbols = symbols[size:]
	}
	return symbols
}

// addSymbol keeps a symbol as a NAG, or else as a comment.
func (l *lineReader) addSymbol(symbol string) {
	nag, isGlyph := parseGlyph(strings.TrimRight(symbol, "."))
	switch last := l.last(); {
	case isGlyph && last != nil:
		last.NAGs = append(last.NAGs, nag)
	case strings.Trim(symbol, punctuation+checkSigns) != "":
		l.addComment(symbol)
	}
}

func parseGlyph(word string) (int, bool) {
	if digits, ok := strings.CutPrefix(word, "$"); ok {
		nag, err := strconv.ParseUint(digits, 10, 16)
		return int(nag), err == nil
	}
	nag, ok := glyphs[word]
	return nag, ok
}
