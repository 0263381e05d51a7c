package chess

import (
	"fmt"
	"strings"
)

// Coordinates writes a legal move as UCI does. Castling is the king's two
// steps, or in Chess960 the king taking its rook.
func (p *Position) Coordinates(m Move) string {
	if m.IsCastle() && !p.chess960 {
		king, _ := m.castled()
		return m.From().String() + king.String()
	}
	return m.String()
}

// SAN writes a legal move in standard algebraic notation.
func (p *Position) SAN(m Move) string {
	text := p.bareSAN(m)
	switch next := p.Play(m); {
	case !next.InCheck():
		return text
	case next.HasMoves():
		return text + "+"
	}
	return text + "#"
}

func (p *Position) bareSAN(m Move) string {
	if m.IsCastle() {
		if m.To() > m.From() {
			return "O-O"
		}
		return "O-O-O"
	}
	var text string
	if kind := p.At(m.From()).Kind(); kind != Pawn {
		text = Piece(kind).String() + p.disambiguation(m)
	} else if m.IsCapture() {
		text = m.From().String()[:1]
	}
	if m.IsCapture() {
		text += "x"
	}
	text += m.To().String()
	if m.IsPromotion() {
		text += "=" + Piece(m.Promotion()).String()
	}
	return text
}

// disambiguation is the file, rank or square that SAN needs to tell a piece from others of its kind.
func (p *Position) disambiguation(m Move) string {
	from := m.From()
	var rivals Bitboard
	for b := p.Pieces(p.side, p.At(from).Kind()) &^ from.Bit(); b != 0; b &= b - 1 {
		if p.IsLegal(makeMove(b.First(), m.To(), m&flagMask)) {
			rivals |= b & -b
		}
	}
	switch name := from.String(); {
	case rivals == 0:
		return ""
	case rivals&linesOf[from].file == 0:
		return name[:1]
	case rivals&linesOf[from].rank == 0:
		return name[1:]
	default:
		return name
	}
}

// decoration rewrites figurines and drops all that does not identify a move.
var decoration = strings.NewReplacer(
	"e.p.", "", "x", "", "X", "", "×", "", ":", "", "-", "", "–", "", "‑", "", "=", "", "(", "", ")", "", "/", "",
	"+", "", "#", "", "!", "", "?", "", " ", "",
	"♔", "K", "♕", "Q", "♖", "R", "♗", "B", "♘", "N", "♙", "",
	"♚", "K", "♛", "Q", "♜", "R", "♝", "B", "♞", "N", "♟", "")

// ParseMove reads a legal move in SAN, long algebraic notation or coordinates. It accepts common
// variations: 0-0, e8Q, nf3, figurines, missing or needless capture and check marks, suffixes, and
// either form of castling.
func (p *Position) ParseMove(text string) (Move, error) {
	var list MoveList
	p.Generate(&list)
	patterns := patternsOf(strings.TrimSuffix(decoration.Replace(strings.TrimSpace(text)), "ep"))
	for _, pattern := range patterns {
		var found []Move
		for _, m := range list.Slice() {
			if pattern.matches(p, m) {
				found = append(found, m)
			}
		}
		switch {
		case len(found) == 1:
			return found[0], nil
		case len(found) > 1:
			return NoMove, fmt.Errorf("ambiguous move %.20q: it could be %s or %s", text, p.SAN(found[0]), p.SAN(found[1]))
		}
	}
	if len(patterns) == 0 {
		return NoMove, fmt.Errorf("%.20q is not a move", text)
	}
	return NoMove, fmt.Errorf("illegal move %.20q in %s", text, p.FEN())
}

// pattern is one reading of a move's text.
type pattern struct {
	from, to  Bitboard
	kind      Kind // NoKind for any
	promotion Kind
	castles   bool // to holds the king's new square, not the rook's
}

func (t pattern) matches(p *Position, m Move) bool {
	from, to := m.From(), m.To()
	if t.castles {
		to, _ = m.castled()
		return m.IsCastle() && t.from.Has(from) && t.to.Has(to)
	}
	return t.from.Has(from) && t.to.Has(to) && (t.kind == NoKind || t.kind == p.At(from).Kind()) &&
		(t.promotion == NoKind || t.promotion == m.Promotion()) && (!m.IsCastle() || !t.from.Several())
}

// patternsOf lists the readings of an undecorated move, the likeliest first.
func patternsOf(text string) []pattern {
	switch strings.ReplaceAll(strings.ToUpper(text), "0", "O") {
	case "":
		return nil
	case "OO":
		return []pattern{{from: everywhere, to: FileA << 6, castles: true}}
	case "OOO":
		return []pattern{{from: everywhere, to: FileA << 2, castles: true}}
	}
	var patterns []pattern
	read := func(kind Kind, squares string) {
		t, ok := readPattern(kind, strings.ToLower(squares))
		if !ok {
			return
		}
		patterns = append(patterns, t)
		if !t.from.Several() && t.promotion == NoKind && (kind == NoKind || kind == King) {
			t.castles = true
			patterns = append(patterns, t)
		}
	}
	// A leading b is read as a file first, then as a bishop. A leading B is a file only in forms like
	// B2B4.
	kind := kindOf(text[0])
	if kind == NoKind || text[0] == 'b' {
		read(NoKind, text)
	}
	if kind != NoKind {
		read(kind, text[1:])
	}
	if text[0] == 'B' && text == strings.ToUpper(text) {
		read(NoKind, text)
	}
	return patterns
}

func kindOf(letter byte) Kind {
	return Piece(max(0, strings.IndexByte(pieceLetters, letter))).Kind()
}

// readPattern reads [file][rank]square[promotion].
func readPattern(kind Kind, text string) (pattern, bool) {
	t := pattern{from: everywhere, kind: kind}
	if n := len(text); n > 2 && kindOf(text[n-1]) != NoKind {
		t.promotion, text = kindOf(text[n-1]), text[:n-1]
	}
	to, ok := ParseSquare(text[max(0, len(text)-2):])
	if !ok {
		return t, false
	}
	t.to, text = to.Bit(), text[:len(text)-2]
	if kind == NoKind && len(text) < 2 {
		t.kind = Pawn
	}
	if text != "" && text[0]-'a' < 8 {
		t.from, text = FileA<<(text[0]-'a'), text[1:]
	} else if t.kind == Pawn {
		t.from = FileA << to.File()
	}
	if text != "" && text[0]-'1' < 8 {
		t.from, text = t.from&(Rank1<<((text[0]-'1')*8)), text[1:]
	}
	return t, text == ""
}
