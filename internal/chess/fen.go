package chess

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// StartFEN is the usual starting position.
const StartFEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"

// maxCounter bounds a FEN's clock and move number.
const maxCounter = 1_000_000

// ParseFEN reads FEN, X-FEN or Shredder-FEN. Fields after the side to move may be left out. Castling
// rights and an en-passant square that are impossible on the board are dropped. Castling rights that
// are given by file, and that only Chess960 allows, turn Chess960 on.
func ParseFEN(fen string, chess960 bool) (Position, error) {
	p := Position{enPassant: NoSquare, moveNumber: 1, chess960: chess960}
	if err := p.readFields(strings.Fields(fen)); err != nil {
		return Position{}, fmt.Errorf("invalid FEN: %w", err)
	}
	return p, nil
}

func (p *Position) readFields(fields []string) error {
	switch {
	case len(fields) == 0:
		return errors.New("it is empty")
	case len(fields) > 6:
		return fmt.Errorf("it has %d fields, not 6", len(fields))
	}
	if err := p.readBoard(fields[0]); err != nil {
		return err
	}
	if len(fields) == 1 {
		return errors.New("the side to move is missing")
	}
	switch fields[1] {
	case "w", "W":
	case "b", "B":
		p.side = Black
	default:
		return fmt.Errorf("the side to move is %.20q, not w or b", fields[1])
	}
	if err := p.finishSetup(); err != nil {
		return err
	}
	fields = append(fields, []string{"-", "-", "0", "1"}[len(fields)-2:]...)
	if err := p.readCastling(fields[2]); err != nil {
		return err
	}
	if err := p.readEnPassant(fields[3]); err != nil {
		return err
	}
	return p.readCounters(fields[4], fields[5])
}

func (p *Position) readBoard(text string) error {
	rows := strings.Split(strings.TrimSuffix(text, "/"), "/")
	if len(rows) != 8 {
		return fmt.Errorf("the board needs 8 ranks and has %d", len(rows))
	}
	for i, row := range rows {
		file, rank := 0, 7-i
		for _, letter := range row {
			if letter >= '1' && letter <= '8' {
				file += int(letter - '0')
				continue
			}
			piece := strings.IndexRune(pieceLetters, letter)
			if piece <= 0 {
				return fmt.Errorf("%q on rank %d is not a piece", letter, rank+1)
			}
			if file < 8 {
				p.put(Piece(piece), MakeSquare(file, rank))
			}
			file++
		}
		if file != 8 {
			return fmt.Errorf("rank %d has %d squares, not 8", rank+1, file)
		}
	}
	return nil
}

// The errors for an illegal board, by colour. They are made once, because FromPlacements rejects
// millions of boards.
var (
	errNoKing     = bothSides("%v has no king")
	errKings      = bothSides("%v has more than one king")
	errPieces     = bothSides("%v has more than 16 pieces")
	errPawnRank   = bothSides("%v has a pawn on the first or last rank")
	errWrongCheck = bothSides("%v is in check but is not to move")
)

func bothSides(format string) [2]error {
	return [2]error{fmt.Errorf(format, White), fmt.Errorf(format, Black)}
}

// finishSetup validates a board whose pieces and side to move are set, and computes its key and
// checks.
func (p *Position) finishSetup() error {
	for c := White; c <= Black; c++ {
		switch kings := p.Pieces(c, King); {
		case kings == 0:
			return errNoKing[c]
		case kings.Several():
			return errKings[c]
		case p.ByColor(c).Count() > maxPieces:
			return errPieces[c]
		case p.Pieces(c, Pawn)&lastRanks != 0:
			return errPawnRank[c]
		}
	}
	if them := p.Side().Other(); p.AttackersTo(p.King(them), p.Occupied())&p.ByColor(p.side) != 0 {
		return errWrongCheck[them]
	}
	if p.side == Black {
		p.key ^= sideKey
	}
	p.findChecks()
	return nil
}

func (p *Position) readCastling(text string) error {
	for _, letter := range text {
		c, name := White, letter
		if letter >= 'a' {
			c, name = Black, letter-'a'+'A'
		}
		king := p.King(c)
		rooks := p.Pieces(c, Rook) & relativeRank(c, 0)
		west := king.Bit() - 1
		switch {
		case letter == '-':
			continue
		case name == 'K':
			rooks &^= west
		case name == 'Q':
			rooks &= west
		case name >= 'A' && name <= 'H':
			rooks &= FileA << (name - 'A')
		default:
			return fmt.Errorf("%q is not a castling right", letter)
		}
		if rooks == 0 || !relativeRank(c, 0).Has(king) {
			continue
		}
		rook, wing := rooks.First(), west
		if rooks&west == 0 {
			rook, wing = rooks.Last(), ^west
		}
		if !isClassical(king, rook) && !p.chess960 && name > 'H' || p.castling&p.ByColor(c)&wing != 0 {
			continue
		}
		p.chess960 = p.chess960 || !isClassical(king, rook)
		p.toggleCastling(rook.Bit())
	}
	return nil
}

// isClassical reports whether a king and rook stand as they start in standard chess.
func isClassical(king, rook Square) bool { return king.File() == 4 && (FileA | FileH).Has(rook) }

func (p *Position) readEnPassant(text string) error {
	if text == "-" {
		return nil
	}
	s, ok := ParseSquare(strings.ToLower(text))
	if !ok {
		return fmt.Errorf("%.20q is not an en-passant square", text)
	}
	passed := s.Bit() | (s + forwardStep(p.side)).Bit()
	if relativeRank(p.side, 5).Has(s) && p.Occupied()&passed == 0 && p.At(s^8) == MakePiece(p.side.Other(), Pawn) {
		p.setEnPassant(s)
	}
	return nil
}

func (p *Position) readCounters(clock, number string) error {
	plies, err := strconv.Atoi(clock)
	if err != nil || plies < 0 || plies > maxCounter {
		return fmt.Errorf("the half-move clock %.20q is not a number from 0 to %d", clock, maxCounter)
	}
	moves, err := strconv.Atoi(number)
	if err != nil || moves < 0 || moves > maxCounter {
		return fmt.Errorf("the move number %.20q is not a number from 1 to %d", number, maxCounter)
	}
	p.halfMoves, p.moveNumber = int32(plies), int32(max(1, moves))
	return nil
}

// FEN writes the position. Castling rights that only Chess960 allows are written
// by file (Shredder-FEN), so that they read back without being told the variant.
func (p *Position) FEN() string {
	text := make([]byte, 0, 96)
	for rank := 7; rank >= 0; rank-- {
		for file := range 8 {
			last := len(text) - 1
			switch piece := p.At(MakeSquare(file, rank)); {
			case piece != NoPiece:
				text = append(text, pieceLetters[piece])
			case file > 0 && text[last] <= '8':
				text[last]++
			default:
				text = append(text, '1')
			}
		}
		text = append(text, '/')
	}
	return fmt.Sprintf("%s %c %s %v %d %d",
		text[:len(text)-1], "wb"[p.side], p.castlingField(), p.enPassant, p.halfMoves, p.moveNumber)
}

func (p *Position) castlingField() string {
	var byWing, byFile []byte
	classical := true
	for c := White; c <= Black; c++ {
		lower := byte(c) * ('a' - 'A')
		for b := p.castling & p.ByColor(c); b != 0; b ^= b.Last().Bit() {
			rook := b.Last()
			classical = classical && isClassical(p.King(c), rook)
			byWing = append(byWing, "QK"[rook.File()/4]+lower)
			byFile = append(byFile, 'A'+byte(rook.File())+lower)
		}
	}
	switch {
	case p.castling == 0:
		return "-"
	case classical:
		return string(byWing)
	}
	return string(byFile)
}

// Diagram draws the board as lines of text, with White below.
func (p *Position) Diagram() string {
	var text strings.Builder
	for rank := 7; rank >= 0; rank-- {
		fmt.Fprintf(&text, "%d ", rank+1)
		for file := range 8 {
			text.WriteString(" " + p.At(MakeSquare(file, rank)).String())
		}
		text.WriteByte('\n')
	}
	return text.String() + "   a b c d e f g h\n"
}
