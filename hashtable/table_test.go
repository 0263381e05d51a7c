package hashtable

import (
	"math/rand/v2"
	"slices"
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
	port := NewPort(newTable(t, 1<<16))
	port.Export, port.Thresholds.Probe = 5, 5
	port.Store(&Entry{Key: 1, Depth: 4}, false)
	port.Store(&Entry{Key: 2, Depth: 5}, false)
	port.Store(&Entry{Key: 3, Depth: 9}, true)
	var entry Entry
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
	table := newTable(t, 64)
	port := NewPort(table)
	var marks []Mark
	for i := range game.Move(8) {
		marks = append(marks, Mark{Key: MoveKey(7, 12|i<<6), State: Claimed + MarkState(i%2), Depth: 6, Score: -game.Score(i)})
		table.Mark(marks[i])
	}
	table.Mark(Mark{Key: marks[1].Key, State: Free})
	for _, mark := range marks {
		if got := port.Look(mark.Key); got != mark {
			t.Errorf("%+v came back as %+v", mark, got)
		}
	}
	for range claimTicks {
		table.Tick()
	}
	if claim, refutation := port.Look(marks[0].Key), port.Look(marks[1].Key); claim.State != Free || refutation != marks[1] {
		t.Errorf("later: %+v and %+v", claim, refutation)
	}
}

func TestLessonsReachEveryOtherThreadOnce(t *testing.T) {
	table := newTable(t, 64)
	teacher, pupil := NewPort(table), NewPort(table)
	study := func(port *Port) (lessons []Lesson) {
		port.Study(func(lesson Lesson) { lessons = append(lessons, lesson) })
		return lessons
	}
	teacher.Tell = 5
	teacher.Teach(1, 4)
	teacher.Teach(2, 5)
	table.Teach(3)
	if own, others := study(teacher), study(pupil); !slices.Equal(own, []Lesson{3}) || !slices.Equal(others, []Lesson{1, 2, 3}) || study(pupil) != nil {
		t.Errorf("the teacher learnt %v, and the pupil %v", own, others)
	}
	teacher.Drain(func(box *Outbox) {
		if !slices.Equal(box.Lessons, []Lesson{2}) {
			t.Errorf("other workers are told %v", box.Lessons)
		}
	})
	for lesson := range Lesson(10_000) {
		table.Teach(lesson)
	}
	if late := study(pupil); len(late) != len(table.lessons.ring) || late[len(late)-1] != 9_999 {
		t.Errorf("a pupil that lags got %d lessons", len(late))
	}
}
