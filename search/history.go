package search

import (
	"brethren/internal/chess"
	"brethren/internal/game"
)

// pieceTo identifies a move by its piece and its target square.
type pieceTo uint16

const (
	pieceToBits         = 10
	pieceTos            = 1 << pieceToBits
	noPieceTo   pieceTo = 0 // a null move, or one before the root
)

func pieceToOf(pos *chess.Position, m chess.Move) pieceTo {
	return pieceTo(pos.At(m.From()))<<6 | pieceTo(m.To())
}

// historyScore is one entry of a history table, within ±maxHistoryScore.
type historyScore int16

const maxHistoryScore = 1 << 14

// add applies a bonus, which has less effect as the score nears its limit (history gravity).
func (t *historyScore) add(bonus int) {
	*t += historyScore(bonus - int(*t)*max(bonus, -bonus)/maxHistoryScore)
}

// history holds a thread's history heuristics: butterfly, capture and continuation history, counter moves,
// and the correction histories.
type history struct {
	quiet        [2][2][64][64][2]historyScore    // by side, from and to square, and whether each is attacked
	noisy        [pieceTos][8]historyScore        // by victim
	continuation [pieceTos][pieceTos]historyScore // by an earlier move, then a quiet one
	counters     [pieceTos]chess.Move             // the quiet move that last refuted a move
	corrections  corrections
}

func (h *history) after(earlier pieceTo) *[pieceTos]historyScore {
	return &h.continuation[earlier%pieceTos]
}

// row is one piece's continuation history after an earlier move, by target square.
func (h *history) row(earlier pieceTo, piece chess.Piece) *[64]historyScore {
	return (*[64]historyScore)(h.after(earlier)[int(piece&15)*64:])
}

func (h *history) quietEntry(f *frame, m chess.Move) *historyScore {
	return &h.quiet[f.pos.Side()][bit(f.threats.All, m.From())][m.From()][m.To()][bit(f.threats.All, m.To())]
}

func (h *history) noisyEntry(pos *chess.Position, m chess.Move) *historyScore {
	return &h.noisy[pieceToOf(pos, m)%pieceTos][pos.At(m.To()).Kind()]
}

// quietScore is the history score that pruning and reductions use for a quiet move.
func (h *history) quietScore(f *frame, m chess.Move) int {
	place := pieceToOf(&f.pos, m) % pieceTos
	return int(*h.quietEntry(f, m)) + int(h.after(f.recent[0])[place]) + int(h.after(f.recent[1])[place])
}

func (h *history) addContinuation(earlier, place pieceTo, bonus int) {
	if earlier != noPieceTo {
		h.after(earlier)[place%pieceTos].add(bonus)
	}
}

// addContinuations adds a bonus to all the continuation histories of a frame's move.
func (h *history) addContinuations(f *frame, place pieceTo, bonus int) {
	h.addContinuation(f.recent[0], place, bonus)
	h.addContinuation(f.recent[1], place, bonus)
	h.addContinuation(f.recent[3], place, bonus)
}

// addQuiet adds a bonus to a quiet move's histories. The depth decides whether other threads get the
// update too.
func (s *searcher) addQuiet(f *frame, m chess.Move, bonus int, depth game.Depth) {
	s.history.quietEntry(f, m).add(bonus)
	s.history.addContinuations(f, pieceToOf(&f.pos, m), bonus)
	if s.port.SendsHistory(depth) {
		s.sendQuietUpdate(f, m, bonus, depth)
	}
}

func (s *searcher) addNoisy(f *frame, m chess.Move, bonus int, depth game.Depth) {
	s.history.noisyEntry(&f.pos, m).add(bonus)
	if s.port.SendsHistory(depth) {
		s.sendNoisyUpdate(&f.pos, m, bonus, depth)
	}
}

func reward(depth game.Depth) int  { return min(rewardSlope*int(depth)-rewardOffset, maxReward) }
func penalty(depth game.Depth) int { return -min(penaltySlope*int(depth)-penaltyOffset, maxPenalty) }

// updateHistories gives the best move a bonus, and the moves tried before it a penalty. If no move beat
// alpha, the opponent's last move gets the bonus.
func (s *searcher) updateHistories(n *node) {
	f, h, best := n.frame, &s.history, n.bestMove
	if best == chess.NoMove {
		if prev := f.prev; prev.number > 0 && !prev.move.IsNoisy() && n.kind != allNode {
			s.addQuiet(prev, prev.move, reward(n.depth)/2, n.depth)
		}
		return
	}
	depth := n.depth
	if f.eval <= n.alpha { // the move did better than the evaluation predicted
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

// updateAfterResearch rewards the quiet move being searched if it beat alpha again at full depth, after it did so
// at a reduced one, and penalises it otherwise.
func (s *searcher) updateAfterResearch(f *frame, depth game.Depth, confirmed bool) {
	if f.move.IsNoisy() || s.thread.Stopped() {
		return
	}
	bonus := penalty(depth) / 2
	if confirmed {
		bonus = reward(depth)
	}
	s.history.addContinuations(f, f.next.recent[0], bonus)
}

// updateFromTableCutoff treats a cutoff by the table like a searched one: its quiet move gets a bonus, and the
// opponent's last move a penalty if it was an early quiet one.
func (s *searcher) updateFromTableCutoff(n *node) {
	if n.tableMove == chess.NoMove || n.entry.Score < n.beta {
		return
	}
	if !n.tableMove.IsNoisy() {
		s.history.addContinuations(n.frame, pieceToOf(&n.pos, n.tableMove), reward(n.depth)/2)
	}
	if prev := n.prev; prev.number > 0 && prev.number <= earlyMoves && prev.move != chess.NoMove && !prev.move.IsNoisy() {
		s.history.addContinuations(prev, n.recent[0], penalty(n.depth+1)/2)
	}
}

// updateFromEvalSwing gives a frame's quiet move a bonus or penalty for the change in static evaluation
// that it made.
func (s *searcher) updateFromEvalSwing(f *frame, loss game.Score) {
	if f.move != chess.NoMove && !f.move.IsNoisy() && f.number > 0 {
		s.history.quietEntry(f, f.move).add(min(max(swingWeight*int(swingTempo-loss), -maxSwingBonus), maxSwingBonus))
	}
}
