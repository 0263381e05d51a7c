package share

import (
	"brethren/hashtable"
	"brethren/internal/game"
)

// refutationNodes is the fewest nodes that a move must take to be worth a Refuted mark.
const refutationNodes = 32

// watch is a node or a move on the thread's current path, which another thread may settle first.
type watch struct {
	MoveAttempt             // for a move, Key is its MoveKey; for a node, Move is NoMove
	claimed, announced bool // by this thread; to other workers
}

// Watch records that the thread starts to search a null-window node, at which a table cutoff is allowed
// but was not found. If another thread then settles the node, Stopped is true until the search has unwound
// to the matching Unwatch. Call it only where Port.Shares(depth).
func (t *Thread) Watch(key uint64, depth game.Depth, beta game.Score) {
	t.watches = append(t.watches, watch{MoveAttempt: MoveAttempt{Key: key, Depth: depth, Alpha: beta - 1}})
}

// Unwatch ends the latest Watch. If it reports true, another thread has settled this node: the unwinding
// ends here, and the node returns the score without storing it.
func (t *Thread) Unwatch() (game.Score, bool) {
	last := len(t.watches) - 1
	t.watches = t.watches[:last]
	if t.halt.Load()&overtaken == 0 || t.settled != last {
		return 0, false
	}
	t.halt.And(^uint32(overtaken))
	return t.settledScore, true
}

// MoveAttempt is a move about to be searched, at a node that other threads may be searching too.
type MoveAttempt struct {
	Key   uint64 // the node's
	Move  game.Move
	Depth game.Depth // the node's
	Alpha game.Score
	// MayWait allows the move to be deferred. Own makes this thread search it even if another has refuted
	// it.
	MayWait, Own bool
}

// SearchMove is ABDADA for one move. It returns the score from another thread's Refuted mark, or else
// claims the move and calls search. If search reports a private score, which depends on more of the game's
// history than the attempt's key includes, it gets no Refuted mark. SearchMove reports false if another
// thread has claimed the move, and the caller should defer it.
func (t *Thread) SearchMove(attempt MoveAttempt, search func() (score game.Score, private bool)) (game.Score, bool) {
	w := watch{MoveAttempt: attempt}
	w.Key = MoveKey(attempt.Key, attempt.Move)
	mark := t.Port.ReadMark(w.Key)
	switch {
	case w.refutedBy(mark):
		return mark.Score, true
	case !w.claimedBy(mark):
		t.claim(&w)
	case attempt.MayWait:
		return 0, false
	}
	t.watches = append(t.watches, w)
	before := t.Nodes
	score, private := search()
	w = t.watches[len(t.watches)-1]
	if score <= attempt.Alpha && !private && !score.IsDecisive() && !t.Stopped() && t.Nodes-before >= refutationNodes {
		announce := attempt.Depth >= t.Port.Announce && t.Nodes-before >= t.Port.Refute
		t.Port.WriteMark(w.mark(Refuted, score), w.announced || announce)
	} else if w.claimed {
		t.Port.WriteMark(w.mark(Free, 0), w.announced)
	}
	if settled, overtaken := t.Unwatch(); overtaken {
		return settled, true
	}
	return score, true
}

func (w *watch) mark(state MarkState, score game.Score) Mark {
	return Mark{Key: w.Key, State: state, Depth: w.Depth, Score: score}
}

func (w *watch) claimedBy(mark Mark) bool {
	return mark.State == Claimed && mark.Depth == w.Depth
}

func (w *watch) refutedBy(mark Mark) bool {
	return mark.State == Refuted && mark.Depth >= w.Depth && mark.Score <= w.Alpha && !w.Own
}

func (t *Thread) claim(w *watch) {
	w.claimed, w.announced = true, false
	t.Port.WriteMark(w.mark(Claimed, 0), false)
}

// Announce puts the thread's open claims in the port's outbox, for other workers. A claim that begins and
// ends between two calls is never announced.
func (t *Thread) Announce() {
	for i := range t.watches {
		if w := &t.watches[i]; w.claimed && !w.announced && w.Depth >= t.Port.Announce {
			w.announced = true
			t.Port.WriteMark(w.mark(Claimed, 0), true)
		}
	}
}

// checkWatches unwinds the search to the watch nearest the root that another thread has settled.
func (t *Thread) checkWatches() {
	for i := range t.watches {
		check := t.moveOvertaken
		if t.watches[i].Move == game.NoMove {
			check = t.nodeOvertaken
		}
		if score, over := check(&t.watches[i]); over {
			t.settled, t.settledScore = i, score
			t.halt.Or(overtaken)
			return
		}
	}
}

// nodeOvertaken reports that the table now settles a watched node. It ignores decisive scores: only the
// game can tell whether the fifty-move clock runs out first on this path.
func (t *Thread) nodeOvertaken(w *watch) (game.Score, bool) {
	var entry hashtable.Entry
	found := t.Port.Probe(w.Key, 0, &entry) && entry.Depth >= w.Depth
	return entry.Score, found && !entry.Score.IsDecisive() && entry.Bound.Cuts(entry.Score, w.Alpha, w.Alpha+1)
}

// moveOvertaken reports that a watched move is now refuted. It also claims the move, if the other thread's
// claim has expired or been withdrawn.
func (t *Thread) moveOvertaken(w *watch) (game.Score, bool) {
	mark := t.Port.ReadMark(w.Key)
	if mark.State == Free {
		t.claim(w)
	}
	return mark.Score, w.refutedBy(mark)
}
