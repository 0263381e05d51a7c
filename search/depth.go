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

// baseReduction is a quiet move's late-move reduction by depth and number alone,
// in fractions of a ply.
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
	shift -= min(int(max(n.correction, -n.correction))*reducePerDoubt, ply)
	n.reductionShift = shift
}

// depths gives the depth of the position after a move, and that of a first try.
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

// hindsight corrects a parent's reduction, now that the evaluation shows what
// its move lost: less is reduced after a good move, and more after a bad one.
func hindsight(reduction, depth game.Depth, swing game.Score) game.Depth {
	switch {
	case reduction >= hindsightReduction && swing < 0:
		return 1
	case reduction >= 1 && depth >= 2 && swing > hindsightSwing:
		return -1
	}
	return 0
}

// margins say at what depth to confirm a reduced move's fail-high.
func (s *searcher) margins(n *node) job.Margins {
	if n.ply >= s.extensionPlies {
		return job.Margins{}
	}
	return job.Margins{Near: shallowerMargin, Far: deeperBase + deeperMargin*game.Score(n.depth-1)}
}

// extendTableMove sets the extension of the table's move. Finding it may show
// that several moves fail high, which settles the node (multi-cut).
func (s *searcher) extendTableMove(n *node) (score game.Score, settled bool) {
	entry := &n.entry
	if n.tableMove == chess.NoMove || n.ply >= s.extensionPlies {
		return 0, false
	}
	if n.depth < singularDepth {
		// Too shallow to test: extend a check, or a move that is all that holds the node up.
		if n.checks(n.tableMove) ||
			n.kind == cutNode && entry.Bound == game.Lower && n.eval+lonelyMoveMargin <= n.alpha {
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
	case s.host.Stopped():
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

// searchOthers asks, at half the depth, whether any move but the table's reaches beta.
func (s *searcher) searchOthers(n *node, beta game.Score) game.Score {
	others := *n
	others.excluded, others.tableMove = n.tableMove, chess.NoMove
	others.depth, others.alpha, others.beta = (n.depth-1)/2, beta-1, beta
	others.asked = others.depth
	if n.kind == pvNode {
		others.kind = allNode
	}
	s.searchMoves(&others)
	if others.bestMove != chess.NoMove && !s.host.Stopped() {
		s.learnFromMoves(&others)
	}
	if others.searched == 0 {
		return beta - 1
	}
	return others.best
}

// singularExtension extends a move by how far all others fall short.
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
