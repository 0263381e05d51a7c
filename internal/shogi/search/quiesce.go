package search

import (
	"math"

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
	need := int32(alpha - best - deltaMargin)
	f.stage, f.captures = makeGreatCaptures, f.captures[:0]
	for tried := range quietWidth {
		m := s.pickGain(&f.picker, need, past)
		if m == game.NoMove {
			break
		}
		if tried == 0 {
			s.host.Interior++
		}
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
		alpha = max(alpha, best)
		if best >= beta || s.host.Stopped() {
			break
		}
	}
	return best
}

// pickGain returns the next capture that gains more than need and loses nothing,
// or NoMove. Small victims are looked for only once the great ones are spent.
func (s *searcher) pickGain(p *picker, need int32, past int) game.Move {
	b, least := s.board, need-promotionMargin
	for len(p.captures) == 0 {
		switch {
		case p.stage == makeGreatCaptures && past >= freePlies:
			p.stage, p.generated = smallCaptures, b.CapturesOf(p.generated[:0], board.To(b.LastMove()))
		case p.stage == makeGreatCaptures:
			p.stage, p.generated = makeSmallCaptures, b.LikelyCaptures(p.generated[:0], max(least, greatVictim), math.MaxInt32)
		case p.stage == makeSmallCaptures && least < greatVictim:
			p.stage, p.generated = smallCaptures, b.LikelyCaptures(p.generated[:0], least, greatVictim)
		default:
			return game.NoMove
		}
		s.queueGains(p, need)
	}
	return p.captures.pop()
}

func (s *searcher) queueGains(p *picker, need int32) {
	b := s.board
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
