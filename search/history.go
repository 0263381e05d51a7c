package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// pieceTo is a move as its piece and the square that it reaches.
type pieceTo uint16

const (
	pieceToBits         = 10
	pieceTos            = 1 << pieceToBits
	noPieceTo   pieceTo = 0 // a null move, or one before the root
)

func pieceToOf(pos *chess.Position, m chess.Move) pieceTo {
	return pieceTo(pos.At(m.From()))<<6 | pieceTo(m.To())
}

// tally is a running record of success, within ±tallyLimit.
type tally int16

const tallyLimit = 1 << 14

// add moves a tally by a bonus, and by less as it nears its limit (history gravity).
func (t *tally) add(bonus int) { *t += tally(bonus - int(*t)*max(bonus, -bonus)/tallyLimit) }

// history is what a thread has learnt about moves and evaluations.
type history struct {
	quiet        [2][2][64][64][2]tally    // by side and squares, and whether each is attacked
	noisy        [pieceTos][8]tally        // by victim
	continuation [pieceTos][pieceTos]tally // by an earlier move, then a quiet one
	counters     [pieceTos]chess.Move      // the quiet move that last refuted a move
	corrections  corrections
}

func (h *history) after(earlier pieceTo) *[pieceTos]tally { return &h.continuation[earlier%pieceTos] }

// row is the continuations of an earlier move by one piece, by its new square.
func (h *history) row(earlier pieceTo, piece chess.Piece) *[64]tally {
	return (*[64]tally)(h.after(earlier)[int(piece&15)*64:])
}

func (h *history) quietEntry(f *frame, m chess.Move) *tally {
	return &h.quiet[f.pos.Side()][bit(f.threats.All, m.From())][m.From()][m.To()][bit(f.threats.All, m.To())]
}

func (h *history) noisyEntry(pos *chess.Position, m chess.Move) *tally {
	return &h.noisy[pieceToOf(pos, m)%pieceTos][pos.At(m.To()).Kind()]
}

// quietScore is a quiet move's record, as pruning and reductions weigh it.
func (h *history) quietScore(f *frame, m chess.Move) int {
	place := pieceToOf(&f.pos, m) % pieceTos
	return int(*h.quietEntry(f, m)) + int(h.after(f.recent[0])[place]) + int(h.after(f.recent[1])[place])
}

func (h *history) addContinuation(earlier, place pieceTo, bonus int) {
	if earlier != noPieceTo {
		h.after(earlier)[place%pieceTos].add(bonus)
	}
}

// addQuiet credits a quiet move, by what a search of some depth has shown.
func (s *searcher) addQuiet(f *frame, m chess.Move, bonus int, depth game.Depth) {
	h, place := &s.history, pieceToOf(&f.pos, m)
	h.quietEntry(f, m).add(bonus)
	h.addContinuation(f.recent[0], place, bonus)
	h.addContinuation(f.recent[1], place, bonus)
	h.addContinuation(f.recent[3], place, bonus)
	if s.port.SendsHistory(depth) {
		s.teachQuiet(f, m, bonus, depth)
	}
}

func (s *searcher) addNoisy(f *frame, m chess.Move, bonus int, depth game.Depth) {
	s.history.noisyEntry(&f.pos, m).add(bonus)
	if s.port.SendsHistory(depth) {
		s.teachNoisy(&f.pos, m, bonus, depth)
	}
}

func reward(depth game.Depth) int  { return min(rewardSlope*int(depth)-rewardOffset, maxReward) }
func penalty(depth game.Depth) int { return -min(penaltySlope*int(depth)-penaltyOffset, maxPenalty) }

// learnFromMoves credits the best move and marks down those tried in vain. If
// none beat alpha, the credit goes to the opponent's move that led here.
func (s *searcher) learnFromMoves(n *node) {
	f, h, best := n.frame, &s.history, n.bestMove
	if best == chess.NoMove {
		if prev := f.prev; prev.number > 0 && !prev.move.IsNoisy() && n.kind != allNode {
			s.addQuiet(prev, prev.move, reward(n.depth)/2, n.depth)
		}
		return
	}
	depth := n.depth
	if f.eval <= n.alpha { // the move did more than the evaluation promised
		depth++
	}
	for _, m := range f.failedNoisy[:n.noisy] {
		s.addNoisy(f, m, penalty(depth), n.depth)
	}
	if best.IsNoisy() {
		s.addNoisy(f, best, reward(depth), n.depth)
		return
	}
	f.killer, h.counters[f.recent[0]%pieceTos] = best, best
	if n.quiets > 0 || n.depth > easyCutoffDepth {
		s.addQuiet(f, best, reward(depth), n.depth)
	}
	for _, m := range f.failedQuiets[:n.quiets] {
		s.addQuiet(f, m, penalty(depth), n.depth)
	}
}

// learnFromSwing credits a frame's quiet move with what it gained in evaluation.
func (s *searcher) learnFromSwing(f *frame, loss game.Score) {
	if f.move != chess.NoMove && !f.move.IsNoisy() && f.number > 0 {
		s.history.quietEntry(f, f.move).add(min(max(swingWeight*int(swingTempo-loss), -maxSwingBonus), maxSwingBonus))
	}
}
