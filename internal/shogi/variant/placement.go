package variant

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Placement is the pieces on a board, and whose turn it is.
type Placement struct {
	Pieces []Piece // a1, b1 and so on, rank by rank
	ToMove Side
}

// Code writes a piece as positions do: "v+Ln" is the second player's promoted Lion.
func (v *Variant) Code(p Piece) string {
	if p.Side() == Black {
		return "v" + v.Kind(p).Code
	}
	return v.Kind(p).Code
}

func (v *Variant) parsePiece(text string) (Piece, error) {
	code, second := strings.CutPrefix(text, "v")
	kind, ok := v.byCode[code]
	switch {
	case ok && second:
		return NewPiece(kind, Black), nil
	case ok:
		return NewPiece(kind, White), nil
	}
	if base, promoted := strings.CutPrefix(code, "+"); promoted && v.byCode[base] != 0 {
		return 0, fmt.Errorf("%q: %s does not promote", text, base)
	}
	return 0, fmt.Errorf("no piece has the code %q", text)
}

// ParsePlacement reads a position. The empty string is the start.
func (v *Variant) ParsePlacement(text string) (Placement, error) {
	fields := strings.Fields(text)
	if len(fields) == 0 {
		return v.Start, nil
	}
	placement, err := v.parseFields(fields)
	if err != nil {
		return Placement{}, fmt.Errorf("not a position of %s: %w", v.Name, err)
	}
	return placement, nil
}

func (v *Variant) parseFields(fields []string) (Placement, error) {
	p := Placement{Pieces: make([]Piece, v.Files*v.Ranks)}
	rows := strings.Split(fields[0], "/")
	if len(rows) != v.Ranks {
		return p, fmt.Errorf("it has %d ranks, and the board has %d", len(rows), v.Ranks)
	}
	for i, row := range rows {
		rank := v.Ranks - 1 - i
		if err := v.parseRank(row, p.Pieces[rank*v.Files:][:v.Files]); err != nil {
			return p, fmt.Errorf("rank %d: %w", rank+1, err)
		}
	}
	switch strings.Join(fields[1:], " ") {
	case "w":
	case "b":
		p.ToMove = Black
	default:
		return p, errors.New("it must end with the side to move, w or b")
	}
	if err := v.checkHookMovers(p); err != nil {
		return p, err
	}
	if !v.HasRoyal(p, p.ToMove.Other()) {
		return p, errors.New("the side that has just moved has no royal piece")
	}
	return p, nil
}

func (v *Variant) parseRank(row string, squares []Piece) error {
	file := 0
	for item := range strings.SplitSeq(row, ",") {
		if run, err := strconv.ParseUint(item, 10, 16); err == nil {
			file += int(run)
			continue
		}
		piece, err := v.parsePiece(item)
		if err != nil {
			return err
		}
		if file < len(squares) {
			squares[file] = piece
		}
		file++
	}
	if file != len(squares) {
		return fmt.Errorf("it has %d squares, and the board has %d files", file, len(squares))
	}
	return nil
}

// HasRoyal reports whether a side is still in the game.
func (v *Variant) HasRoyal(p Placement, side Side) bool {
	for _, piece := range p.Pieces {
		if piece.Side() == side && v.Kind(piece).Royal {
			return true
		}
	}
	return false
}

func (v *Variant) checkHookMovers(p Placement) error {
	var count [2]int
	for _, piece := range p.Pieces {
		if v.Kind(piece).Hook != NoHook || v.Kind(v.AfterCapture(piece)).Hook != NoHook {
			count[piece.Side()]++
		}
	}
	if most := max(count[White], count[Black]); most > MaxHookMovers {
		return fmt.Errorf("a side has %d pieces that are or can become hook movers, and the limit is %d", most, MaxHookMovers)
	}
	return nil
}

// Format writes a position as ParsePlacement reads it.
func (v *Variant) Format(p Placement) string {
	rows := make([]string, v.Ranks)
	for i := range rows {
		rows[i] = v.formatRank(p.Pieces[(v.Ranks-1-i)*v.Files:][:v.Files])
	}
	return strings.Join(rows, "/") + [...]string{" w", " b"}[p.ToMove]
}

func (v *Variant) formatRank(squares []Piece) string {
	var items []string
	run := 0
	for i, piece := range squares {
		if piece == 0 {
			run++
		}
		if run > 0 && (piece != 0 || i == len(squares)-1) {
			items, run = append(items, strconv.Itoa(run)), 0
		}
		if piece != 0 {
			items = append(items, v.Code(piece))
		}
	}
	return strings.Join(items, ",")
}
