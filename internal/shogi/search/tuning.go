package search

import "brethren/internal/game"

// Evaluation, in hundredths of a pawn.
const (
	stepperAdvance = 7   // per rank advanced, for a short-range piece
	sliderAdvance  = 2   // per rank, for a piece that slides or hooks forward
	royalAdvance   = -20 // per rank
	centreFile     = 2   // per file nearer the middle, for pieces that can change file
	shieldBonus    = 18  // per friendly piece or edge guard next to the only royal piece
	attackedShield = 25  // per such piece under attack
	openSquare     = 4   // per empty square in the royal piece's view
	tempo          = 10

	// Beyond fullLead, only 1/leadDivisor of a lead counts, so that even a whole army's value stays below
	// game.MaxEval.
	fullLead    = 12000
	leadDivisor = 8
)

// nearRoyal rewards a piece by its distance from the enemy's only royal piece.
var nearRoyal = [32]int32{1: 70, 2: 64, 3: 46, 4: 30, 5: 18, 6: 10, 7: 4}

// Pruning. Each kind but the null move applies up to its depth. Margins are in hundredths of a pawn.
const (
	reverseFutilityDepth  game.Depth = 5 // reverse futility pruning: a node far above beta returns its evaluation
	reverseFutilityMargin game.Score = 160
	reverseFutilityThreat int32      = 1000 // unless a piece of at least this value is in danger

	nullDepth     game.Depth = 2
	nullReduction game.Depth = 3
	nullDivisor   game.Depth = 4 // the null move reduction grows by depth/nullDivisor
	nullMinPieces int16      = 4 // with fewer pieces, zugzwang is likely

	futilityDepth  game.Depth = 3 // futility pruning: a node far below alpha skips quiet moves
	futilityMargin game.Score = 150

	lateDepth  game.Depth = 4 // late move pruning: only lateBase + lateSquare·depth² moves are tried
	lateBase   int        = 8
	lateSquare int        = 6

	losingDepth  game.Depth = 4 // SEE pruning: captures that lose more than losingMargin per ply are skipped
	losingMargin int        = 250
)

// Late move reductions.
const (
	reduceDepth game.Depth = 3
	reduceAfter int        = 2 // moves
	// A late move loses log2(depth)·log2(moves)/reduceDivisor plies.
	reduceDivisor int = 5
)

// The quiescence search tries at most quiesceWidth captures a node. After recapturePly plies it tries
// only recaptures, and after maxQuiescePly it stops.
const (
	quiesceWidth             = 4
	recapturePly             = 4
	maxQuiescePly            = 10
	deltaMargin   game.Score = 120
	// The most that delta pruning assumes a promotion can add.
	promotionMargin = 200
)

// Move ordering.
const (
	bigVictim    = 400 // captures of such pieces are tried before the rest are generated
	historyLimit = 8192
	historyStep  = 48      // times depth squared
	gainWeight   = 16      // history points for a point of evaluation gained
	escapeBonus  = 2048    // history points for moving a piece that is about to be lost
	soleRoyal    = 1 << 18 // the cost of losing the game, among piece values
)
