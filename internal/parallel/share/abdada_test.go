package share

import (
	"testing"

	"brethren/hashtable"
	"brethren/internal/game"
)

// pair is two threads, on different workers.
type pair struct {
	near, far *Thread
	farHub    *Hub
}

func newPair(t *testing.T) *pair {
	newThread := func() (*Thread, *Hub) {
		table, err := hashtable.New(1 << 16)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(table.Close)
		hub := NewHub(table)
		h := NewThreadAt(hub)
		h.Port.Claim, h.Port.Announce = 1, 1
		return h, hub
	}
	var p pair
	p.near, _ = newThread()
	p.far, p.farHub = newThread()
	return &p
}

func (p *pair) flush() {
	p.near.Announce()
	p.near.Port.Drain(func(box *Outbox) {
		for _, mark := range box.Marks {
			p.farHub.ReceiveMark(mark)
		}
	})
	p.farHub.Notify()
}

// work searches until it is stopped, or for some nodes.
func work(h *Thread, score game.Score, private bool) func() (game.Score, bool) {
	return func() (game.Score, bool) {
		for i := 0; i < 4*pollNodes && !h.Stopped(); i++ {
			h.Visit()
		}
		return score, private
	}
}

var attempt = MoveAttempt{Key: 7, Move: 1, Depth: 6, Alpha: 10, MayWait: true}

func TestAClaimedMoveWaitsUntilItIsWithdrawn(t *testing.T) {
	p := newPair(t)
	p.near.SearchMove(attempt, func() (game.Score, bool) {
		p.flush()
		if _, scored := p.far.SearchMove(attempt, work(p.far, 0, false)); scored {
			t.Error("a claimed move was searched at once")
		}
		return 11, false
	})
	p.flush()
	if score, scored := p.far.SearchMove(attempt, work(p.far, 12, false)); !scored || score != 12 {
		t.Errorf("after a fail-high elsewhere: %d, %v", score, scored)
	}
}

func TestARefutationHoldsOnlyWhereItIsSound(t *testing.T) {
	for name, c := range map[string]struct {
		score   game.Score
		private bool
		change  func(*MoveAttempt)
		taken   bool
	}{
		"the same attempt":  {5, false, func(*MoveAttempt) {}, true},
		"a shallower node":  {5, false, func(t *MoveAttempt) { t.Depth-- }, true},
		"a deeper node":     {5, false, func(t *MoveAttempt) { t.Depth++ }, false},
		"a lower alpha":     {5, false, func(t *MoveAttempt) { t.Alpha = 4 }, false},
		"another move":      {5, false, func(t *MoveAttempt) { t.Move++ }, false},
		"a move of its own": {5, false, func(t *MoveAttempt) { t.Own = true }, false},
		"a repetition":      {5, true, func(*MoveAttempt) {}, false},
		"a mate":            {game.MatedIn(4), false, func(*MoveAttempt) {}, false},
	} {
		p, later := newPair(t), attempt
		p.near.SearchMove(attempt, work(p.near, c.score, c.private))
		p.flush()
		c.change(&later)
		if score, _ := p.far.SearchMove(later, work(p.far, 99, false)); (score == c.score) != c.taken || (p.far.Nodes == 0) != c.taken {
			t.Errorf("%s: %d after %d nodes", name, score, p.far.Nodes)
		}
	}
}

func TestAThreadLeavesAMoveThatIsRefutedMeanwhile(t *testing.T) {
	p := newPair(t)
	p.far.Begin(func() {
		p.near.SearchMove(attempt, work(p.near, 5, false))
		p.flush()
	})
	if score, scored := p.far.SearchMove(attempt, work(p.far, 0, false)); score != 5 || !scored || p.far.Stopped() || p.far.Nodes > pollNodes {
		t.Errorf("%d, %v after %d nodes", score, scored, p.far.Nodes)
	}
}

func TestAnotherThreadSettlesANodeButNotByAMate(t *testing.T) {
	for score, settles := range map[game.Score]bool{20: true, 5: false, game.MateIn(21): false} {
		p := newPair(t)
		p.far.Watch(attempt.Key, attempt.Depth, 10)
		p.farHub.Table.Merge(&hashtable.Entry{Key: attempt.Key, Score: score, Depth: attempt.Depth, Bound: game.Lower})
		p.farHub.Notify()
		work(p.far, 0, false)()
		if verdict, over := p.far.Unwatch(); over != settles || over && verdict != score || p.far.Stopped() {
			t.Errorf("at least %d: got %d, %v", score, verdict, over)
		}
	}
}
