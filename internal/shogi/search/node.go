package search

import (
	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/shogi/board"
)

// node is what the steps of a search know of one node.
type node struct {
	alpha, beta game.Score
	depth       game.Depth
	ply         int
	pv          bool
	// inCheck says that the only royal piece is threatened. The rules allow
	// ignoring that, but it loses at once.
	inCheck   bool
	eval      game.Score
	tableMove game.Move

	best     game.Score
	bestMove game.Move
}

// search is a fail-soft principal variation search.
func (s *searcher) search(alpha, beta game.Score, depth game.Depth, ply int) game.Score {
	n := node{alpha: alpha, beta: beta, depth: depth, ply: ply, pv: beta-alpha > 1}
	pastDraws := s.pastDraws
	if score, settled := s.prepare(&n); settled {
		return score
	}
	watched := !n.pv && s.host.Port.Shares(n.depth)
	if watched {
		s.host.Watch(s.key(), n.depth, n.beta)
	}
	s.searchMoves(&n)
	if watched {
		if score, overtaken := s.host.Unwatch(); overtaken {
			return score
		}
	}
	if s.host.Stopped() {
		return 0
	}
	s.host.Port.Store(&hashtable.Entry{
		Key: s.key(), Move: n.bestMove, Score: n.best.ToTable(ply), Eval: n.eval,
		Depth: n.depth, Bound: game.BoundOf(n.best, alpha, beta), PV: n.pv,
	}, s.pastDraws != pastDraws)
	return n.best
}

// prepare does all that comes before the move loop, which may settle the node.
func (s *searcher) prepare(n *node) (score game.Score, settled bool) {
	if score, over := s.ended(n.ply, n.pv); over {
		return score, true
	}
	n.inCheck = s.inCheck()
	if n.depth <= 0 {
		if !n.inCheck || n.ply > 2*int(s.iteration) {
			return s.quiesce(n.alpha, n.beta, n.ply, 0), true
		}
		n.depth = 1
	}
	if !n.pv && game.MateIn(n.ply+3) <= n.alpha {
		return n.alpha, true // no win from here is quick enough
	}
	n.eval = evaluate(&s.frames[n.ply].tally, s.board)
	if n.alpha < s.drawScore() {
		// Among hundreds of quiet moves, the one that draws would mostly be pruned.
		n.tableMove = s.board.RepeatingMove()
		if n.tableMove != game.NoMove {
			return 0, false
		}
	}
	if score, cuts := s.probe(n); cuts {
		return score, true
	}
	if n.pv || n.inCheck || n.beta.IsDecisive() {
		return 0, false
	}
	surplus := n.eval - standMargin*game.Score(n.depth) - n.beta
	if n.depth <= standDepth && surplus >= 0 && !s.mayLose(max(int32(surplus), standThreat)) {
		return n.eval, true
	}
	return s.tryNullMove(n)
}

// mayLose reports that the side to move has an endangered piece of at least some
// value. It may be trapped, and a search that stood on its lead there would see
// the trap only while level: it would give men away to hide the greater loss.
func (s *searcher) mayLose(least int32) bool {
	for square := range s.board.Men(s.board.ToMove()) {
		value := s.pieces[s.board.Piece(square)].value
		if value < least {
			break
		}
		if s.endangered(square, value) {
			return true
		}
	}
	return false
}

// ended scores a node where the game is over, or will be after one move, or
// where the search can go no deeper. It starts the node's principal variation.
func (s *searcher) ended(ply int, pv bool) (game.Score, bool) {
	b, f := s.board, &s.frames[ply]
	f.pv = f.pv[:0]
	s.host.SelDepth = max(s.host.SelDepth, ply)
	if b.Royals(b.ToMove()) == 0 {
		return game.MatedIn(ply), true
	}
	if earlier, repeats := b.Repeats(); repeats && ply > 0 {
		if earlier < s.rootPly {
			s.pastDraws++
		}
		return s.drawScore(), true
	}
	if royal := b.Royal(b.ToMove().Other()); royal != board.NoSquare && b.Threatened(royal) {
		if pv {
			f.pv = b.CapturesOf(f.pv, royal)[:1]
		}
		return game.MateIn(ply + 1), true
	}
	if ply >= game.MaxPly {
		return evaluate(&f.tally, b), true
	}
	return 0, false
}

func (s *searcher) inCheck() bool {
	royal := s.board.Royal(s.board.ToMove())
	return royal != board.NoSquare && s.board.Threatened(royal)
}

// probe reads the table. It cuts no PV node, whose line is wanted whole.
func (s *searcher) probe(n *node) (game.Score, bool) {
	var entry hashtable.Entry
	if !s.host.Port.Probe(s.key(), n.depth, &entry) {
		return 0, false
	}
	n.tableMove = entry.Move
	score := entry.Score.FromTable(n.ply)
	return score, !n.pv && entry.Depth >= n.depth && entry.Bound.Cuts(score, n.alpha, n.beta)
}

// tryNullMove cuts a node that stays above beta even if its side passes.
func (s *searcher) tryNullMove(n *node) (game.Score, bool) {
	b := s.board
	if n.depth < nullDepth || n.eval < n.beta || b.LastMove() == game.NoMove || s.frames[n.ply].men[b.ToMove()&1] < nullMen {
		return 0, false
	}
	s.make(game.NoMove, n.ply, true)
	s.host.Visit()
	score := -s.search(-n.beta, -n.alpha, n.depth-nullReduction-n.depth/nullDivisor, n.ply+1)
	b.Unmake()
	if score.IsDecisive() && score > 0 {
		score = n.beta // a win after a pass is no proof
	}
	if score >= n.beta {
		s.host.Interior++
	}
	return score, score >= n.beta || s.host.Stopped()
}

// withoutMoves scores a node at which the picker offered no move: either none
// saves the royal piece, or every piece is blocked, which is a draw.
func (s *searcher) withoutMoves(n *node) game.Score {
	f := &s.frames[n.ply]
	f.generated = s.board.Moves(f.generated[:0])
	if len(f.generated) == 0 {
		return s.drawScore()
	}
	return game.MatedIn(n.ply + 2)
}
