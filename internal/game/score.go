package game

// Move is a move in the game's own encoding. Only the game reads its bits.
type Move uint32

// NoMove is the absence of a move, in every game.
const NoMove Move = 0

// Depth is a search's remaining depth, in plies.
type Depth int32

const (
	// MaxPly bounds the distance of any node from the root.
	MaxPly = 240
	// MaxDepth is the deepest iteration.
	MaxDepth Depth = 200
)

// Score is a value in centipawns, for the side to move. From zero outwards its
// bands are evaluations, recognised wins, tablebase wins and mates. The last
// two count plies from the root, so that a nearer win scores more.
type Score int32

const (
	// Draw is the value of a draw, before contempt.
	Draw Score = 0
	// MaxEval is the largest evaluation.
	MaxEval = KnownWin - 1
	// KnownWin starts the band of recognised wins, which ends below MinTableWin.
	KnownWin Score = 20000
	// MinTableWin is the least tablebase win.
	MinTableWin = TableWin - 1000
	// TableWin is a tablebase win at the root.
	TableWin Score = 30000
	// MinMate is the least mate score.
	MinMate = Mate - 1000
	// Mate is the value of having mated at the root.
	Mate Score = 32000
	// Infinite lies beyond every value.
	Infinite Score = 32001
	// NoScore marks a missing score or evaluation.
	NoScore Score = 32002
)

// MateIn is the score of mating at the given ply.
func MateIn(ply int) Score { return Mate - Score(ply) }

// MatedIn is the score of being mated at the given ply.
func MatedIn(ply int) Score { return Score(ply) - Mate }

// IsMate reports whether either side is mated.
func (s Score) IsMate() bool { return s >= MinMate || s <= -MinMate }

// IsWin reports a recognised win or better.
func (s Score) IsWin() bool { return s >= KnownWin }

// IsLoss reports a recognised loss or worse.
func (s Score) IsLoss() bool { return s <= -KnownWin }

// IsDecisive reports a win or a loss.
func (s Score) IsDecisive() bool { return s >= KnownWin || s <= -KnownWin }

// MateMoves is a mate score's distance in moves, negative when being mated.
func (s Score) MateMoves() int {
	if s > 0 {
		return int(Mate-s+1) / 2
	}
	return -int(Mate+s) / 2
}

// ToTable converts a mate or tablebase score from distance to the root into
// distance to the node at ply, which is how the transposition table stores it.
func (s Score) ToTable(ply int) Score {
	switch {
	case s >= MinTableWin && s <= Mate:
		return s + Score(ply)
	case s <= -MinTableWin:
		return s - Score(ply)
	}
	return s
}

// FromTable undoes ToTable for a node at ply.
func (s Score) FromTable(ply int) Score { return s.ToTable(-ply) }

// Bound says how a score relates to the true value.
type Bound uint8

// The bounds are bits: Exact is both.
const (
	NoBound Bound = iota
	Upper
	Lower
	Exact
)

// BoundOf classifies the fail-soft result of a search with the given window.
func BoundOf(score, alpha, beta Score) Bound {
	switch {
	case score >= beta:
		return Lower
	case score <= alpha:
		return Upper
	}
	return Exact
}

// Cuts reports whether a score with this bound allows a cutoff in the window.
func (b Bound) Cuts(score, alpha, beta Score) bool {
	return b == Exact || b == Lower && score >= beta || b == Upper && score <= alpha
}
