package search

import (
	"math"

	"brethren/internal/game"
	"brethren/internal/shogi/board"
)

// picker is a staged move generator: it returns a node's moves, most promising first, and generates
// each group only when it is reached.
type picker struct {
	stage      stage
	skipQuiets bool
	given      [3]game.Move // the table's move and the killers, where they were legal
	generated  []game.Move
	doubtful   []game.Move // captures that lose if the capturer is lost for nothing
	captures   queue
	quiets     queue
}

type stage uint8

const (
	tableStage stage = iota
	generateBigCaptures
	bigCaptures
	generateSmallCaptures
	smallCaptures
	reviewCaptures
	reviewedCaptures
	firstKiller
	secondKiller
	generateQuiets
	quiets
	badCaptures
)

func (s *searcher) startPicking(n *node) *picker {
	p := &s.frames[n.ply].picker
	p.stage, p.skipQuiets, p.given = tableStage, false, [3]game.Move{}
	return p
}

// skipAlike is called after a move is pruned. It skips the rest of that move's group (the quiet moves,
// or the losing captures), which would be pruned too.
func (p *picker) skipAlike() {
	p.skipQuiets = true
	if p.stage == badCaptures {
		p.captures = p.captures[:0]
	}
}

// pick returns the next move, or NoMove. In check it leaves out quiet moves
// that cannot save the royal piece.
func (s *searcher) pick(p *picker, n *node) game.Move {
	for {
		switch p.stage {
		case tableStage:
			p.stage++
			if n.tableMove != game.NoMove && s.board.Legal(n.tableMove) {
				p.given[0] = n.tableMove
				return n.tableMove
			}
		case generateBigCaptures:
			p.captures, p.doubtful = p.captures[:0], p.doubtful[:0]
			s.queueCaptures(p, bigVictim, math.MaxInt32)
			p.stage++
		case generateSmallCaptures:
			s.queueCaptures(p, 0, bigVictim)
			p.stage++
		case reviewCaptures:
			s.queueDoubtful(p)
			p.stage++
		case bigCaptures, smallCaptures, reviewedCaptures:
			if len(p.captures) > 0 && p.captures[0].rank() >= 0 {
				return p.captures.pop()
			}
			p.stage++
		case firstKiller, secondKiller:
			slot := p.stage - firstKiller
			m := s.frames[n.ply].killers[slot]
			p.stage++
			if m != game.NoMove && m != p.given[0] && !p.skipQuiets && !n.inCheck && !s.board.IsCapture(m) && s.board.Legal(m) {
				p.given[1+slot] = m
				return m
			}
		case generateQuiets:
			p.stage++
			if !p.skipQuiets {
				s.queueQuiets(p, n)
			}
		case quiets:
			if !p.skipQuiets && len(p.quiets) > 0 {
				return p.quiets.pop()
			}
			p.stage++
		default:
			if len(p.captures) == 0 {
				return game.NoMove
			}
			return p.captures.pop()
		}
	}
}

// captureRank puts the greatest gain first, and among equal gains the safest.
// It is negative if the capture loses material.
func captureRank(gain, net int32) int32 {
	if net < 0 {
		return net
	}
	return 8*gain + net
}

// queueCaptures queues the captures that cannot lose material, for victims in a range of values. It
// sets the others aside as doubtful.
func (s *searcher) queueCaptures(p *picker, least, below int32) {
	p.generated = s.board.CapturesBetween(p.generated[:0], least, below)
	for _, m := range p.generated {
		switch gain, net := s.trade(s.board, m); {
		case m == p.given[0]:
		case net < 0:
			p.doubtful = append(p.doubtful, m)
		default:
			p.captures = append(p.captures, ranked(m, captureRank(gain, net)))
		}
	}
	p.captures.order()
}

func (s *searcher) queueDoubtful(p *picker) {
	for _, m := range p.doubtful {
		p.captures = append(p.captures, ranked(m, captureRank(s.exchange(m))))
	}
	p.captures.order()
}

// queueQuiets ranks the quiet moves by their history and what they gain.
func (s *searcher) queueQuiets(p *picker, n *node) {
	b := s.board
	p.generated = b.Quiets(p.generated[:0])
	if n.inCheck {
		p.generated = b.KeepEvasions(p.generated)
	}
	queue, moves := p.quiets[:0], p.generated
	king := s.frames[n.ply].king[b.ToMove().Other()&1]
	for len(moves) > 0 {
		// A piece's moves come together, and share these terms.
		from := board.From(moves[0])
		terms, history := &s.pieces[b.Piece(from)], &s.history[b.Piece(from)]
		base := -gainWeight * (terms.worth(from) + pressure(from, king))
		if s.endangered(from, terms.value) {
			base += escapeBonus
		}
		for ; len(moves) > 0 && board.From(moves[0]) == from; moves = moves[1:] {
			if m := moves[0]; m != p.given[0] && m != p.given[1] && m != p.given[2] {
				to := board.To(m)
				queue = append(queue, ranked(m, base+int32(history[to])+gainWeight*(terms.worth(to)+pressure(to, king))))
			}
		}
	}
	queue.order()
	p.quiets = queue
}

// endangered reports whether a piece of the side to move is attacked, and either
// unprotected or worth more than its attacker.
func (s *searcher) endangered(square board.Square, value int32) bool {
	b := s.board
	us := b.ToMove()
	return b.Attacks(us.Other(), square) && (!b.Attacks(us, square) || b.CheapestAttacker(us.Other(), square) < value)
}
