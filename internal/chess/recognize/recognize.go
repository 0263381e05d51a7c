package recognize

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// Answer is what is known of a position, for the side to move. Its score is
// game.Draw, or lies in the band of recognised wins or losses.
type Answer struct {
	Score game.Score
	Bound game.Bound // NoBound if nothing is known
	// Plies is the most plies that a win needs to reach a capture, a pawn move or mate.
	Plies int
}

// verdict is what a recognizer knows, for the strong side.
type verdict uint8

const (
	unknown verdict = iota
	drawn
	notLost
	won
)

// Probe asks the recognizer for a position's material, if there is one. It reports no win that the
// fifty-move rule might turn into a draw.
func Probe(pos *chess.Position) Answer {
	r, e := selectRule(pos)
	if r.outcome == nil {
		return Answer{}
	}
	v := r.outcome(e)
	if v == drawn {
		return Answer{Bound: game.Exact}
	}
	if v == unknown {
		return Answer{}
	}
	answer := Answer{Bound: game.Lower}
	if v == won && r.inTime(pos) {
		progress, _ := r.guide(e)
		answer.Score, answer.Plies = game.KnownWin+progress, r.plies
	}
	if !e.strongToMove() {
		answer.Score, answer.Bound = -answer.Score, game.Upper
	}
	return answer
}

// Guide is the mop-up evaluation, for the side to move, of material that is usually drawn or usually won.
// It is zero for a draw. For a win it is the term that Probe adds to game.KnownWin, and grows as mate or
// promotion comes nearer.
func Guide(pos *chess.Position) (game.Score, bool) {
	r, e := selectRule(pos)
	if r.guide == nil {
		return 0, false
	}
	score, ok := r.guide(e)
	if !e.strongToMove() {
		score = -score
	}
	return score, ok
}

// InTime reports that the longest win with the position's material fits in the rest of the fifty moves.
func InTime(pos *chess.Position) bool {
	r, _ := selectRule(pos)
	return r.inTime(pos)
}

func (r *rule) inTime(pos *chess.Position) bool { return pos.HalfMoves()+r.plies <= chess.FiftyMoves }

// ending is a position as a recognizer sees it.
type ending struct {
	*chess.Position
	strong chess.Color
}

func (e ending) strongToMove() bool                          { return e.Side() == e.strong }
func (e ending) strongKing() chess.Square                    { return e.King(e.strong) }
func (e ending) weakKing() chess.Square                      { return e.King(e.strong.Other()) }
func (e ending) strongPieces(kind chess.Kind) chess.Bitboard { return e.Pieces(e.strong, kind) }
func (e ending) kingsApart() int                             { return chess.Distance(e.strongKing(), e.weakKing()) }

// fromEdges returns a square's distance from the nearest edge, and its distance in king moves from the
// nearest corner.
func fromEdges(square chess.Square) (edge, corner int) {
	files, ranks := min(square.File(), 7-square.File()), min(square.Rank(), 7-square.Rank())
	return min(files, ranks), max(files, ranks)
}

func fromCorner(square chess.Square) int {
	_, corner := fromEdges(square)
	return corner
}

// around is the squares next to any in a set.
func around(set chess.Bitboard) chess.Bitboard {
	beside := set&^chess.FileA>>1 | set&^chess.FileH<<1
	return beside | (beside|set)<<8 | (beside|set)>>8
}
