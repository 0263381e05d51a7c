package share

import (
	"slices"
	"testing"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

func newHub(t *testing.T) *Hub {
	table := testenv.Must(hashtable.New(1 << 16))
	t.Cleanup(table.Close)
	return NewHub(table)
}

func TestPortCollectsDeepWork(t *testing.T) {
	port := newHub(t).NewPort()
	port.Export, port.Thresholds.Probe = 5, 5
	port.Store(&hashtable.Entry{Key: 1, Depth: 4})
	port.Store(&hashtable.Entry{Key: 2, Depth: 5})
	var entry hashtable.Entry
	port.Probe(2, 5, &entry)
	port.Probe(1, 6, &entry)
	port.Probe(4, 4, &entry)
	port.Drain(func(box *Outbox) {
		if len(box.Entries) != 1 || box.Entries[0].Key != 2 || len(box.Probes) != 1 || box.Probes[0] != (Probe{1, 6}) {
			t.Errorf("outbox %+v", box)
		}
	})
}

func TestClaimsExpireAndRefutationsStay(t *testing.T) {
	hub := newHub(t)
	port := hub.NewPort()
	var marks []Mark
	for i := range game.Move(8) {
		marks = append(marks, Mark{Key: MoveKey(7, 12|i<<6), State: Claimed + MarkState(i%2), Depth: 6, Score: -game.Score(i)})
		hub.ReceiveMark(marks[i])
	}
	hub.ReceiveMark(Mark{Key: marks[1].Key, State: Free})
	for _, mark := range marks {
		if got := port.ReadMark(mark.Key); got != mark {
			t.Errorf("%+v came back as %+v", mark, got)
		}
	}
	for range claimTicks {
		hub.Tick()
	}
	if claim, refutation := port.ReadMark(marks[0].Key), port.ReadMark(marks[1].Key); claim.State != Free || refutation != marks[1] {
		t.Errorf("later: %+v and %+v", claim, refutation)
	}
}

func TestHistoryUpdatesReachEveryOtherThreadOnce(t *testing.T) {
	hub := newHub(t)
	sender, receiver := hub.NewPort(), hub.NewPort()
	applied := func(port *Port) (updates []HistoryUpdate) {
		port.ApplyHistory(func(update HistoryUpdate) { updates = append(updates, update) })
		return updates
	}
	sender.RemoteHistory = 5
	sender.SendHistory(1, 4)
	sender.SendHistory(2, 5)
	hub.ReceiveHistory(3)
	if own, others := applied(sender), applied(receiver); !slices.Equal(own, []HistoryUpdate{3}) || !slices.Equal(others, []HistoryUpdate{1, 2, 3}) || applied(receiver) != nil {
		t.Errorf("the sender got %v, and the receiver %v", own, others)
	}
	sender.Drain(func(box *Outbox) {
		if !slices.Equal(box.History, []HistoryUpdate{2}) {
			t.Errorf("other workers get %v", box.History)
		}
	})
	for update := range HistoryUpdate(10_000) {
		hub.ReceiveHistory(update)
	}
	if late := applied(receiver); len(late) != len(hub.history.ring) || late[len(late)-1] != 9_999 {
		t.Errorf("a receiver that lags got %d updates", len(late))
	}
}

func TestAnOutboxIsNearlyFullAPollBeforeItDropsEntries(t *testing.T) {
	port, stored := newHub(t).NewPort(), 0
	port.Export = 1
	store := func() {
		stored++
		port.Store(&hashtable.Entry{Key: uint64(stored), Depth: 1, Bound: game.Lower})
	}
	for !port.NearlyFull() {
		store()
	}
	for range pollNodes {
		store()
	}
	port.Drain(func(outbox *Outbox) {
		if len(outbox.Entries) != stored {
			t.Errorf("the outbox has %d of %d entries", len(outbox.Entries), stored)
		}
	})
}
