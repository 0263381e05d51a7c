package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// pruneNode tries to settle a null-window node that is not in check, without its move loop. It does not
// try with decisive scores, where centipawn margins mean nothing.
func (s *searcher) pruneNode(n *node) (score game.Score, settled bool) {
	if n.estimate.IsDecisive() || n.beta.IsLoss() || n.alpha.IsWin() {
		return 0, false
	}
	ahead, lopsided := n.estimate >= n.beta, n.isLopsided()
	if ahead && lopsided && n.pos.CountMoves() <= zugzwangMoves {
		return 0, false
	}
	cornered := ahead && (n.depth >= corneredKingDepth || lopsided) && kingIsCornered(&n.pos)
	if !cornered && n.isReverseFutile() {
		s.keepEval(n)
		return n.beta + (n.estimate-n.beta)/2, true
	}
	score, settled = s.razor(n)
	if settled {
		return score, true
	}
	score, settled = s.tryNullMove(n, cornered)
	if settled {
		return score, true
	}
	return s.probCut(n)
}

// isReverseFutile is reverse futility pruning (RFP). Like null move pruning it assumes that there is no
// zugzwang, so its depth limit is lower for a side with only pawns.
func (n *node) isReverseFutile() bool {
	margin := reverseFutilityMargin * game.Score(n.depth)
	if n.improves {
		margin -= reverseFutilityImproving
	}
	if n.prev.eval != game.NoScore && n.eval+n.prev.eval > 0 {
		margin -= reverseFutilityWorsening
	}
	margin += max(n.correction, -n.correction) / reverseFutilityCorrection
	limit := game.Depth(reverseFutilityDepth)
	if n.pos.NonPawns(n.pos.Side()) == 0 {
		limit = pawnsFutilityDepth
	}
	return n.depth <= limit && !n.wasPV && n.estimate-max(margin, reverseFutilityLeast) >= n.beta
}

// razor is razoring: quiescence settles a node that is far below alpha. Quiescence tries no quiet checks
// and so misses longer mates. Razoring is therefore off after a null move or a check evasion.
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

// tryNullMove is null move pruning (NMP): it settles a node that fails high even if its side passes. To
// guard against zugzwang, a side with only pawns never passes, and a verification search must agree where
// the node is deep or the side has few pieces.
func (s *searcher) tryNullMove(n *node, cornered bool) (score game.Score, settled bool) {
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
	if cornered {
		depth = max(depth, 1) // to see a threat of mate
	}
	s.playNull(f)
	score = -s.search(f.next, depth, -n.beta, -n.alpha, allNode)
	if score < n.beta || s.thread.Stopped() {
		return 0, s.thread.Stopped()
	}
	if score.IsWin() {
		score = n.beta // a null move cannot prove a win
	}
	if s.nullFrom == 0 && (n.depth >= verifyDepth || sparse) && !s.verifyNullMove(n, max(depth, 1)) {
		return 0, s.thread.Stopped()
	}
	s.keepEval(n)
	return score, true
}

// verifyNullMove reports that a real move fails high, in a search with no null moves near the node. It
// goes straight to the move loop, because node pruning would miss a zugzwang too.
func (s *searcher) verifyNullMove(n *node, depth game.Depth) bool {
	moving := *n
	moving.depth, moving.requested = depth, depth
	s.nullFrom = n.ply + 1 + 3*int(depth)/4
	n.findThreats()
	s.searchMoves(&moving)
	s.nullFrom = 0
	return moving.best >= n.beta
}

// probCut is ProbCut: it settles a node where a shallow search of a good capture beats beta by a margin.
func (s *searcher) probCut(n *node) (score game.Score, settled bool) {
	f, beta := n.frame, n.beta+probCutMargin
	if n.improves {
		beta -= probCutImproving
	}
	if e := &n.entry; e.Bound&game.Lower != 0 && e.Depth >= n.depth-probCutReduction &&
		e.Score >= n.beta+tableProbCutMargin && !e.Score.IsDecisive() {
		return n.beta + tableProbCutMargin, true // the table already has such a result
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
		if s.thread.Stopped() {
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

// quietsToGenerate predicts which quiet moves pruneMove will keep, from the given move number on. The
// others need not be generated or ranked.
func (n *node) quietsToGenerate(number int) quiets {
	switch {
	case n.keepsAllMoves():
	case number > lateMoveCount(n.depth, n.improves):
		return noQuiets
	case n.isFutile(int(n.depth) - 1):
		return onlyChecks
	}
	return allQuiets
}

// keepsAllMoves reports a side that has only pawns, or a desperado, whose best checks look like blunders.
func (n *node) keepsAllMoves() bool { return n.pos.NonPawns(n.pos.Side()) == 0 || n.desperado }

// isFutile is futility pruning, at the frontier and above it (extended futility pruning). It reports that
// a quiet move, searched to the given depth, is unlikely to reach alpha.
func (n *node) isFutile(depth int) bool {
	return depth <= futilityDepth && n.eval+futilityBase+futilityMargin*game.Score(depth) <= n.alpha && !n.alpha.IsDecisive()
}

// pruneDecision says whether to search a move.
type pruneDecision uint8

const (
	keep      pruneDecision = iota
	drop                    // this move
	dropQuiet               // this and all later quiet moves
)

// pruneMove applies late move pruning (LMP), history pruning, futility pruning and static exchange (SEE)
// pruning to a move after the first. Do not call it while all moves so far lose: a mate score must rest on
// every move.
func (n *node) pruneMove(c *candidate) pruneDecision {
	pos := &n.pos
	if n.keepsAllMoves() {
		return keep
	}
	if c.move.IsNoisy() {
		return n.pruneNoisy(c)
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
	// A move to an unattacked square is safe, unless the piece itself was blocking the attack.
	if (n.threats.All.Has(c.move.To()) || n.threats.All.Has(c.move.From())) &&
		!pos.ExchangeAtLeast(c.move, -quietExchangeMargin*depth*depth-n.sacrifice(c)) {
		return drop
	}
	return keep
}

func (n *node) pruneNoisy(c *candidate) pruneDecision {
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

// sacrifice is the extra material that SEE pruning lets a checking move lose.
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
