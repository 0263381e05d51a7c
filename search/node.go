package search

import (
	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
)

// nodeKind is what a node is expected to be, in Knuth and Moore's terms.
type nodeKind uint8

const (
	pvNode  nodeKind = iota // its window is open
	cutNode                 // a move should fail high
	allNode                 // every move should fail low
)

// eldest is the kind of a node's first child.
func (k nodeKind) eldest() nodeKind { return [...]nodeKind{pvNode, allNode, cutNode, 0}[k&3] }

// younger is the kind of a node's later children, when they are not reduced.
func (k nodeKind) younger() nodeKind { return [...]nodeKind{cutNode, allNode, cutNode, 0}[k&3] }

// node is the state of one search of a frame's position. It lives on the Go stack, because a frame has two
// nodes at once during a singular search or a null-move verification.
type node struct {
	*frame
	kind           nodeKind
	alpha, beta    game.Score
	floor, ceiling game.Score // bounds from recognizers
	depth          game.Depth
	requested      game.Depth // the depth before the node adjusted it

	entry     hashtable.Entry // with mate distances counted from the root
	tableMove chess.Move      // legal, or NoMove
	rawEval   game.Score      // before correction, as the table stores it
	estimate  game.Score      // the evaluation, improved by the table's score
	improves  bool

	excluded  chess.Move // the move that a singular search leaves out
	extension game.Depth // of the table's move

	best           game.Score
	bestMove       chess.Move // NoMove until one beats alpha
	searched       int
	quiets, noisy  int // the lengths of the frame's lists of failed moves
	reductionShift int // added to every move's reduction
}

// search returns the fail-soft value of the frame's position.
func (s *searcher) search(f *frame, depth game.Depth, alpha, beta game.Score, kind nodeKind) game.Score {
	if depth <= 0 && (kind != pvNode || !s.tableHasMate(f)) {
		return s.quiesce(f, alpha, beta, kind)
	}
	var n node
	n.start(f, depth, alpha, beta, kind)
	if score, settled := s.lookUp(&n); settled {
		return score
	}
	if n.kind != pvNode && s.port.Shares(n.requested) {
		return s.searchWatchedNode(&n)
	}
	return s.searchNode(&n)
}

func (n *node) start(f *frame, depth game.Depth, alpha, beta game.Score, kind nodeKind) {
	n.frame, n.kind, n.alpha, n.beta = f, kind, alpha, beta
	n.depth = min(max(depth, 1), game.MaxDepth)
	n.requested = n.depth
	n.floor, n.ceiling, n.best = -game.Infinite, game.Infinite, -game.Infinite
}

// lookUp tries to settle a node without a search: by the rules, the transposition table or a recognizer.
func (s *searcher) lookUp(n *node) (score game.Score, settled bool) {
	score, settled = s.applyRules(n)
	if settled {
		return score, true
	}
	s.probe(n)
	if n.kind != pvNode && n.entry.Depth >= n.depth && n.entry.Bound.Cuts(n.entry.Score, n.alpha, n.beta) {
		s.updateFromTableCutoff(n)
		return n.entry.Score, true
	}
	settled = recognizable(&n.pos) && s.askRecognizers(n, n.depth)
	return n.best, settled
}

// searchNode searches a node that lookUp did not settle.
func (s *searcher) searchNode(n *node) game.Score {
	if score, settled := s.beforeMoves(n); settled {
		return score
	}
	s.searchMoves(n)
	switch {
	case s.thread.Stopped():
		return 0
	case n.searched == 0:
		return s.gameOver(n.frame)
	}
	return s.finishNode(n)
}

// searchWatchedNode is searchNode, but returns early if another thread settles the node first.
func (s *searcher) searchWatchedNode(n *node) game.Score {
	depth := n.depth
	if n.lacksMove() && n.entry.Depth < depth-1 {
		depth-- // the other thread stores the depth after IIR
	}
	s.thread.Watch(n.entry.Key, depth, n.beta)
	score := s.searchNode(n)
	if verdict, overtaken := s.thread.Unwatch(); overtaken {
		return verdict
	}
	return score
}

// beforeMoves takes the steps before the move loop: static evaluation, the one-reply extension, node pruning,
// internal iterative deepening and the singular extension test. Some of them may settle the node.
func (s *searcher) beforeMoves(n *node) (score game.Score, settled bool) {
	s.prepare(n)
	if n.ply < s.extensionPlies && hasOneReply(&n.pos) {
		n.depth++
	}
	if n.kind != pvNode && !n.pos.InCheck() {
		score, settled = s.pruneNode(n)
		if settled {
			return n.clamp(score), true
		}
	}
	if n.lacksMove() {
		s.deepenInternally(n)
	}
	n.findThreats()
	return s.extendTableMove(n)
}

// applyRules settles a node that is drawn, that lies at the greatest ply, or from which no mate could be
// shorter than one already found (mate distance pruning).
func (s *searcher) applyRules(n *node) (score game.Score, settled bool) {
	f := n.frame
	f.pvLength = 0
	s.thread.SelDepth = max(s.thread.SelDepth, f.ply)
	if f.pos.HalfMoves() >= 3 {
		if s.isDraw(f) {
			return s.jitteredDraw(f), true
		}
		if n.alpha < s.drawScore(&f.pos) && s.canRepeat(f) {
			// Only cut off. Inside a PV node's window, the move loop must find the draw, to give its line.
			if draw := s.jitteredDraw(f); draw >= n.beta {
				return draw, true
			}
		}
	}
	if f.ply >= game.MaxPly {
		return s.evaluator.Evaluate(&f.pos), true
	}
	if best := game.MateIn(f.ply + 1); n.alpha >= best {
		return best, true
	}
	worst := game.MatedIn(f.ply)
	return worst, n.beta <= worst
}

// askRecognizers reports whether a recognizer settles the node, whose value is then n.best. A bound that
// gives no cutoff becomes the node's floor or ceiling.
func (s *searcher) askRecognizers(n *node, depth game.Depth) bool {
	score, bound, store := s.recognize(&n.pos, n.ply, depth)
	switch {
	case bound.Cuts(score, n.alpha, n.beta):
		if store {
			n.rawEval = n.entry.Eval
			s.store(n, score, bound, min(depth+recognizedDepth, game.MaxDepth))
		}
		n.best = score
		return true
	case bound == game.Lower:
		n.floor = score
	case bound == game.Upper:
		n.ceiling = score
	}
	return false
}

func (n *node) clamp(score game.Score) game.Score { return min(max(score, n.floor), n.ceiling) }

// prepare evaluates a full-width node, and resets the frames below it.
func (s *searcher) prepare(n *node) {
	f := n.frame
	s.evaluate(n)
	n.improves = f.improving()
	f.number, f.reduction, f.doubleExtensions = 0, 0, f.prev.doubleExtensions
	f.next.killer, f.next.next.cutoffs = chess.NoMove, 0
	if f.eval != game.NoScore && f.prev.eval != game.NoScore {
		swing := f.eval + f.prev.eval // the evaluation that the last move cost its player
		s.updateFromEvalSwing(f.prev, swing)
		n.depth += hindsight(f.prev.reduction, n.depth, swing)
	}
}

// lacksMove reports a PV or cut node that is deep enough to need a table move, and has none.
func (n *node) lacksMove() bool {
	return n.tableMove == chess.NoMove && n.kind != allNode && n.depth >= internalReductionDepth
}

// deepenInternally deals with a node that lacks a table move. A deep PV node finds one by a shallower
// search: internal iterative deepening (IID). Every such node is also searched a ply less deep, which
// finds a move cheaply for the next visit: internal iterative reduction (IIR).
func (s *searcher) deepenInternally(n *node) {
	if n.kind == pvNode && n.depth >= internalDeepeningDepth {
		s.search(n.frame, n.depth/2, n.alpha, n.beta, pvNode)
		s.probe(n)
		n.pvLength = 0
	}
	n.depth--
}

// gameOver scores a position without moves.
func (s *searcher) gameOver(f *frame) game.Score {
	if f.pos.InCheck() {
		return game.MatedIn(f.ply)
	}
	return s.drawScore(&f.pos)
}

// finishNode updates the histories from a searched node, stores it, and returns its score.
func (s *searcher) finishNode(n *node) game.Score {
	score, bound := n.best, game.Upper
	switch {
	case score >= n.beta:
		bound = game.Lower
		if n.kind != pvNode && !score.IsDecisive() && !n.beta.IsDecisive() {
			// A shallow fail-high tends to overstate the score, so pull it towards beta.
			score = (score*game.Score(n.depth) + n.beta) / game.Score(n.depth+1)
		}
	case n.bestMove != chess.NoMove:
		bound = game.Exact
	default:
		n.wasPV = n.wasPV || n.prev.wasPV && n.depth > inheritPVDepth
	}
	score = n.clamp(score)
	s.updateHistories(n)
	s.updateCorrection(n, score, bound)
	s.store(n, score, bound, n.depth)
	return score
}
