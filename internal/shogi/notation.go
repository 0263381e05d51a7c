package shogi

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"brethren/internal/game"
	"brethren/internal/shogi/board"
)

// Coordinates writes "c5c12", a lion's two legs as "c5d6,d6e7", a pass as "c5c5".
func (p *position) Coordinates(m game.Move) string {
	from, via, to := board.From(m), board.Via(m), board.To(m)
	if via == board.NoSquare {
		return from.String() + to.String()
	}
	return fmt.Sprintf("%v%v,%v%v", from, via, via, to)
}

// SAN writes the piece and its whole path: "HM:b1-c12", "Ln:c5xd6xe7+" with a
// promotion, "+Ln:c5x!d6" for a capture without moving, or "pass".
func (p *position) SAN(m game.Move) string {
	from, via, to := board.From(m), board.Via(m), board.To(m)
	kind := p.variant.Kind(p.piece(from))
	text := kind.Code + ":" + from.String()
	switch {
	case from == to && via == board.NoSquare:
		return "pass"
	case from == to:
		text += "x!" + via.String()
	case via != board.NoSquare:
		text += p.leg(via) + p.leg(to)
	default:
		text += p.leg(to)
	}
	if kind.Promoted != 0 && p.captures(m) {
		text += "+"
	}
	return text
}

func (p *position) leg(to board.Square) string {
	if p.piece(to) != 0 {
		return "x" + to.String()
	}
	return "-" + to.String()
}

// ParseMove reads what Coordinates or SAN writes. When several lion moves lead to the same position,
// the generator lists only one, but all of them are accepted here.
func (p *position) ParseMove(text string) (game.Move, error) {
	text = strings.TrimSpace(text)
	if m, ok := p.parseCoordinates(text); ok {
		if slices.Contains(p.moves(), m) {
			return m, nil
		}
		if same := p.sameAsLionMove(m); same != game.NoMove {
			return same, nil
		}
	}
	for _, m := range p.moves() {
		if withoutSigns(p.SAN(m)) == withoutSigns(text) {
			return m, nil
		}
	}
	return game.NoMove, fmt.Errorf("%q is not a legal move here", text)
}

// withoutSigns drops what a user may leave out of a move: the colon, and the + of a promotion.
func withoutSigns(san string) string {
	return strings.Replace(strings.TrimSuffix(san, "+"), ":", "", 1)
}

func (p *position) parseCoordinates(text string) (game.Move, bool) {
	first, second, twoLegs := strings.Cut(text, ",")
	from, end, ok := p.parseLeg(first)
	if !twoLegs {
		return board.NewMove(from, board.NoSquare, end), ok
	}
	via, to, secondOK := p.parseLeg(second)
	return board.NewMove(from, via, to), ok && secondOK && via == end
}

func (p *position) parseLeg(text string) (from, to board.Square, ok bool) {
	split := strings.LastIndexFunc(text, func(c rune) bool { return c < '0' || c > '9' })
	if split < 0 {
		return from, to, false
	}
	from, to = p.parseSquare(text[:split]), p.parseSquare(text[split:])
	return from, to, from != board.NoSquare && to != board.NoSquare
}

func (p *position) parseSquare(text string) board.Square {
	if text == "" {
		return board.NoSquare
	}
	file := int(text[0] - 'a')
	rank, err := strconv.ParseUint(text[1:], 10, 8)
	if err != nil || file >= p.variant.Files || rank < 1 || int(rank) > p.variant.Ranks {
		return board.NoSquare
	}
	return board.SquareAt(file, int(rank)-1)
}

// sameAsLionMove returns the generated move that leads to the same position as a lion's pass or double
// step, or NoMove if the lion cannot make that move.
func (p *position) sameAsLionMove(m game.Move) game.Move {
	from, via, to := board.From(m), board.Via(m), board.To(m)
	us := p.placement.ToMove
	isOurs := func(s board.Square) bool { return p.piece(s) != 0 && p.piece(s).Side() == us }
	switch {
	case !isOurs(from) || !p.variant.Kind(p.piece(from)).Lion:
		return game.NoMove
	case via == board.NoSquare:
		if to != from || !p.board().MayPass(from) {
			return game.NoMove
		}
	case board.Distance(from, via) != 1 || board.Distance(via, to) != 1 || isOurs(via) || to != from && isOurs(to):
		return game.NoMove
	case p.piece(via) == 0:
		m = board.NewMove(from, board.NoSquare, to)
	}
	want := p.after(m)
	for _, listed := range p.moves() {
		if slices.Equal(p.after(listed).Pieces, want.Pieces) {
			return listed
		}
	}
	return game.NoMove
}
