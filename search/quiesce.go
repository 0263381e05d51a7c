package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// quiesce is the quiescence search: captures, promotions and check evasions, until the position is quiet.
// It also sees most mates in one.
func (s *searcher) quiesce(f *frame, alpha, beta game.Score, kind nodeKind) game.Score {
	var n node
	n.start(f, 0, alpha, beta, kind)
	n.requested = 0
	if score, settled := s.applyRules(&n); settled {
		return score
	}
	s.probe(&n)
	if kind != pvNode && n.entry.Bound.Cuts(n.entry.Score, alpha, beta) {
		return n.entry.Score
	}
	if recognizable(&f.pos) && s.askRecognizers(&n, 0) {
		return n.best
	}
	s.evaluate(&n)
	if !f.pos.InCheck() {
		n.best = n.estimate
		if n.best >= beta { // standing pat
			s.keepEval(&n)
			return n.clamp(soften(n.best, beta))
		}
		if mate := f.mateInOne(); mate != chess.NoMove {
			return s.settleByMate(&n, mate)
		}
		n.alpha = max(alpha, n.best)
	}
	s.quiesceMoves(&n)
	switch {
	case s.thread.Stopped():
		return 0
	case n.best == -game.Infinite:
		return game.MatedIn(f.ply)
	}
	score, bound := n.clamp(n.best), game.Upper
	if score >= beta {
		score, bound = n.clamp(soften(score, beta)), game.Lower
	}
	s.store(&n, score, bound, 0)
	return score
}

// soften moves a fail-high score halfway to beta, because no deep search supports it.
func soften(score, beta game.Score) game.Score {
	if score.IsDecisive() || beta.IsDecisive() {
		return score
	}
	return beta + (score-beta)/2
}

func (s *searcher) quiesceMoves(n *node) {
	f := n.frame
	f.number, f.reduction = 0, 0
	if f.pos.InCheck() {
		f.findThreats()
		f.picker.startAll(n.tableMove, chess.NoMove)
	} else {
		// Also try a quiet table move if it has failed high here: it should beat standing pat.
		f.picker.startNoisy(n.tableMove, n.kind != pvNode && n.entry.Bound&game.Lower != 0)
	}
	for m := s.pick(f); m != chess.NoMove; m = s.pick(f) {
		if n.best > -game.MinTableWin && n.prunedInQuiescence(m) {
			continue
		}
		n.searched++
		if n.searched == 1 {
			s.thread.Interior++
		}
		s.play(f, m)
		score := -s.quiesce(f.next, -n.beta, -n.alpha, n.kind)
		s.undo()
		if s.thread.Stopped() {
			return
		}
		n.best = max(n.best, score)
		if score > n.alpha {
			n.alpha, n.bestMove = score, m
			if n.kind == pvNode {
				f.extendPV(m)
			}
			if score >= n.beta {
				return
			}
		}
		if !n.best.IsLoss() {
			f.picker.quiets = noQuiets
		}
	}
}

// prunedInQuiescence reports a move that comes late, cannot reach alpha (delta pruning), or loses the
// exchange (SEE pruning).
func (n *node) prunedInQuiescence(m chess.Move) bool {
	pos := &n.pos
	if pos.InCheck() || m.IsPromotion() || m.To() == n.prev.move.To() || !m.IsNoisy() || n.eval.IsDecisive() {
		return !pos.ExchangeAtLeast(m, quiescenceExchange)
	}
	if n.searched >= quiescenceMoves {
		return true
	}
	hope := n.eval + deltaMargin
	if most := hope + game.Score(pos.Captured(m).Value())*deltaValueScale/100; most <= n.alpha {
		n.best = max(n.best, min(most, game.MaxEval))
		return true
	}
	if hope <= n.alpha && !pos.ExchangeAtLeast(m, 1) {
		n.best = max(n.best, min(hope, game.MaxEval))
		return true
	}
	return !pos.ExchangeAtLeast(m, quiescenceExchange)
}
