package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// pruneNode tries to settle a null-window node, not in check, without its move
// loop. Margins mean nothing among won scores, so there it does not try.
func (s *searcher) pruneNode(n *node) (score game.Score, settled bool) {
	if n.estimate.IsDecisive() || n.beta.IsLoss() || n.alpha.IsWin() {
		return 0, false
	}
	exposed := n.depth >= exposedDepth && n.estimate >= n.beta && kingIsCornered(&n.pos)
	if !exposed && n.isFarAboveBeta() {
		s.keepEval(n)
		return n.beta + (n.estimate-n.beta)/2, true
	}
	score, settled = s.razor(n)
	if settled {
		return score, true
	}
	score, settled = s.tryNullMove(n, exposed)
	if settled {
		return score, true
	}
	return s.probCut(n)
}

// kingIsCornered reports that the side to move has two squares beside its king
// attacked, and none to flee to, or just one against a queen or rook. A lead in
// material then says little.
func kingIsCornered(pos *chess.Position) bool {
	us := pos.Side()
	ring, threats := chess.KingAttacks(pos.King(us)), pos.Threats().All
	flights := ring &^ (threats | pos.ByColor(us))
	heavy := pos.Pieces(us.Other(), chess.Queen) | pos.Pieces(us.Other(), chess.Rook)
	return (ring & threats).Several() && (flights == 0 || !flights.Several() && heavy != 0)
}

// isFarAboveBeta is reverse futility pruning. Like a null move it takes for
// granted that moving does no harm, so with pawns alone it reaches less far.
func (n *node) isFarAboveBeta() bool {
	margin := reverseFutilityMargin * game.Score(n.depth)
	if n.improves {
		margin -= reverseFutilityImproving
	}
	limit := game.Depth(reverseFutilityDepth)
	if n.pos.NonPawns(n.pos.Side()) == 0 {
		limit = pawnsFutilityDepth
	}
	return n.depth <= limit && !n.wasPV && n.estimate-max(margin, reverseFutilityLeast) >= n.beta
}

// razor lets quiescence settle a node that is far below alpha. Quiescence makes
// no checks, so not after a pass or amid checks, where a mate is what to look for.
func (s *searcher) razor(n *node) (score game.Score, settled bool) {
	depth := game.Score(n.depth)
	if n.estimate+razorBase+razorMargin*depth*depth > n.alpha || n.prev.move == chess.NoMove || n.prev.pos.InCheck() {
		return 0, false
	}
	s.keepEval(n)
	wasPV := n.wasPV
	score = s.quiesce(n.frame, n.alpha, n.beta, n.kind)
	n.wasPV = wasPV
	return score, score <= n.alpha
}

// tryNullMove settles a node that fails high even if its side passes. Zugzwang
// would fool it, so a side with only pawns never passes, and where the node is
// deep or the side has few pieces a search without null moves must agree.
func (s *searcher) tryNullMove(n *node, exposed bool) (score game.Score, settled bool) {
	f := n.frame
	if n.kind != cutNode || n.depth < nullDepth || n.estimate < n.beta || f.prev.move == chess.NoMove ||
		f.eval < n.beta+nullMargin-nullMarginSlope*game.Score(n.depth) ||
		f.ply < s.nullFrom || f.pos.NonPawns(f.pos.Side()) == 0 {
		return 0, false
	}
	depth := n.depth - nullReduction - n.depth/nullDepthDivisor
	sparse := f.pos.NonPawns(f.pos.Side()).Count() <= verifyPieces
	if !sparse {
		depth -= game.Depth(min((n.estimate-n.beta)/nullSurplus, nullSurplusPlies))
	}
	if exposed {
		depth = max(depth, 1) // to see a threat of mate
	}
	s.pass(f)
	score = -s.search(f.next, depth, -n.beta, -n.alpha, allNode)
	if score < n.beta || s.host.Stopped() {
		return 0, s.host.Stopped()
	}
	if score.IsWin() {
		score = n.beta // a pass proves no win
	}
	if s.nullFrom == 0 && (n.depth >= verifyDepth || sparse) && !s.verify(n, max(depth, 1)) {
		return 0, s.host.Stopped()
	}
	s.keepEval(n)
	return score, true
}

// verify reports that a real move fails high, with no null move near the node.
// It goes straight to the move loop: the pruning before it is as blind to zugzwang.
func (s *searcher) verify(n *node, depth game.Depth) bool {
	moving := *n
	moving.depth, moving.asked = depth, depth
	s.nullFrom = n.ply + 1 + 3*int(depth)/4
	n.survey()
	s.searchMoves(&moving)
	s.nullFrom = 0
	return moving.best >= n.beta
}

// probCut settles a node where a shallow search of a good capture clears beta by a margin.
func (s *searcher) probCut(n *node) (score game.Score, settled bool) {
	f, beta := n.frame, n.beta+probCutMargin
	if n.improves {
		beta -= probCutImproving
	}
	if e := &n.entry; e.Bound&game.Lower != 0 && e.Depth >= n.depth-probCutReduction &&
		e.Score >= n.beta+tableProbCutMargin && !e.Score.IsDecisive() {
		return n.beta + tableProbCutMargin, true // the table holds such a search
	}
	if n.depth < probCutDepth || beta.IsDecisive() || n.entry.Bound != game.NoBound && n.entry.Score < beta {
		return 0, false
	}
	depth := n.depth - probCutReduction
	f.number = 0
	f.picker.startNoisy(n.tableMove, false)
	for m := s.pick(f); m != chess.NoMove; m = s.pick(f) {
		if !f.pos.ExchangeAtLeast(m, int(beta-f.eval)) {
			continue
		}
		s.play(f, m)
		score = -s.quiesce(f.next, -beta, 1-beta, allNode)
		if score >= beta && depth > 0 {
			score = -s.search(f.next, depth, -beta, 1-beta, n.kind.younger())
		}
		s.undo()
		if s.host.Stopped() {
			return 0, true
		}
		if score >= beta {
			n.bestMove = m
			s.store(n, score, game.Lower, depth+1)
			if !score.IsDecisive() {
				score -= beta - n.beta
			}
			return score, true
		}
	}
	return 0, false
}

// quietsWorthMaking foresees what judge will say of the quiet moves from the
// given number on, which spares making and ranking them.
func (n *node) quietsWorthMaking(number int) quiets {
	switch {
	case n.pos.NonPawns(n.pos.Side()) == 0:
	case number > lateMoveCount(n.depth, n.improves):
		return noQuiets
	case n.isFutile(int(n.depth) - 1):
		return onlyChecks
	}
	return allQuiets
}

// isFutile reports that a quiet move, with so many plies after it, will not
// reach alpha: futility pruning at the frontier, and extended above it.
func (n *node) isFutile(depth int) bool {
	return depth <= futilityDepth && n.eval+futilityBase+futilityMargin*game.Score(depth) <= n.alpha && !n.alpha.IsDecisive()
}

// verdict is what pruning makes of a move.
type verdict uint8

const (
	keep      verdict = iota
	drop              // this move
	dropQuiet         // this and all later quiet moves
)

// judge says whether a move after the first is worth a search. The caller must
// not ask while all moves so far lose, or a mate would go unproven.
func (n *node) judge(c *candidate) verdict {
	pos := &n.pos
	if pos.NonPawns(pos.Side()) == 0 {
		return keep
	}
	if c.move.IsNoisy() {
		return n.judgeNoisy(c)
	}
	if c.number > lateMoveCount(n.depth, n.improves) {
		return dropQuiet
	}
	if !c.checks && n.depth <= historyPruningDepth && c.history < -historyPruningMargin*int(n.depth) {
		return drop
	}
	depth := max(0, int(n.depth)-(baseReduction(n.depth, c.number)-c.history*ply/historyPerPly)/ply)
	if !c.checks && n.isFutile(depth) {
		return dropQuiet
	}
	// A square that nothing attacks is safe, but for what the man itself uncovers.
	if (n.threats.All.Has(c.move.To()) || n.threats.All.Has(c.move.From())) &&
		!pos.ExchangeAtLeast(c.move, -quietExchangeMargin*depth*depth-n.sacrifice(c)) {
		return drop
	}
	return keep
}

func (n *node) judgeNoisy(c *candidate) verdict {
	if n.picker.stage != badNoisyStage {
		return keep
	}
	gain := game.Score(n.pos.Captured(c.move).Value())
	if !c.checks && !c.move.IsPromotion() && n.depth <= noisyFutilityDepth && !n.alpha.IsDecisive() &&
		n.eval+gain+futilityBase+futilityMargin*game.Score(n.depth) <= n.alpha {
		return drop
	}
	if !n.pos.ExchangeAtLeast(c.move, -noisyExchangeMargin*int(n.depth)-c.history/noisyHistoryPerCentipawn-n.sacrifice(c)) {
		return drop
	}
	return keep
}

// sacrifice is how much more a move may lose in the exchange for giving check.
func (n *node) sacrifice(c *candidate) int {
	if !c.checks {
		return 0
	}
	return checkExchangeMargin * int(n.depth-1)
}

// lateMoveCount is the number of moves after which quiet ones are pruned.
func lateMoveCount(depth game.Depth, improving bool) int {
	count := lateMoveBase + int(depth*depth)
	if improving {
		return count
	}
	return count / 2
}
