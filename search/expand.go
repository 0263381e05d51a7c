package search

import (
	"errors"
	"fmt"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/job"
)

// Expand takes the search's own steps at a PV node, and lays out its move loop.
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
		score, settled = s.open(&n)
	}
	if settled {
		expansion := n.expansion(nil)
		expansion.Key, expansion.Value = s.tableKey(f), s.value(f, score, pvNode)
		return expansion, nil
	}
	s.host.Interior++
	expansion := n.expansion(s.children(&n))
	expansion.Margins = s.margins(&n)
	s.learnAhead(&n, expansion.Children)
	return expansion, nil
}

// learnAhead teaches the histories what a PV node most often does, as no thread
// will see this one end: that the table's move is best again. Without these few
// lessons, a split tree is a fifth larger.
func (s *searcher) learnAhead(n *node, children []job.Child) {
	if n.tableMove == chess.NoMove || n.entry.Bound&game.Lower == 0 {
		return
	}
	for _, child := range children[1:] {
		if !child.Optional {
			n.noteFailure(chess.Move(child.Move))
		}
	}
	n.bestMove = n.tableMove
	s.learnFromMoves(n)
}

func (n *node) expansion(children []job.Child) job.Expansion {
	return job.Expansion{Children: children, Key: n.entry.Key, Depth: n.depth, Floor: n.floor, Ceiling: n.ceiling}
}

// children lists the moves as the loop would meet them, were alpha to stay put.
func (s *searcher) children(n *node) []job.Child {
	f := n.frame
	n.shiftReductions()
	f.picker.startAll(n.tableMove, chess.NoMove)
	children := make([]job.Child, 0, f.pos.CountMoves())
	number, quietsDropped := 0, false
	for m := s.pick(f); m != chess.NoMove; m = s.pick(f) {
		c, judged := s.candidate(f, m, number+1), drop
		// The loop never sees the quiet moves after a dropQuiet, so they take no number.
		if m.IsNoisy() || !quietsDropped {
			number++
			if number == 1 {
				judged = keep
			} else {
				judged = n.judge(&c)
			}
		}
		f.next.cutoffs = number - 2 // about as many as the loop would have seen
		quietsDropped = quietsDropped || judged == dropQuiet
		children = append(children, n.child(&c, judged != keep))
	}
	return children
}

func (n *node) child(c *candidate, optional bool) job.Child {
	full, reduced := n.depths(c)
	return job.Child{Move: game.Move(c.move), Depth: full, Reduced: reduced, Optional: optional}
}

// expandRoot lays out the given moves. None is pruned or extended, and a draw
// that could be claimed here is searched all the same.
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
	f.survey()
	n.shiftReductions()
	children := make([]job.Child, len(order))
	for i, move := range order {
		c := s.candidate(f, chess.Move(move), i+1)
		children[i] = n.child(&c, false)
	}
	s.host.Interior++
	return n.expansion(children), nil
}
