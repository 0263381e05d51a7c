package search

import "brethren/internal/chess"

// Every tuned number of the search. Margins are centipawns and depths are plies,
// unless a comment says otherwise.

// The table and the evaluation.
const (
	tableClockLimit = 90  // half-moves on the clock from which the table settles nothing
	recognizedDepth = 6   // added to the depth of a recognizer's stored answer
	inheritPVDepth  = 3   // beyond which a node that fails low takes its parent's PV mark
	fadePlies       = 220 // half-moves on the clock that would fade an evaluation to nothing

	tallyPerCentipawn  = 320  // of the four corrections' sum
	correctionRate     = 4    // tally for each centipawn of error and ply of depth
	maxCorrectionBonus = 4000 // tally
)

// Recalling a deeper search.
const (
	outdonePlies   = 4  // by which a root move's entry is too deep to be of this search
	refutingMargin = 25 // by which a later result must differ, to refute a line
	refutingDepth  = 6  // that it must have, at least
)

// Pruning before the moves.
const (
	reverseFutilityDepth     = 7
	pawnsFutilityDepth       = 2  // the same, for a side with only pawns
	reverseFutilityMargin    = 58 // a ply
	reverseFutilityImproving = 45
	reverseFutilityLeast     = 12

	exposedDepth = 3 // from which a cornered king stops reverse futility

	razorBase   = 170
	razorMargin = 110 // a ply squared

	nullDepth        = 3
	nullMargin       = 100 // that the evaluation must have over beta,
	nullMarginSlope  = 12  // less this for each ply
	nullReduction    = 4
	nullDepthDivisor = 3   // plies of depth for one more of reduction
	nullSurplus      = 110 // over beta, for one more ply of reduction,
	nullSurplusPlies = 3   // up to this many
	verifyDepth      = 14  // from which every null move is verified
	verifyPieces     = 1   // a side with no more is verified at any depth

	probCutDepth       = 5
	probCutReduction   = 4
	probCutMargin      = 135
	probCutImproving   = 35
	tableProbCutMargin = 220

	internalReductionDepth = 4
	internalDeepeningDepth = 8

	hindsightReduction = 3 // from which a move that gained gets a ply back
	hindsightSwing     = 70
)

// Pruning of moves.
const (
	lateMoveBase = 3 // moves

	historyPruningDepth  = 5
	historyPruningMargin = 3200 // tally a ply

	futilityDepth      = 5
	futilityBase       = 85
	futilityMargin     = 60 // a ply
	noisyFutilityDepth = 5

	quietExchangeMargin      = 17  // a ply squared
	noisyExchangeMargin      = 90  // a ply
	checkExchangeMargin      = 150 // a ply, more for a check
	noisyHistoryPerCentipawn = 96  // tally
)

// Quiescence.
const (
	quiescenceMoves    = 2 // after which only recaptures and promotions are searched
	quiescenceExchange = -30
	deltaMargin        = 100
	deltaValueScale    = 140 // per cent: the evaluation's worth of a man, over the textbook's
)

// Extensions.
const (
	extensionReach      = 2 // times the root's depth: the ply at which extensions end
	singularDepth       = 6
	singularTableSlack  = 3  // that the table's entry may be shallower
	singularMargin      = 10 // sixteenths of a centipawn a ply
	doubleMargin        = 8
	tripleMargin        = 50
	doublePVMargin      = 100 // more, at a PV node
	maxDoubleExtensions = 8   // on one path
	negativeExtension   = 2
	lonelyMoveMargin    = 18

	deeperBase      = 24 // by which a reduced move must beat the best, to gain a ply,
	deeperMargin    = 2  // and this for each ply
	shallowerMargin = 5
)

// Late-move reductions, in fractions of a ply.
const (
	ply = 1024

	reductionBase  = 900
	reductionSlope = 450 // times the logarithms of depth and move number

	reduceCut            = 1700
	reduceNotImproving   = 800
	reduceNoisyTableMove = 900
	reduceFailedPV       = 700
	reduceManyCutoffs    = 850

	// These reduce less.
	reducePV       = 600
	reduceWasPV    = 900
	reduceNoisy    = 1200
	reduceKiller   = 700
	reduceCheck    = 900
	reducePerDoubt = 10 // a centipawn of correction

	historyPerPly      = 9000 // tally
	manyCutoffs        = 2
	unreducedRootMoves = 2
)

// Histories and ordering, in units of a tally.
const (
	rewardSlope   = 290 // a ply
	rewardOffset  = 140
	maxReward     = 2400
	penaltySlope  = 300 // a ply
	penaltyOffset = 110
	maxPenalty    = 1900

	easyCutoffDepth = 2 // plies, up to which a first quiet move's cutoff teaches nothing

	swingWeight   = 14 // a centipawn
	swingTempo    = 20 // centipawns that any move seems to lose, as the turn passes
	maxSwingBonus = 1100

	victimWeight      = 20 // a centipawn
	attackerWeight    = 64 // a kind
	goodExchangeSlack = 30 // centipawns that a capture may lose and still come early
	safeCheckWeight   = 9000
	counterWeight     = 3000
)

// dangerWeights is the worth of leaving a lesser man's attack, by the kind that moves.
var dangerWeights = [8]int{chess.Knight: 8000, chess.Bishop: 8000, chess.Rook: 11000, chess.Queen: 16000}
