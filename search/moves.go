package search

import (
	"math/bits"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
)

// candidate is a move in a node's loop, with the facts that pruning and reductions use.
type candidate struct {
	move    chess.Move
	checks  bool
	number  int // its place in the order, from 1
	history int
	cutoffs int // next.cutoffs, when the move was deferred
}

// describe fills in c for a frame's move. Returning a candidate is slower, because the processor waits for the
// fields to be stored before it can copy them.
func (s *searcher) describe(c *candidate, f *frame, m chess.Move, number int) {
	c.move, c.checks, c.number = m, f.checks(m), number
	if m.IsNoisy() {
		c.history = int(*s.history.noisyEntry(&f.pos, m))
	} else {
		c.history = s.history.quietScore(f, m)
	}
}

// maxDeferred is the most moves that a node defers because other threads are searching them.
const maxDeferred = 16

// searchMoves is the move loop. It needs findThreats, and leaves its result in the node.
func (s *searcher) searchMoves(n *node) {
	f := n.frame
	n.shiftReductions()
	f.picker.startAll(n.tableMove, n.excluded)
	if s.port.Shares(n.requested) {
		s.searchSharedMoves(n)
		return
	}
	var c candidate
	for s.nextCandidate(n, &c) {
		if s.recordScore(n, c.move, s.searchMove(n, &c)) {
			return
		}
	}
}

// searchSharedMoves is the move loop with ABDADA, for nodes that other threads may be searching too. A
// move that another thread has claimed is deferred to the end, and keeps its reduction. The first move is
// never deferred, except where all moves are expected to fail low.
func (s *searcher) searchSharedMoves(n *node) {
	var deferred [maxDeferred]candidate
	var c candidate
	waiting := 0
	for s.nextCandidate(n, &c) {
		c.cutoffs = n.next.cutoffs
		mayWait := c.number > 1 || n.kind == allNode || n.excluded != chess.NoMove
		score, scored := s.shareMove(n, &c, mayWait && waiting < maxDeferred)
		if !scored {
			deferred[waiting] = c
			waiting++
		} else if s.recordScore(n, c.move, score) {
			return
		}
	}
	for i := range waiting {
		n.next.cutoffs = deferred[i].cutoffs
		if score, _ := s.shareMove(n, &deferred[i], false); s.recordScore(n, deferred[i].move, score) {
			return
		}
	}
}

// shareMove is searchMove, unless another thread has refuted the move or is searching it.
func (s *searcher) shareMove(n *node, c *candidate, mayWait bool) (score game.Score, scored bool) {
	attempt := share.MoveAttempt{
		Key: n.entry.Key, Move: game.Move(c.move), Depth: n.requested, Alpha: n.alpha, MayWait: mayWait,
		Own: n.kind == pvNode && c.number == 1,
	}
	if n.excluded != chess.NoMove {
		// A singular search needs a key of its own. Without the rotation, swapping the excluded move and
		// the searched move would give the same key.
		attempt.Key = bits.RotateLeft64(share.MoveKey(attempt.Key, game.Move(n.excluded)), 1)
	}
	own := false
	score, scored = s.thread.SearchMove(attempt, func() (game.Score, bool) {
		own = true
		score := s.searchMove(n, c)
		return score, n.dependsOnClock && n.entry.Key != s.clockKey(n.frame)
	})
	if !own {
		n.next.cutoffs++ // as searching it would have
	}
	return score, scored
}

// nextCandidate sets c to the next move that is not pruned, and reports whether there is one.
func (s *searcher) nextCandidate(n *node, c *candidate) bool {
	f := n.frame
	if f.picker.stage <= generateQuietStage && !n.best.IsLoss() {
		f.picker.quiets = max(f.picker.quiets, n.quietsToGenerate(c.number+1))
	}
	for m := s.pick(f); m != chess.NoMove; m = s.pick(f) {
		s.describe(c, f, m, c.number+1)
		if n.best.IsLoss() {
			return true
		}
		switch n.pruneMove(c) {
		case keep:
			return true
		case dropQuiet:
			f.picker.quiets = noQuiets
		}
	}
	return false
}

// searchMove plays a move, searches it and returns its score.
func (s *searcher) searchMove(n *node, c *candidate) (score game.Score) {
	f := n.frame
	full, reduced := n.depths(c)
	f.number = c.number
	s.play(f, c.move)
	if c.number == 1 {
		score = -s.search(f.next, full, -n.beta, -n.alpha, n.kind.eldest())
	} else {
		score = s.scout(n, full, reduced)
	}
	s.undo()
	return score
}

// scout searches a move after the first, which is already played: principal variation search (PVS) with
// late move reductions (LMR). It tries a null window at the reduced depth. If that beats alpha it searches
// again at full depth, and then, at a PV node, with the full window.
func (s *searcher) scout(n *node, full, reduced game.Depth) game.Score {
	f := n.frame
	kind := n.kind.younger()
	if reduced < full {
		kind = cutNode
	}
	f.reduction = full - reduced
	score := -s.search(f.next, reduced, -n.alpha-1, -n.alpha, kind)
	f.reduction = 0
	if score > n.alpha && reduced < full && !s.thread.Stopped() {
		full = s.margins(n).Adjust(full, score-n.best)
		if reduced < full {
			score = -s.search(f.next, full, -n.alpha-1, -n.alpha, n.kind.younger())
			s.updateAfterResearch(f, full, score > n.alpha)
		}
	}
	if n.kind == pvNode && score > n.alpha && !s.thread.Stopped() {
		score = -s.search(f.next, full, -n.beta, -n.alpha, pvNode)
	}
	return score
}

// recordScore updates the node with a move's score. It reports that the loop is over, after a beta cutoff
// or because the search was stopped.
func (s *searcher) recordScore(n *node, m chess.Move, score game.Score) (over bool) {
	if s.thread.Stopped() {
		return true
	}
	f := n.frame
	n.searched++
	if n.searched == 1 && n.excluded == chess.NoMove {
		s.thread.Interior++
	}
	n.best = max(n.best, score)
	if score <= n.alpha {
		n.noteFailure(m)
		return false
	}
	n.bestMove = m
	if n.kind == pvNode {
		f.extendPV(m)
	}
	if score >= n.beta {
		f.cutoffs++
		return true
	}
	n.alpha = score
	return false
}

func (n *node) noteFailure(m chess.Move) {
	switch {
	case m.IsNoisy() && n.noisy < len(n.failedNoisy):
		n.failedNoisy[n.noisy] = m
		n.noisy++
	case !m.IsNoisy() && n.quiets < len(n.failedQuiets):
		n.failedQuiets[n.quiets] = m
		n.quiets++
	}
}
