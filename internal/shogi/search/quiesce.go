package search

import (
	"brethren/internal/game"
	"brethren/internal/shogi/board"
)

// quiesce plays out captures at a node that has not ended, so many plies past
// the horizon. With dozens of pieces in contact an unbounded capture search
// never returns, so this one narrows as it goes.
func (s *searcher) quiesce(alpha, beta game.Score, ply, past int) game.Score {
	f := &s.frames[ply]
	best := evaluate(&f.tally, s.board)
	if best >= beta || past >= quietPlies {
		return best
	}
	pv := beta-alpha > 1
	alpha = max(alpha, best)
	s.queueGains(&f.picker, int32(alpha-best-deltaMargin), past)
	if len(f.captures) > 0 {
		s.host.Interior++
	}
	for range min(quietWidth, len(f.captures)) {
		m := f.captures.pop()
		s.make(m, ply, false)
		s.host.Visit()
		score, over := s.ended(ply+1, pv)
		if !over {
			score = s.quiesce(-beta, -alpha, ply+1, past+1)
		}
		s.board.Unmake()
		best = max(best, -score)
		if best > alpha && pv {
			s.extendPV(ply, m)
		}
		if alpha = max(alpha, best); best >= beta || s.host.Stopped() {
			break
		}
	}
	return best
}

// queueGains queues the captures that gain more than need and lose nothing.
func (s *searcher) queueGains(p *picker, need int32, past int) {
	b := s.board
	if past < freePlies {
		p.generated = b.LikelyCaptures(p.generated[:0], need-promotionMargin)
	} else {
		p.generated = b.CapturesOf(p.generated[:0], board.To(b.LastMove()))
	}
	p.captures = p.captures[:0]
	for _, m := range p.generated {
		if board.Via(m) != board.NoSquare && b.Piece(board.To(m)) == 0 {
			continue // capturing without moving stands for a lion's ways to run on
		}
		if gain, net := s.trade(b, m); gain > need && net >= 0 {
			p.captures = append(p.captures, ranked(m, captureRank(gain, net)))
		}
	}
	p.captures.order()
}
