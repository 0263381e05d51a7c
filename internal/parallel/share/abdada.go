package share

import (
	"brethren/hashtable"
	"brethren/internal/game"
)

// refutationNodes is the least work that is worth telling others not to repeat.
const refutationNodes = 32

// watch is a node or a move on the thread's path, which others may settle first.
type watch struct {
	MoveAttempt        // for a move, Key is its MoveKey; for a node, Move is NoMove
	claimed, told bool // by this thread; to other workers
}

// Watch says that the thread starts on the moves of a null-window node, where
// the table gave no cutoff though one was allowed. If another thread then
// settles the node, the search unwinds to the matching Unwatch. Call it only
// where Port.Shares(depth).
func (h *Thread) Watch(key uint64, depth game.Depth, beta game.Score) {
	h.watches = append(h.watches, watch{MoveAttempt: MoveAttempt{Key: key, Depth: depth, Alpha: beta - 1}})
}

// Unwatch ends the latest Watch. If it reports true, the unwinding ends here
// and the node returns the score, without storing it.
func (h *Thread) Unwatch() (game.Score, bool) {
	last := len(h.watches) - 1
	h.watches = h.watches[:last]
	if h.halt.Load()&overtaken == 0 || h.settled != last {
		return 0, false
	}
	h.halt.And(^uint32(overtaken))
	return h.verdict, true
}

// MoveAttempt is the next move at a node where other threads may be at work.
type MoveAttempt struct {
	Key   uint64 // the node's
	Move  game.Move
	Depth game.Depth // the node's
	Alpha game.Score
	// MayWait allows the move to be put off, and Own forbids taking another
	// thread's word for it.
	MayWait, Own bool
}

// SearchMove gets a move's score: from a thread that has refuted it, else by calling
// search, which also says whether its score rests on the game's history. It
// reports false if the move is to be put off, as another thread is on it.
func (h *Thread) SearchMove(turn MoveAttempt, search func() (score game.Score, private bool)) (game.Score, bool) {
	w := watch{MoveAttempt: turn}
	w.Key = MoveKey(turn.Key, turn.Move)
	mark := h.Port.ReadMark(w.Key)
	switch {
	case w.refutedBy(mark):
		return mark.Score, true
	case !w.takenBy(mark):
		h.claim(&w)
	case turn.MayWait:
		return 0, false
	}
	h.watches = append(h.watches, w)
	before := h.Nodes
	score, private := search()
	w = h.watches[len(h.watches)-1]
	if score <= turn.Alpha && !private && !score.IsDecisive() && !h.Stopped() && h.Nodes-before >= refutationNodes {
		worthTelling := turn.Depth >= h.Port.Announce && h.Nodes-before >= h.Port.Refute
		h.Port.WriteMark(w.mark(Refuted, score), w.told || worthTelling)
	} else if w.claimed {
		h.Port.WriteMark(w.mark(Free, 0), w.told)
	}
	if verdict, overtaken := h.Unwatch(); overtaken {
		return verdict, true
	}
	return score, true
}

func (w *watch) mark(state MarkState, score game.Score) Mark {
	return Mark{Key: w.Key, State: state, Depth: w.Depth, Score: score}
}

func (w *watch) takenBy(mark Mark) bool {
	return mark.State == Claimed && mark.Depth == w.Depth
}

func (w *watch) refutedBy(mark Mark) bool {
	return mark.State == Refuted && mark.Depth >= w.Depth && mark.Score <= w.Alpha && !w.Own
}

func (h *Thread) claim(w *watch) {
	w.claimed, w.told = true, false
	h.Port.WriteMark(w.mark(Claimed, 0), false)
}

// Announce puts the claims that are still open in the port's outbox. One that
// begins and ends between two calls is never announced.
func (h *Thread) Announce() {
	for i := range h.watches {
		if w := &h.watches[i]; w.claimed && !w.told && w.Depth >= h.Port.Announce {
			w.told = true
			h.Port.WriteMark(w.mark(Claimed, 0), true)
		}
	}
}

// lookOut unwinds the search to the highest watch that has been overtaken.
func (h *Thread) lookOut() {
	for i := range h.watches {
		check := h.moveOvertaken
		if h.watches[i].Move == game.NoMove {
			check = h.nodeOvertaken
		}
		if score, over := check(&h.watches[i]); over {
			h.settled, h.verdict = i, score
			h.halt.Or(overtaken)
			return
		}
	}
}

// nodeOvertaken passes over won scores: only the game can tell whether one holds
// on this path, where a clock may run out first.
func (h *Thread) nodeOvertaken(w *watch) (game.Score, bool) {
	var entry hashtable.Entry
	found := h.Port.Probe(w.Key, 0, &entry) && entry.Depth >= w.Depth
	return entry.Score, found && !entry.Score.IsDecisive() && entry.Bound.Cuts(entry.Score, w.Alpha, w.Alpha+1)
}

// moveOvertaken also claims a move whose claim has expired, or been withdrawn.
func (h *Thread) moveOvertaken(w *watch) (game.Score, bool) {
	mark := h.Port.ReadMark(w.Key)
	if mark.State == Free {
		h.claim(w)
	}
	return mark.Score, w.refutedBy(mark)
}
