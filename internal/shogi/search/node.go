package search

import (
	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/shogi/board"
)

// node is the state that the steps of one node's search share.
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
	gameRepetitions := s.gameRepetitions
	if score, settled := s.prepare(&n); settled {
		return score
	}
	watched := !n.pv && s.thread.Port.Shares(n.depth)
	if watched {
		s.thread.Watch(s.key(), n.depth, n.beta)
	}
	s.searchMoves(&n)
	if watched {
		if score, overtaken := s.thread.Unwatch(); overtaken {
			return score
		}
	}
	if s.thread.Stopped() {
		return 0
	}
	key := s.key()
	if s.gameRepetitions != gameRepetitions {
		key = s.privateKey()
	}
	s.thread.Port.Store(&hashtable.Entry{
		Key: key, Move: n.bestMove, Score: n.best.ToTable(ply), Eval: n.eval,
		Depth: n.depth, Bound: game.BoundOf(n.best, alpha, beta), PV: n.pv,
	})
	return n.best
}

// prepare runs the steps before the move loop. If one of them decides the score, settled is true.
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
		return n.alpha, true // mate distance pruning
	}
	n.eval = evaluate(&s.frames[n.ply].evalState, s.board)
	if n.alpha < s.drawScore() {
		// Search a repeating move first. Among hundreds of quiet moves, it would usually be pruned.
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
	surplus := n.eval - reverseFutilityMargin*game.Score(n.depth) - n.beta
	if n.depth <= reverseFutilityDepth && surplus >= 0 && !s.mayLose(max(int32(surplus), reverseFutilityThreat)) {
		return n.eval, true
	}
	return s.tryNullMove(n)
}

// mayLose reports whether the side to move has an endangered piece of at least the given value. Reverse
// futility pruning is skipped then, because the piece may be trapped. Otherwise the search would see
// the trap only when it is not ahead, and would sacrifice pieces to hide the larger loss.
func (s *searcher) mayLose(least int32) bool {
	for square := range s.board.Pieces(s.board.ToMove()) {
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

// ended scores a node where the game is over, or will be after one move, or where the ply limit is
// reached. It also clears the node's principal variation.
func (s *searcher) ended(ply int, pv bool) (game.Score, bool) {
	b, f := s.board, &s.frames[ply]
	f.pv = f.pv[:0]
	s.thread.SelDepth = max(s.thread.SelDepth, ply)
	if b.Royals(b.ToMove()) == 0 {
		return game.MatedIn(ply), true
	}
	if earlier, repeats := b.Repeats(); repeats && ply > 0 {
		if earlier < s.rootPly {
			s.gameRepetitions++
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
		return evaluate(&f.evalState, b), true
	}
	return 0, false
}

func (s *searcher) inCheck() bool {
	royal := s.board.Royal(s.board.ToMove())
	return royal != board.NoSquare && s.board.Threatened(royal)
}

// probe reads the hash table. PV nodes take no cutoff, so that their lines stay complete.
func (s *searcher) probe(n *node) (game.Score, bool) {
	var entry hashtable.Entry
	if s.historyKey != 0 && s.board.ReversibleSince(s.rootPly) && s.thread.Port.Probe(s.privateKey(), 0, &entry) {
		s.gameRepetitions++
	} else if !s.thread.Port.Probe(s.key(), n.depth, &entry) {
		return 0, false
	}
	n.tableMove = entry.Move
	score := entry.Score.FromTable(n.ply)
	return score, !n.pv && entry.Depth >= n.depth && entry.Bound.Cuts(score, n.alpha, n.beta)
}

// tryNullMove is null move pruning: it cuts a node that stays above beta even if its side passes.
func (s *searcher) tryNullMove(n *node) (game.Score, bool) {
	b := s.board
	if n.depth < nullDepth || n.eval < n.beta || b.LastMove() == game.NoMove || s.frames[n.ply].pieceCount[b.ToMove()&1] < nullMinPieces {
		return 0, false
	}
	s.make(game.NoMove, n.ply, true)
	s.thread.Visit()
	score := -s.search(-n.beta, -n.alpha, n.depth-nullReduction-n.depth/nullDivisor, n.ply+1)
	b.Unmake()
	if score.IsDecisive() && score > 0 {
		score = n.beta // a win after a pass is no proof
	}
	if score >= n.beta {
		s.thread.Interior++
	}
	return score, score >= n.beta || s.thread.Stopped()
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
