package split

import "brethren/internal/game"

// Aspiration.
const (
	aspirationDepth game.Depth = 4  // plies; shallower iterations have no window
	aspirationWidth game.Score = 14 // centipawns on each side, at first
	aspirationLimit game.Score = 800

	// After a fail-high the root is searched shallower, to prove the move sooner.
	failHighDepth     game.Depth = 8 // plies; not in shallower iterations
	failHighReduction game.Depth = 3 // plies, at most
)

// Splitting.
const (
	iterationGrowth = 1.5 // a subtree's nodes, over those of the last iteration
	unknownGrowth   = 2   // a PV node's nodes, over those of one a ply shallower, until it is measured
	depthLearning   = 0.2 // the weight of the latest PV node in the mean for its depth
	costMemory      = 0.7 // of an old cost, kept when the table made a search cheap

	staleAlpha game.Score = 20 // centipawns that alpha may rise before a job starts again
)

// The clock.
const (
	movesAhead     = 22   // that the remaining time is divided among, at most
	incrementShare = 0.75 // of the increment, spent on each move
	overheadMoves  = 6    // for which the overhead is held in reserve
	maxMovesToGo   = 60   // the same, before a time control
	softShare      = 0.7  // of a move's allowance, after which no iteration starts
	hardAllowances = 4    // that one move may take
	hardShare      = 0.6  // of the remaining time, that one move may take

	// The soft limit is scaled by effortBase - effortSlope × the best move's
	// share of the nodes, and by 1 + fallWeight × the centipawns just lost.
	effortBase  = 2.0
	effortSlope = 1.35
	fallWeight  = 0.008
	fallLimit   = 50 // centipawns
)

// stabilityScale scales the soft limit by the iterations that the best move has lasted.
var stabilityScale = [...]float64{1.9, 1.3, 1.05, 0.92, 0.85, 0.8}
