package search

import (
	"errors"
	"fmt"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/job"
)

// Expand takes the search's steps before the move loop of a PV node, and returns the moves for others to
// search.
func (s *searcher) Expand(at job.Node, order []game.Move) (job.Expansion, error) {
	f, err := s.enter(at)
	if err != nil {
		return job.Expansion{}, err
	}
	defer s.leave(f)
	var n node
	n.start(f, at.Depth, at.Alpha, at.Beta, pvNode)
	if f == s.root {
		return s.expandRoot(&n, order, at.Iteration)
	}
	if value, known := s.recall(f, at); known {
		return job.Expansion{Key: s.tableKey(f), Value: value}, nil
	}
	score, settled := s.lookUp(&n)
	if !settled && !f.pos.HasMoves() {
		score, settled = s.gameOver(f), true
	}
	if !settled {
		score, settled = s.beforeMoves(&n)
	}
	if settled {
		expansion := n.expansion(nil)
		expansion.Key, expansion.Value = s.tableKey(f), s.value(f, score, pvNode)
		return expansion, nil
	}
	s.thread.Interior++
	expansion := n.expansion(s.children(&n))
	expansion.Margins = s.margins(&n)
	expansion.PrivateKey, expansion.Value.Private = s.clockKey(f), f.dependsOnClock
	s.updateHistoriesAhead(&n, expansion.Children)
	return expansion, nil
}

// updateHistoriesAhead updates the histories as if the table move had proved best again, which it usually
// does. No thread sees a split node end, so none would make this update otherwise. Without it, a split
// tree is a fifth larger.
func (s *searcher) updateHistoriesAhead(n *node, children []job.Child) {
	if n.tableMove == chess.NoMove || n.entry.Bound&game.Lower == 0 {
		return
	}
	for _, child := range children[1:] {
		if !child.Optional {
			n.noteFailure(chess.Move(child.Move))
		}
	}
	n.bestMove = n.tableMove
	s.updateHistories(n)
}

func (n *node) expansion(children []job.Child) job.Expansion {
	return job.Expansion{Children: children, Key: n.entry.Key, Depth: n.depth, Floor: n.floor, Ceiling: n.ceiling}
}

// children lists the moves in the move loop's order, with the depths that they would get if alpha did not
// rise.
func (s *searcher) children(n *node) []job.Child {
	f := n.frame
	n.shiftReductions()
	f.picker.startAll(n.tableMove, chess.NoMove)
	children := make([]job.Child, 0, f.pos.CountMoves())
	number, quietsDropped := 0, false
	for m := s.pick(f); m != chess.NoMove; m = s.pick(f) {
		var c candidate
		s.describe(&c, f, m, number+1)
		decision := drop
		// The loop never sees the quiet moves after a dropQuiet, so they take no number.
		if m.IsNoisy() || !quietsDropped {
			number++
			if number == 1 {
				decision = keep
			} else {
				decision = n.pruneMove(&c)
			}
		}
		f.next.cutoffs = number - 2 // about as many as the loop would have seen
		quietsDropped = quietsDropped || decision == dropQuiet
		children = append(children, n.child(&c, decision != keep))
	}
	return children
}

func (n *node) child(c *candidate, optional bool) job.Child {
	full, reduced := n.depths(c)
	return job.Child{Move: game.Move(c.move), Depth: full, Reduced: reduced, Optional: optional}
}

// expandRoot expands the root with the given moves. None is pruned or extended, and the root is searched
// even if a draw could be claimed there.
func (s *searcher) expandRoot(n *node, order []game.Move, iteration game.Depth) (job.Expansion, error) {
	f := n.frame
	if len(order) == 0 {
		return job.Expansion{}, errors.New("the root has no move to search")
	}
	for _, move := range order {
		if f.pos.Check(move) == chess.NoMove {
			return job.Expansion{}, fmt.Errorf("the root move %v is illegal in %s", chess.Move(move), f.pos.FEN())
		}
	}
	order, n.floor, n.ceiling = s.rankRoot(order)
	order = s.recallOrder(order, iteration)
	n.entry.Key, n.entry.Eval = s.tableKey(f), s.rootEval
	f.wasPV, f.correction, f.next.cutoffs = true, s.history.correction(f), 0
	s.prepare(n)
	f.findThreats()
	n.shiftReductions()
	children := make([]job.Child, len(order))
	for i, move := range order {
		var c candidate
		s.describe(&c, f, chess.Move(move), i+1)
		children[i] = n.child(&c, false)
	}
	s.thread.Interior++
	return n.expansion(children), nil
}
