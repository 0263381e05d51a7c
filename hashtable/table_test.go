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
	table.Age()
	if table.Full() != 0 {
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
		table.Probe(key, &got)
		if got.Depth != depth || got.Move != move {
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
