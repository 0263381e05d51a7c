package search

import "brethren/internal/game"

// Evaluation, in hundredths of a pawn.
const (
	stepperAdvance = 7   // a rank, for a piece that needs many moves to arrive
	sliderAdvance  = 2   // a rank, for one that slides or hooks forward
	royalAdvance   = -20 // a rank
	centreFile     = 2   // a file nearer the middle, for pieces that can change file
	guardBonus     = 18  // a friend or the edge next to the only royal piece
	besiegedGuard  = 25  // such a friend under attack
	openSquare     = 4   // an empty square in the royal piece's view
	tempo          = 10

	// Beyond this lead the evaluation grows by one part in leadDivisor, so that
	// a whole army still fits below game.MaxEval.
	fullLead    = 12000
	leadDivisor = 8
)

// nearRoyal rewards a piece by its distance from the enemy's only royal piece.
var nearRoyal = [32]int32{1: 70, 2: 64, 3: 46, 4: 30, 5: 18, 6: 10, 7: 4}

// Pruning. Margins are in hundredths of a pawn.
const (
	standDepth  game.Depth = 5 // up to here, a node far above beta returns its evaluation
	standMargin game.Score = 160
	standThreat int32      = 1000 // unless a piece of at least this value is in danger

	nullDepth     game.Depth = 2
	nullReduction game.Depth = 3
	nullDivisor   game.Depth = 4 // a further ply for so many plies of depth
	nullMen       int16      = 4 // with fewer men, zugzwang is likely

	futileDepth  game.Depth = 3 // up to here, a node far below alpha skips quiet moves
	futileMargin game.Score = 150

	lateDepth  game.Depth = 4 // up to here, only lateBase + lateSquare·depth² moves are tried
	lateBase   int        = 8
	lateSquare int        = 6

	losingDepth  game.Depth = 4 // up to here, captures that lose more than losingMargin a ply are skipped
	losingMargin int        = 250
)

// Reductions.
const (
	reduceDepth game.Depth = 3
	reduceAfter int        = 2 // moves
	// A late move loses log2(depth)·log2(moves)/reduceDivisor plies.
	reduceDivisor int = 5
)

// Quiescence. It looks at no more than quietWidth captures a node, after
// freePlies only at recaptures, and after quietPlies at nothing.
const (
	quietWidth             = 4
	freePlies              = 4
	quietPlies             = 10
	deltaMargin game.Score = 120
	// What a promotion is assumed to add, at most, when victims are passed over.
	promotionMargin = 200
)

// Move ordering.
const (
	greatVictim  = 400 // captures of such pieces are tried before the rest are generated
	historyLimit = 8192
	historyStep  = 48      // times depth squared
	gainWeight   = 16      // history points for a point of evaluation gained
	escapeBonus  = 2048    // history points for moving a piece that is about to be lost
	soleRoyal    = 1 << 18 // the cost of losing the game, among piece values
)
