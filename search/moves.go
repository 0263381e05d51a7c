package search

import (
	"math/bits"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
)

// candidate is a move in a node's loop, with what pruning and reductions weigh.
type candidate struct {
	move    chess.Move
	checks  bool
	number  int // its place in the order, from 1
	history int
	cutoffs int // next.cutoffs, when the move was put off
}

func (s *searcher) candidate(f *frame, m chess.Move, number int) candidate {
	c := candidate{move: m, checks: f.checks(m), number: number}
	if m.IsNoisy() {
		c.history = int(*s.history.noisyEntry(&f.pos, m))
	} else {
		c.history = s.history.quietScore(f, m)
	}
	return c
}

// maxPutOff is the most moves that a node puts off because other threads are on them.
const maxPutOff = 16

// searchMoves is the move loop, of a surveyed node. It leaves its result in the node.
func (s *searcher) searchMoves(n *node) {
	f := n.frame
	n.shiftReductions()
	f.picker.startAll(n.tableMove, n.excluded)
	if s.port.Shares(n.asked) {
		s.searchSharedMoves(n)
		return
	}
	var c candidate
	for s.nextCandidate(n, &c) {
		if s.weigh(n, c.move, s.searchMove(n, &c)) {
			return
		}
	}
}

// searchSharedMoves is the move loop where other threads may be at the same
// node. Their moves are put off to the end, and keep their reductions (ABDADA).
// Younger brothers wait for the eldest, but for where all should fail low.
func (s *searcher) searchSharedMoves(n *node) {
	var putOff [maxPutOff]candidate
	var c candidate
	waiting := 0
	for s.nextCandidate(n, &c) {
		c.cutoffs = n.next.cutoffs
		mayWait := c.number > 1 || n.kind == allNode || n.excluded != chess.NoMove
		score, scored := s.shareMove(n, &c, mayWait && waiting < maxPutOff)
		if !scored {
			putOff[waiting] = c
			waiting++
		} else if s.weigh(n, c.move, score) {
			return
		}
	}
	for i := range waiting {
		n.next.cutoffs = putOff[i].cutoffs
		if score, _ := s.shareMove(n, &putOff[i], false); s.weigh(n, putOff[i].move, score) {
			return
		}
	}
}

// shareMove is searchMove, unless another thread has refuted the move or is on it.
func (s *searcher) shareMove(n *node, c *candidate, mayWait bool) (score game.Score, scored bool) {
	turn := share.MoveAttempt{
		Key: n.entry.Key, Move: game.Move(c.move), Depth: n.asked, Alpha: n.alpha, MayWait: mayWait,
		Own: n.kind == pvNode && c.number == 1 || n.pos.HalfMoves() >= tableClockLimit,
	}
	if n.excluded != chess.NoMove {
		// A singular search is a node of its own. Unrotated, the excluded move and
		// the searched one could change places and give the same key.
		turn.Key = bits.RotateLeft64(share.MoveKey(turn.Key, game.Move(n.excluded)), 1)
	}
	own := false
	score, scored = s.host.SearchMove(turn, func() (game.Score, bool) {
		own = true
		draws := s.draws.fromHistory
		score := s.searchMove(n, c)
		return score, s.draws.fromHistory != draws
	})
	if !own {
		n.next.cutoffs++ // as searching it would have
	}
	return score, scored
}

// nextCandidate moves c on to the next move that is not pruned, if there is one.
func (s *searcher) nextCandidate(n *node, c *candidate) bool {
	f := n.frame
	if f.picker.stage <= makeQuietStage && !n.best.IsLoss() {
		f.picker.quiets = max(f.picker.quiets, n.quietsWorthMaking(c.number+1))
	}
	for m := s.pick(f); m != chess.NoMove; m = s.pick(f) {
		*c = s.candidate(f, m, c.number+1)
		if n.best.IsLoss() {
			return true
		}
		switch n.judge(c) {
		case keep:
			return true
		case dropQuiet:
			f.picker.quiets = noQuiets
		}
	}
	return false
}

// searchMove gives a move's score.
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

// scout searches a younger brother, once it is played: with a null window and
// reduced, then in full if that beats alpha, then at a PV node with the whole window.
func (s *searcher) scout(n *node, full, reduced game.Depth) game.Score {
	f := n.frame
	kind := n.kind.younger()
	if reduced < full {
		kind = cutNode
	}
	f.reduction = full - reduced
	score := -s.search(f.next, reduced, -n.alpha-1, -n.alpha, kind)
	f.reduction = 0
	if score > n.alpha && reduced < full && !s.host.Stopped() {
		full = s.margins(n).Adjust(full, score-n.best)
		if reduced < full {
			score = -s.search(f.next, full, -n.alpha-1, -n.alpha, n.kind.younger())
		}
	}
	if n.kind == pvNode && score > n.alpha && !s.host.Stopped() {
		score = -s.search(f.next, full, -n.beta, -n.alpha, pvNode)
	}
	return score
}

// weigh takes in a move's score. It reports that the loop is over, by a cutoff
// or because the search was stopped.
func (s *searcher) weigh(n *node, m chess.Move, score game.Score) (over bool) {
	if s.host.Stopped() {
		return true
	}
	f := n.frame
	n.searched++
	if n.searched == 1 && n.excluded == chess.NoMove {
		s.host.Interior++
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
