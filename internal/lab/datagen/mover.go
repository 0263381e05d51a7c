package datagen

import (
	"math/rand/v2"
	"slices"
	"sort"

	"brethren/internal/chess"
	"brethren/internal/chess/nnue"
	"brethren/internal/game"
)

// mover picks plausible moves much more cheaply than the labeller, with a one-ply search and a short
// quiescence search. Consecutive positions are strongly correlated, so labels are worth more when a
// few such moves separate them.
type mover struct {
	random *rand.Rand
	guide  *nnue.Evaluator // nil counts material alone

	list   chess.MoveList
	moves  []chess.Move
	scores []int
}

// shortlist returns up to count legal moves, best first, after adding a random 0 to noise centipawns
// to each score. The slice is valid until the next call.
func (m *mover) shortlist(position *chess.Position, count, noise int) []chess.Move {
	if m.guide != nil {
		m.guide.Reset()
	}
	var list chess.MoveList
	position.Generate(&list)
	m.moves, m.scores = m.moves[:0], m.scores[:0]
	alpha := -int(game.Infinite)
	for _, move := range list.Slice() {
		bonus := m.random.IntN(noise + 1)
		score := m.try(position, move, alpha-bonus, int(game.Infinite), 0) + bonus
		if score <= alpha {
			continue
		}
		place := sort.Search(len(m.scores), func(i int) bool { return m.scores[i] < score })
		m.moves, m.scores = slices.Insert(m.moves, place, move), slices.Insert(m.scores, place, score)
		if len(m.moves) >= count {
			m.moves, m.scores, alpha = m.moves[:count], m.scores[:count], m.scores[count-1]
		}
	}
	return m.moves
}

// bestOfSome returns the best of the captures that lose nothing and a few random quiet moves. It
// returns NoMove if there is no legal move.
func (m *mover) bestOfSome(position *chess.Position, quiets int) chess.Move {
	if m.guide != nil {
		m.guide.Reset()
	}
	position.Generate(&m.list)
	moves, best, alpha := m.list.Slice(), chess.NoMove, -int(game.Infinite)
	for i := 0; i < len(moves) && quiets > 0; i++ {
		if !moves[i].IsNoisy() { // noisy moves come first
			other := i + m.random.IntN(len(moves)-i)
			moves[i], moves[other] = moves[other], moves[i]
			quiets--
		}
		if !position.ExchangeAtLeast(moves[i], 0) && (best != chess.NoMove || i+1 < len(moves) && quiets > 0) {
			continue
		}
		if score := m.try(position, moves[i], alpha, int(game.Infinite), 0); score > alpha {
			best, alpha = moves[i], score
		}
	}
	return best
}

// play plays some plies, or fewer if the game ends.
func (m *mover) play(g *chess.Game, plies, noise int) {
	for ; plies > 0 && g.Ending() == chess.Ongoing; plies-- {
		g.Play(m.shortlist(&g.Position, 1, noise)[0])
	}
}

// try is a move's value once the captures that win material have been played.
func (m *mover) try(position *chess.Position, move chess.Move, alpha, beta, ply int) int {
	const maxPly = 4
	if m.guide != nil {
		m.guide.Push(position, move)
		defer m.guide.Pop()
	}
	next := position.Play(move)
	value := -m.evaluate(&next)
	if value <= alpha || ply == maxPly {
		return value
	}
	var list chess.MoveList
	next.AddNoisy(&list)
	for _, reply := range list.Slice() {
		if value > alpha && next.ExchangeAtLeast(reply, 1) {
			value = min(value, -m.try(&next, reply, -min(beta, value), -alpha, ply+1))
		}
	}
	return value
}

func (m *mover) evaluate(position *chess.Position) int {
	if m.guide != nil {
		return int(m.guide.Evaluate(position))
	}
	side, total := position.Side(), 0
	for kind := chess.Pawn; kind < chess.King; kind++ {
		total += kind.Value() * (position.Pieces(side, kind).Count() - position.Pieces(side.Other(), kind).Count())
	}
	return total
}
