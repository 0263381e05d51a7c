package search

import "brethren/internal/chess"

// Every tuned number of the search. Margins are in centipawns and depths in plies, unless a comment
// says otherwise. "History" as a unit is that of a historyScore.

// The table and the evaluation.
const (
	recognizedDepth = 6   // added to the depth of a recognizer's stored answer
	inheritPVDepth  = 3   // a deeper node that fails low inherits its parent's wasPV
	fadePlies       = 220 // fifty-move clock at which the evaluation would be scaled to zero

	desperadoDivisor = 16 // divides the evaluation of a losing side that has a desperado

	firstClockBucket = 32 // lower fifty-move clocks all share their table entries
	clockBucket      = 16 // higher ones share them within buckets of this size
	clockKeyReach    = 90 // clock plus depth from which a search, with its extensions, may reach the fifty moves

	correctionPerCentipawn = 364  // divides the sum of the four corrections
	correctionRate         = 4    // history per centipawn of error and ply of depth
	maxCorrectionBonus     = 4000 // history
)

// Recalling a deeper search.
const (
	deeperEntryPlies = 4  // a root move's entry that is deeper by more than this is from another search
	refutingMargin   = 25 // a later result refutes a line if it differs by more than this
	refutingDepth    = 6  // least depth of such a result
)

// Pruning before the moves.
const (
	reverseFutilityDepth      = 9
	pawnsFutilityDepth        = 2  // the same, for a side with only pawns
	reverseFutilityMargin     = 52 // per ply
	reverseFutilityImproving  = 17
	reverseFutilityWorsening  = 10 // if the opponent's last move lost ground
	reverseFutilityCorrection = 3  // divides the size of the correction, which widens the margin
	reverseFutilityLeast      = 8

	corneredKingDepth = 3   // least depth at which a cornered king turns reverse futility off
	lopsidedScore     = 200 // from this score on it does so at any depth,
	zugzwangMoves     = 5   // and a side with at most this many moves is not pruned

	razorBase   = 109
	razorMargin = 73 // per ply squared

	nullDepth        = 3
	nullMargin       = 91 // the evaluation must exceed beta by this,
	nullMarginSlope  = 12 // less this per ply
	nullReduction    = 4
	nullDepthDivisor = 3  // one more ply of reduction per this much depth
	nullSurplus      = 80 // one more ply of reduction per this much above beta,
	nullSurplusPlies = 3  // up to this many
	verifyDepth      = 14 // least depth at which every null move is verified
	verifyPieces     = 1  // with at most this many pieces, it is verified at any depth

	probCutDepth       = 5
	probCutReduction   = 4
	probCutMargin      = 80
	probCutImproving   = 20
	tableProbCutMargin = 140

	internalReductionDepth = 4
	internalDeepeningDepth = 8

	hindsightReduction = 3 // least reduction after which a good move gets a ply back
	hindsightSwing     = 50
)

// Pruning of moves.
const (
	lateMoveBase = 5 // moves

	historyPruningDepth  = 5
	historyPruningMargin = 5169 // history per ply

	futilityDepth      = 7
	futilityBase       = 34
	futilityMargin     = 43 // per ply
	noisyFutilityDepth = 5

	quietExchangeMargin      = 15  // per ply squared
	noisyExchangeMargin      = 95  // per ply
	checkExchangeMargin      = 150 // per ply, added for a check
	noisyHistoryPerCentipawn = 96  // history
)

// Quiescence.
const (
	quiescenceMoves    = 2 // after this many, only recaptures and promotions are searched
	quiescenceExchange = -39
	deltaMargin        = 71
	deltaValueScale    = 110 // the network's value of a piece, in per cent of its textbook value
)

// Extensions.
const (
	extensionReach        = 2 // extensions end at this many times the root's depth
	singularDepth         = 6
	singularTableSlack    = 3 // the table's entry may be this much shallower
	singularMargin        = 9 // sixteenths of a centipawn per ply
	doubleMargin          = 6
	tripleMargin          = 42
	doublePVMargin        = 80 // added at a PV node
	maxDoubleExtensions   = 8  // on one path
	negativeExtension     = 2
	shallowSingularMargin = 18

	deeperBase      = 15 // a reduced move is searched a ply deeper if it beats the best by this,
	deeperMargin    = 1  // plus this per ply
	shallowerMargin = 3
)

// Late move reductions (LMR), in fractions of a ply.
const (
	ply = 1024

	reductionBase  = 1006
	reductionSlope = 443 // times the logarithms of depth and move number

	reduceCut            = 1435
	reduceNotImproving   = 664
	reduceNoisyTableMove = 900
	reduceFailedPV       = 700
	reduceManyCutoffs    = 850

	// These reduce less.
	reducePV            = 600
	reduceWasPV         = 1135
	reduceNoisy         = 1185
	reduceKiller        = 700
	reduceCheck         = 680
	reducePerCorrection = 10 // per centipawn of correction

	historyPerPly      = 12522 // history
	manyCutoffs        = 2
	unreducedRootMoves = 2
)

// Histories and ordering, in units of history.
const (
	rewardSlope   = 403 // per ply
	rewardOffset  = 140
	maxReward     = 2400
	penaltySlope  = 357 // per ply
	penaltyOffset = 110
	maxPenalty    = 1900

	earlyMoves      = 2 // in a node's order, which get a penalty if the table refutes them
	easyCutoffDepth = 2 // up to this depth, a cutoff by the first quiet move earns no bonus

	swingWeight   = 24 // per centipawn
	swingTempo    = 20 // centipawns that every move seems to lose by giving up the turn
	maxSwingBonus = 1700

	victimWeight      = 20 // per centipawn
	attackerWeight    = 64 // per step from pawn to king
	goodExchangeSlack = 30 // centipawns that a capture may lose and still come early
	safeCheckWeight   = 9000
	counterWeight     = 3000
)

// dangerWeights is the bonus for escaping an attack by a cheaper piece, by the kind that moves.
var dangerWeights = [8]int{chess.Knight: 8000, chess.Bishop: 8000, chess.Rook: 11000, chess.Queen: 16000}
