package search

import (
	"math"

	"brethren/internal/game"
	"brethren/internal/shogi/board"
)

// quiesce is the quiescence search, for a node where the game is not over. past counts the plies
// beyond the horizon. With dozens of pieces in contact, a full capture search would explode, so this
// one tries fewer captures the deeper it gets.
func (s *searcher) quiesce(alpha, beta game.Score, ply, past int) game.Score {
	f := &s.frames[ply]
	best := evaluate(&f.evalState, s.board)
	if best >= beta || past >= maxQuiescePly {
		return best
	}
	pv := beta-alpha > 1
	alpha = max(alpha, best)
	need := int32(alpha - best - deltaMargin)
	f.stage, f.captures = generateBigCaptures, f.captures[:0]
	for tried := range quiesceWidth {
		m := s.pickGain(&f.picker, need, past)
		if m == game.NoMove {
			break
		}
		if tried == 0 {
			s.thread.Interior++
		}
		s.make(m, ply, false)
		s.thread.Visit()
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
		if best >= beta || s.thread.Stopped() {
			break
		}
	}
	return best
}

// pickGain returns the next capture that gains more than need and cannot lose material, or NoMove.
// Captures of cheap victims are generated only after those of valuable ones are used up.
func (s *searcher) pickGain(p *picker, need int32, past int) game.Move {
	b, least := s.board, need-promotionMargin
	for len(p.captures) == 0 {
		switch {
		case p.stage == generateBigCaptures && past >= recapturePly:
			p.stage, p.generated = smallCaptures, b.CapturesOf(p.generated[:0], board.To(b.LastMove()))
		case p.stage == generateBigCaptures:
			p.stage, p.generated = generateSmallCaptures, b.LikelyCaptures(p.generated[:0], max(least, bigVictim), math.MaxInt32)
		case p.stage == generateSmallCaptures && least < bigVictim:
			p.stage, p.generated = smallCaptures, b.LikelyCaptures(p.generated[:0], least, bigVictim)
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
			continue // of a lion's ways to go on after this capture, only the capture in place is tried
		}
		if gain, net := s.trade(b, m); gain > need && net >= 0 {
			p.captures = append(p.captures, ranked(m, captureRank(gain, net)))
		}
	}
	p.captures.order()
}
