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
	f.tried, f.putOff = f.tried[:0], f.putOff[:0]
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
	for _, child := range f.putOff {
		if s.tryChild(n, child, false) {
			return
		}
	}
	if count == 0 {
		n.best = s.withoutMoves(n)
	}
}

// plan decides how deeply to search the move that has so many before it, for
// the move loop and for Expand alike.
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

// quietIsOptional reports that a quiet move, with so many before it, is late or futile.
func (n *node) quietIsOptional(before int) bool {
	depth := int(n.depth)
	late := n.depth <= lateDepth && before >= lateBase+lateSquare*depth*depth
	futile := n.depth <= futileDepth && n.eval+futileMargin*game.Score(depth) <= n.alpha && !n.alpha.IsWin()
	return !n.inCheck && (late || futile)
}

// tryChild searches one move, unless another thread has refuted it, or is on it
// and it may wait. It reports whether the loop is over.
func (s *searcher) tryChild(n *node, child job.Child, mayWait bool) (over bool) {
	if !s.host.Port.Shares(n.depth) {
		return s.weigh(n, child.Move, s.searchChild(n, child))
	}
	turn := share.MoveAttempt{Key: s.key(), Move: child.Move, Depth: n.depth, Alpha: n.alpha, MayWait: mayWait, Own: n.pv && n.best == -game.Infinite}
	score, scored := s.host.SearchMove(turn, func() (game.Score, bool) {
		pastDraws := s.pastDraws
		score := s.searchChild(n, child)
		return score, s.pastDraws != pastDraws
	})
	if !scored {
		f := &s.frames[n.ply]
		f.putOff = append(f.putOff, child)
	}
	return scored && s.weigh(n, child.Move, score)
}

func (s *searcher) searchChild(n *node, child job.Child) game.Score {
	first := n.best == -game.Infinite
	if first {
		s.host.Interior++
	}
	s.make(child.Move, n.ply, child.Depth > 0)
	s.host.Visit()
	score := s.childScore(n, child, first)
	s.board.Unmake()
	return score
}

// weigh takes in a move's score, and reports whether the loop is over.
func (s *searcher) weigh(n *node, m game.Move, score game.Score) (over bool) {
	if s.host.Stopped() {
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
		s.learn(n, m, score >= n.beta)
	}
	return score >= n.beta
}

// childScore tries a younger child reduced and with a null window, and searches
// it properly only if it then looks better than alpha.
func (s *searcher) childScore(n *node, child job.Child, first bool) game.Score {
	if !first {
		score := -s.search(-n.alpha-1, -n.alpha, child.Reduced, n.ply+1)
		if score > n.alpha && child.Reduced < child.Depth && !s.host.Stopped() {
			score = -s.search(-n.alpha-1, -n.alpha, child.Depth, n.ply+1)
		}
		if score <= n.alpha || score >= n.beta || s.host.Stopped() {
			return score
		}
	}
	return -s.search(-n.beta, -n.alpha, child.Depth, n.ply+1)
}

func (s *searcher) extendPV(ply int, m game.Move) {
	f := &s.frames[ply]
	f.pv = append(append(f.pv[:0], m), s.frames[ply+1].pv...)
}

// learn notes a quiet move's result. One that cuts becomes a killer and gains
// history, which those tried before it lose.
func (s *searcher) learn(n *node, m game.Move, cut bool) {
	f := &s.frames[n.ply]
	if !cut {
		f.tried = append(f.tried, m)
		return
	}
	if f.killers[0] != m {
		f.killers = [2]game.Move{m, f.killers[0]}
	}
	bonus := min(historyStep*int32(n.depth*n.depth), historyLimit/4)
	s.nudgeHistory(m, bonus)
	for _, failed := range f.tried {
		s.nudgeHistory(failed, -bonus)
	}
}

// nudgeHistory moves an entry towards the limit, the more slowly the nearer it is.
func (s *searcher) nudgeHistory(m game.Move, bonus int32) {
	entry := &s.history[s.board.Piece(board.From(m))][board.To(m)]
	*entry += int16(bonus - int32(*entry)*max(bonus, -bonus)/historyLimit)
}
