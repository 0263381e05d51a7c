package search

import (
	"math"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/job"
)

// logarithms holds 32 times the natural logarithm, rounded, so that reductions
// are the same on every machine.
var logarithms = func() (table [256]int32) {
	for i := 1; i < len(table); i++ {
		table[i] = int32(math.Round(32 * math.Log(float64(i))))
	}
	return table
}()

// baseReduction is a quiet move's late move reduction (LMR) from the depth and the move number alone, in
// fractions of a ply.
func baseReduction(depth game.Depth, number int) int {
	return reductionBase + int(logarithms[uint8(depth)]*logarithms[uint8(min(number, 255))])*reductionSlope>>10
}

// shiftReductions sets the part of the reductions that all of a node's moves share.
func (n *node) shiftReductions() {
	shift := 0
	switch n.kind {
	case pvNode:
		shift -= reducePV
	case cutNode:
		shift += reduceCut
	}
	if n.wasPV {
		shift -= reduceWasPV
		if n.entry.Bound != game.NoBound && n.entry.Score <= n.alpha {
			shift += reduceFailedPV
		}
	}
	if !n.improves {
		shift += reduceNotImproving
	}
	if n.tableMove.IsNoisy() {
		shift += reduceNoisyTableMove
	}
	// Where the evaluation needs much correction, the position is sharp.
	shift -= min(int(max(n.correction, -n.correction))*reducePerCorrection, ply)
	n.reductionShift = shift
}

// depths returns the depth to search after a move: in full, and reduced for the first try.
func (n *node) depths(c *candidate) (full, reduced game.Depth) {
	full = n.depth - 1
	if c.move == n.tableMove {
		full += n.extension
	}
	if c.number == 1 || n.depth < 2 || n.ply == 0 && c.number <= unreducedRootMoves {
		return full, full
	}
	r := baseReduction(n.depth, c.number) + n.reductionShift - c.history*ply/historyPerPly
	if c.move.IsNoisy() {
		r -= reduceNoisy
	} else if c.move == n.killer {
		r -= reduceKiller
	}
	if c.checks {
		r -= reduceCheck
	}
	if n.next.cutoffs > manyCutoffs {
		r += reduceManyCutoffs
	}
	return full, min(max(full-game.Depth(r/ply), 1), full)
}

// hindsight adjusts the parent's reduction, now that the static evaluation shows what its move gained or
// lost. It returns a ply more after a good move, and a ply less after a bad one.
func hindsight(reduction, depth game.Depth, swing game.Score) game.Depth {
	switch {
	case reduction >= hindsightReduction && swing < 0:
		return 1
	case reduction >= 1 && depth >= 2 && swing > hindsightSwing:
		return -1
	}
	return 0
}

// margins decide the depth of the re-search after a reduced move fails high.
func (s *searcher) margins(n *node) job.Margins {
	if n.ply >= s.extensionPlies {
		return job.Margins{}
	}
	return job.Margins{Near: shallowerMargin, Far: deeperBase + deeperMargin*game.Score(n.depth-1)}
}

// extendTableMove sets the table move's extension: singular, double, triple or negative. If the singular
// search shows that another move fails high too, that settles the node (multi-cut).
func (s *searcher) extendTableMove(n *node) (score game.Score, settled bool) {
	entry := &n.entry
	if n.tableMove == chess.NoMove || n.ply >= s.extensionPlies {
		return 0, false
	}
	if n.depth < singularDepth {
		// Too shallow for a singular search. Extend a check, or a move that failed high though the
		// evaluation is below alpha.
		if n.checks(n.tableMove) ||
			n.kind == cutNode && entry.Bound == game.Lower && n.eval+shallowSingularMargin <= n.alpha {
			n.extension = 1
		}
		return 0, false
	}
	if entry.Bound&game.Lower == 0 || entry.Depth < n.depth-singularTableSlack || entry.Score.IsDecisive() {
		return 0, false
	}
	margin := game.Score(n.depth) * singularMargin / 16
	if n.wasPV && n.kind != pvNode {
		margin *= 2
	}
	beta := entry.Score - margin
	score = s.searchOthers(n, beta)
	switch {
	case s.thread.Stopped():
		return 0, true
	case score < beta:
		n.extension = n.singularExtension(beta - score)
	case score >= n.beta && !score.IsDecisive() && n.kind != pvNode:
		return n.clamp(score), true
	case entry.Score >= n.beta || n.kind == cutNode:
		n.extension = -negativeExtension
	}
	return 0, false
}

// searchOthers is the singular search: at half the depth, does any move but the table's reach beta?
func (s *searcher) searchOthers(n *node, beta game.Score) game.Score {
	others := *n
	others.excluded, others.tableMove = n.tableMove, chess.NoMove
	others.depth, others.alpha, others.beta = (n.depth-1)/2, beta-1, beta
	others.requested = others.depth
	if n.kind == pvNode {
		others.kind = allNode
	}
	s.searchMoves(&others)
	if others.bestMove != chess.NoMove && !s.thread.Stopped() {
		s.updateHistories(&others)
	}
	if others.searched == 0 {
		return beta - 1
	}
	return others.best
}

// singularExtension is the table move's extension, given its lead over all other moves.
func (n *node) singularExtension(lead game.Score) game.Depth {
	if n.kind == pvNode {
		lead -= doublePVMargin
	}
	if lead <= doubleMargin || n.doubleExtensions >= maxDoubleExtensions {
		return 1
	}
	n.doubleExtensions++
	if lead > tripleMargin && !n.tableMove.IsNoisy() {
		return 3
	}
	return 2
}
