package split

import "brethren/internal/game"

// Aspiration.
const (
	aspirationDepth game.Depth = 4 // plies; shallower iterations have no window
	aspirationWidth game.Score = 9 // centipawns on each side, at first
	aspirationLimit game.Score = 800

	// After a fail-high the root is searched shallower, to prove the move sooner.
	failHighDepth     game.Depth = 8 // plies; not in shallower iterations
	failHighReduction game.Depth = 3 // plies, at most
)

// Splitting.
const (
	iterationGrowth = 1.5 // the factor by which a subtree grows from one iteration to the next
	unknownGrowth   = 2   // the factor by which a PV node's cost grows with each ply, until it is measured
	depthLearning   = 0.2 // the weight of the latest PV node in the mean for its depth
	costMemory      = 0.7 // the fraction of an old cost that is kept when table hits made a search cheap

	staleAlpha game.Score = 20 // centipawns that alpha may rise before a job starts again
)

// Dividing the root's moves among other engines.
const (
	// DivisionDepth is the least depth whose move order is good enough to divide the moves by.
	DivisionDepth game.Depth = 8
	// divisionMargin is the centipawns by which a move must beat one from another worker to displace it.
	// Two searches of one move often differ by as much.
	divisionMargin game.Score = 15
)

// NeutralEffort is the Progress.Effort that leaves the soft limit as it is, for engines that do not tell theirs.
const NeutralEffort = (effortBase - 1) / effortSlope

// Time management.
const (
	movesAhead     = 22   // the most moves that the remaining time is divided among
	incrementShare = 0.75 // of the increment, spent on each move
	overheadMoves  = 6    // the moves for which the overhead is held in reserve
	maxMovesToGo   = 60   // the same, before a time control
	softShare      = 0.7  // soft limit, after which no iteration starts, as a fraction of a move's allowance
	hardAllowances = 4    // hard limit, in allowances
	hardShare      = 0.6  // hard limit, as a fraction of the remaining time

	// The soft limit is scaled by effortBase - effortSlope × the best move's
	// share of the nodes, and by 1 + fallWeight × the centipawns just lost.
	effortBase  = 2.0
	effortSlope = 1.35
	fallWeight  = 0.008
	fallLimit   = 50 // centipawns
)

// stabilityScale scales the soft limit by the iterations that the best move has lasted.
var stabilityScale = [...]float64{1.9, 1.3, 1.05, 0.92, 0.85, 0.8}
