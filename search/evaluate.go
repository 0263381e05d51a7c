package search

import (
	"brethren/hashtable"
	"brethren/internal/game"
)

// evaluate sets a probed node's evaluations. In check there are none.
func (s *searcher) evaluate(n *node) {
	f, entry := n.frame, &n.entry
	if f.pos.InCheck() {
		n.rawEval, f.eval, n.estimate, f.desperado = game.NoScore, game.NoScore, game.NoScore, false
		return
	}
	n.rawEval = entry.Eval
	if n.rawEval == game.NoScore {
		n.rawEval = s.evaluator.Evaluate(&f.pos)
	}
	f.eval = s.correct(f, n.rawEval)
	n.estimate = f.eval
	if !entry.Score.IsDecisive() && entry.Bound.Cuts(entry.Score, f.eval, f.eval) {
		n.estimate = entry.Score
	}
}

// keepEval stores only the static evaluation, for a node that ends without a score worth storing.
func (s *searcher) keepEval(n *node) {
	if n.entry.Eval == game.NoScore && n.entry.Bound == game.NoBound {
		s.store(n, 0, game.NoBound, hashtable.MinDepth)
	}
}

// correct scales a static evaluation down as the fifty-move clock runs, and adds the correction histories. A
// desperado pulls it towards a draw, and the recognizers may override it.
func (s *searcher) correct(f *frame, raw game.Score) game.Score {
	eval := raw*game.Score(fadePlies-f.pos.HalfMoves())/fadePlies + f.correction
	eval = min(max(eval, -game.MaxEval), game.MaxEval)
	f.desperado = eval < 0 && hasDesperado(&f.pos)
	if f.desperado {
		eval /= desperadoDivisor // if the king can escape the checks, the search has to show how
	}
	if recognizable(&f.pos) {
		return s.correctEval(&f.pos, eval)
	}
	return eval
}
