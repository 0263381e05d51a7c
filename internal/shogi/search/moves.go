package search

import (
	"math/bits"

	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/shogi/board"
)

// searchMoves is the move loop. It leaves its result in the node.
func (s *searcher) searchMoves(n *node) {
	f := &s.frames[n.ply]
	f.tried, f.deferred = f.tried[:0], f.deferred[:0]
	n.best = -game.Infinite
	p, count := s.startPicking(n), 0
	for m := s.pick(p, n); m != game.NoMove; m = s.pick(p, n) {
		child := s.plan(n, m, count)
		count++
		if child.Optional && !n.best.IsLoss() {
			p.skipAlike()
		} else if s.tryChild(n, child, count > 1) {
			return
		}
		if !n.best.IsLoss() && n.quietIsOptional(count) {
			p.skipQuiets = true // which spares generating them
		}
	}
	for _, child := range f.deferred {
		if s.tryChild(n, child, false) {
			return
		}
	}
	if count == 0 {
		n.best = s.withoutMoves(n)
	}
}

// plan decides a move's late move reduction (LMR), and whether it may be pruned. before counts the
// moves ahead of it. The move loop and Expand both use it.
func (s *searcher) plan(n *node, m game.Move, before int) job.Child {
	child := job.Child{Move: m, Depth: n.depth - 1, Reduced: n.depth - 1}
	if before == 0 || n.inCheck {
		return child
	}
	depth := int(n.depth)
	if s.board.IsCapture(m) {
		_, net := s.exchange(m)
		if net >= 0 {
			return child
		}
		child.Optional = n.depth <= losingDepth && int(net) < -losingMargin*depth
	} else {
		child.Optional = n.quietIsOptional(before)
	}
	if n.depth >= reduceDepth && before >= reduceAfter {
		reduction := game.Depth(bits.Len(uint(depth)) * bits.Len(uint(before)) / reduceDivisor)
		if n.pv {
			reduction--
		}
		child.Reduced = max(1, child.Depth-max(0, reduction))
	}
	return child
}

// quietIsOptional reports whether late move pruning or futility pruning applies to a quiet move.
// before counts the moves ahead of it.
func (n *node) quietIsOptional(before int) bool {
	depth := int(n.depth)
	late := n.depth <= lateDepth && before >= lateBase+lateSquare*depth*depth
	futile := n.depth <= futilityDepth && n.eval+futilityMargin*game.Score(depth) <= n.alpha && !n.alpha.IsWin()
	return !n.inCheck && (late || futile)
}

// tryChild searches one move, and reports whether the move loop is over. Under ABDADA, it reuses
// another thread's result for the move, or, if mayDefer is set, defers a move that another thread is
// searching.
func (s *searcher) tryChild(n *node, child job.Child, mayDefer bool) (over bool) {
	if !s.thread.Port.Shares(n.depth) {
		return s.applyScore(n, child.Move, s.searchChild(n, child))
	}
	attempt := share.MoveAttempt{Key: s.key(), Move: child.Move, Depth: n.depth, Alpha: n.alpha, MayWait: mayDefer, Own: n.pv && n.best == -game.Infinite}
	score, scored := s.thread.SearchMove(attempt, func() (game.Score, bool) {
		gameRepetitions := s.gameRepetitions
		score := s.searchChild(n, child)
		return score, s.gameRepetitions != gameRepetitions
	})
	if !scored {
		f := &s.frames[n.ply]
		f.deferred = append(f.deferred, child)
	}
	return scored && s.applyScore(n, child.Move, score)
}

func (s *searcher) searchChild(n *node, child job.Child) game.Score {
	first := n.best == -game.Infinite
	if first {
		s.thread.Interior++
	}
	s.make(child.Move, n.ply, child.Depth > 0)
	s.thread.Visit()
	score := s.childScore(n, child, first)
	s.board.Unmake()
	return score
}

// applyScore updates the node with a move's score, and reports whether the move loop is over.
func (s *searcher) applyScore(n *node, m game.Move, score game.Score) (over bool) {
	if s.thread.Stopped() {
		return true
	}
	n.best = max(n.best, score)
	if score > n.alpha {
		n.alpha, n.bestMove = score, m
		if n.pv {
			s.extendPV(n.ply, m)
		}
	}
	if !s.board.IsCapture(m) {
		s.updateQuietStats(n, m, score >= n.beta)
	}
	return score >= n.beta
}

// childScore searches a move after the first with a reduction and a null window, and searches it again
// in full only if it beats alpha (PVS).
func (s *searcher) childScore(n *node, child job.Child, first bool) game.Score {
	if !first {
		score := -s.search(-n.alpha-1, -n.alpha, child.Reduced, n.ply+1)
		if score > n.alpha && child.Reduced < child.Depth && !s.thread.Stopped() {
			score = -s.search(-n.alpha-1, -n.alpha, child.Depth, n.ply+1)
		}
		if score <= n.alpha || score >= n.beta || s.thread.Stopped() {
			return score
		}
	}
	return -s.search(-n.beta, -n.alpha, child.Depth, n.ply+1)
}

func (s *searcher) extendPV(ply int, m game.Move) {
	f := &s.frames[ply]
	f.pv = append(append(f.pv[:0], m), s.frames[ply+1].pv...)
}

// updateQuietStats records a quiet move's result. On a cutoff, the move becomes a killer and gets a
// history bonus, and the quiet moves tried before it get a penalty.
func (s *searcher) updateQuietStats(n *node, m game.Move, cut bool) {
	f := &s.frames[n.ply]
	if !cut {
		f.tried = append(f.tried, m)
		return
	}
	if f.killers[0] != m {
		f.killers = [2]game.Move{m, f.killers[0]}
	}
	bonus := min(historyStep*int32(n.depth*n.depth), historyLimit/4)
	s.updateHistory(m, bonus)
	for _, failed := range f.tried {
		s.updateHistory(failed, -bonus)
	}
}

// updateHistory adds a bonus with history gravity: the nearer an entry is to the limit, the less it
// changes.
func (s *searcher) updateHistory(m game.Move, bonus int32) {
	entry := &s.history[s.board.Piece(board.From(m))][board.To(m)]
	*entry += int16(bonus - int32(*entry)*max(bonus, -bonus)/historyLimit)
}
