package hashtable

import (
	"math/rand/v2"
	"sync"
	"testing"

	"brethren/internal/game"
)

func newTable(t *testing.T, size int64) *Table {
	table, err := New(size)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(table.Close)
	return table
}

// entryFor derives every field from the key and a number, so that a mix of two
// entries shows.
func entryFor(key, n uint64) Entry {
	x := scramble(key + n%4)
	return Entry{
		Key: key, Move: game.Move(x) | 1, Score: game.Score(x>>32%64001) - game.Mate, Eval: game.Score(x>>20%4001) - 2000,
		Depth: game.Depth(x>>50%200) + MinDepth, Bound: game.Bound(x >> 60 & 3), PV: x>>63 == 1,
	}
}

func TestTableReturnsWhatWasStored(t *testing.T) {
	table, random := newTable(t, 1<<16), rand.New(rand.NewPCG(1, 1))
	for range 10000 {
		want := entryFor(random.Uint64(), 0)
		table.Store(&want)
		var got Entry
		if !table.Probe(want.Key, &got) || got != want {
			t.Fatalf("stored %+v, got %+v", want, got)
		}
		if table.Probe(random.Uint64(), &got) {
			t.Fatalf("found %+v, which was never stored", got)
		}
	}
	if full := table.Full(); full < 950 {
		t.Errorf("%d thousandths full", full)
	}
	if table.Age(); table.Full() != 0 {
		t.Error("old entries count as full")
	}
}

func TestReplacement(t *testing.T) {
	table := newTable(t, 64) // one bucket
	store := func(key uint64, depth game.Depth, move game.Move) {
		table.Store(&Entry{Key: key, Depth: depth, Move: move, Bound: game.Lower})
	}
	expect := func(why string, key uint64, depth game.Depth, move game.Move) {
		t.Helper()
		var got Entry
		if table.Probe(key, &got); got.Depth != depth || got.Move != move {
			t.Errorf("%s: got %+v", why, got)
		}
	}
	store(1, 10, 7)
	store(1, 2, 8)
	expect("a far shallower bound is ignored", 1, 10, 7)
	store(1, 9, game.NoMove)
	expect("the move is kept", 1, 9, 7)
	table.Merge(&Entry{Key: 1, Depth: 8, Move: 9, Bound: game.Exact})
	expect("a shallower entry from elsewhere is ignored", 1, 9, 7)
	for key := range uint64(4) {
		store(key+2, game.Depth(key+3), 1)
	}
	expect("the shallowest goes first", 2, 0, 0)
	expect("the deepest stays", 1, 9, 7)
	table.Age()
	table.Age()
	for key := range uint64(4) {
		store(key+10, 1, 1)
	}
	expect("an old entry goes however deep", 1, 0, 0)
	table.Clear()
	expect("nothing outlasts Clear", 10, 0, 0)
}

func TestRacingWritersNeverMixEntries(t *testing.T) {
	table := newTable(t, 64)
	var threads sync.WaitGroup
	for thread := range uint64(4) {
		threads.Go(func() {
			random := rand.New(rand.NewPCG(thread, 2))
			for range 100000 {
				key := scramble(random.Uint64N(6))
				entry := entryFor(key, random.Uint64())
				table.Store(&entry)
				if table.Probe(key, &entry) && entry != entryFor(key, 0) && entry != entryFor(key, 1) && entry != entryFor(key, 2) && entry != entryFor(key, 3) {
					t.Errorf("a torn entry: %+v", entry)
					return
				}
			}
		})
	}
	threads.Wait()
}

func TestPortCollectsDeepWork(t *testing.T) {
	table, far := newTable(t, 1<<16), newTable(t, 1<<16)
	port, other, remote := NewPort(table), NewPort(table), NewPort(far)
	port.Thresholds = Thresholds{Export: 5, Probe: 5, Claim: 3, Announce: 5}
	port.Store(&Entry{Key: 1, Depth: 4}, false)
	port.Store(&Entry{Key: 2, Depth: 5}, false)
	port.Store(&Entry{Key: 3, Depth: 9}, true)
	var entry Entry
	port.Probe(2, 5, &entry)
	port.Probe(1, 6, &entry)
	port.Probe(4, 4, &entry)
	port.Claim(7, 1, 6)
	port.Claim(8, 1, 3)
	port.Drain(func(box *Outbox) {
		if len(box.Entries) != 1 || box.Entries[0].Key != 2 || len(box.Probes) != 1 || box.Probes[0] != (Probe{1, 6}) {
			t.Errorf("outbox %+v", box)
		}
		far.Mark(box.Claimed, box.Released)
	})
	if !other.Busy(8, 1, 3) || !remote.Busy(7, 1, 6) || remote.Busy(8, 1, 3) || other.Busy(7, 2, 6) {
		t.Error("the wrong moves are busy")
	}
	for range markTicks {
		table.Tick()
	}
	if other.Busy(7, 1, 6) {
		t.Error("a mark did not expire")
	}
	port.ReleaseAll()
	port.Drain(func(box *Outbox) { far.Mark(box.Claimed, box.Released) })
	if remote.Busy(7, 1, 6) {
		t.Error("a release did not travel")
	}
}

func TestClaimsOfOneNodeDoNotDisplaceEachOther(t *testing.T) {
	port := NewPort(newTable(t, 64))
	for i := range game.Move(8) {
		port.Claim(7, 12|i<<6, 6)
	}
	for i := range game.Move(8) {
		if !port.Busy(7, 12|i<<6, 6) {
			t.Errorf("move %d lost its mark", i)
		}
	}
}
