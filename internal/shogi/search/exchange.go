package search

import (
	"brethren/internal/game"
	"brethren/internal/shogi/board"
	"brethren/internal/shogi/variant"
)

// trade returns a capture's immediate gain, and the net gain if the capturing piece is then lost
// without compensation. A lion that moves on or captures in place is assumed to be safe.
func (e *evaluator) trade(b *board.Board, m game.Move) (gain, net int32) {
	from, to := board.From(m), board.To(m)
	mover := &e.pieces[b.Piece(from)]
	arriver := &e.pieces[mover.promoted]
	gain = arriver.value - mover.value + e.pieces[b.Piece(board.Via(m))].value
	if to == from || b.Piece(to) == 0 {
		return gain, gain
	}
	gain += e.pieces[b.Piece(to)].value
	switch us := b.ToMove(); {
	case !b.Attacks(us.Other(), to):
		return gain, gain
	case mover.royal && b.Royals(us) == 1:
		return gain, -soleRoyal
	}
	return gain, gain - arriver.value
}

// exchange is the static exchange evaluation (SEE). It starts from trade, and plays out the recaptures
// only if the capture seems to lose: the piece that takes back may itself be lost, or demoted.
func (s *searcher) exchange(m game.Move) (gain, net int32) {
	b := s.board
	gain, net = s.trade(b, m)
	if net >= 0 || gain < 0 || net == -soleRoyal {
		return gain, net
	}
	us, from, to := b.ToMove(), board.From(m), board.To(m)
	for side := range variant.Side(2) {
		s.attackers[side] = b.Attackers(s.attackers[side][:0], side, to)
	}
	for i, attack := range s.attackers[us&1] {
		if board.From(attack) == from {
			s.removeAttacker(us, i)
			break
		}
	}
	return gain, gain - s.recapture(us.Other(), gain-net)
}

// recapture returns what a side gains by taking a victim with its cheapest attacker, or zero if it
// does better to decline. Capturing forces a promotion, which may cost more than it wins.
func (s *searcher) recapture(side variant.Side, victim int32) int32 {
	var taker *pieceTerms
	var place int
	for i, attack := range s.attackers[side&1] {
		if terms := &s.pieces[s.board.Piece(board.From(attack))]; taker == nil || terms.value < taker.value {
			taker, place = terms, i
		}
	}
	if taker == nil {
		return 0
	}
	s.removeAttacker(side, place)
	promoted := s.pieces[taker.promoted].value
	gain := victim + promoted - taker.value
	if taker.royal && s.board.Royals(side) == 1 {
		promoted = soleRoyal
	}
	return max(0, gain-s.recapture(side.Other(), promoted))
}

func (s *searcher) removeAttacker(side variant.Side, place int) {
	list := s.attackers[side&1]
	list[place] = list[len(list)-1]
	s.attackers[side&1] = list[:len(list)-1]
}
