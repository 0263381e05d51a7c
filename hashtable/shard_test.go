package hashtable

import (
	"bytes"
	"fmt"
	"testing"

	"brethren/internal/game"
)

func newShard(t *testing.T, size int64) *Shard {
	shard, err := NewShard(size)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(shard.Close)
	return shard
}

func TestShardReconciles(t *testing.T) {
	e := func(depth game.Depth, bound game.Bound, score game.Score, move game.Move) Entry {
		return Entry{Key: 5, Depth: depth, Bound: bound, Score: score, Move: move}
	}
	for name, c := range map[string][3]Entry{ // older, newer, wanted
		"deeper wins":                  {e(9, game.Lower, 10, 1), e(8, game.Exact, 50, 2), e(9, game.Lower, 10, 1)},
		"deeper wins and keeps a move": {e(8, game.Lower, 10, 1), e(9, game.Upper, 5, 0), e(9, game.Upper, 5, 1)},
		"the higher lower bound":       {e(8, game.Lower, 30, 1), e(8, game.Lower, 10, 2), e(8, game.Lower, 30, 1)},
		"the lower upper bound":        {e(8, game.Upper, 30, 1), e(8, game.Upper, 10, 0), e(8, game.Upper, 10, 1)},
		"bounds that meet":             {e(8, game.Lower, 10, 1), e(8, game.Upper, 10, 0), e(8, game.Exact, 10, 1)},
		"a value within a bound":       {e(8, game.Exact, 10, 1), e(8, game.Upper, 40, 0), e(8, game.Exact, 10, 1)},
		"bounds that cross":            {e(8, game.Lower, 30, 1), e(8, game.Upper, 10, 0), e(8, game.Upper, 10, 1)},
		"a value outside a bound":      {e(8, game.Exact, 10, 1), e(8, game.Lower, 40, 2), e(8, game.Lower, 40, 2)},
	} {
		shard := newShard(t, 1<<10)
		shard.Put(&c[0])
		shard.Put(&c[1])
		var got Entry
		if !shard.Get(5, &got) || got != c[2] || shard.Len() != 1 {
			t.Errorf("%s: got %+v, want %+v", name, got, c[2])
		}
	}
}

func TestOldSearchesAgeOut(t *testing.T) {
	shard := newShard(t, 1)
	fill := func(from uint64) bool {
		for key := range uint64(len(recordBucket{})) {
			shard.Put(&Entry{Key: from + key, Depth: 6})
		}
		return shard.Get(1, new(Entry))
	}
	shard.Put(&Entry{Key: 1, Depth: 12})
	if !fill(10) {
		t.Error("a deep entry was lost")
	}
	for range 10 {
		shard.Age()
	}
	if fill(20) {
		t.Error("an old entry stayed")
	}
}

func TestScanVisitsAllAndRemoves(t *testing.T) {
	shard := newShard(t, 2<<20)
	for n := range uint64(1000) {
		shard.Put(&Entry{Key: scramble(n + 1), Depth: game.Depth(n % 2)})
	}
	seen := 0
	for cursor, more := 0, true; more; more = cursor != 0 {
		cursor = shard.Scan(cursor, func(entry *Entry) bool { seen++; return entry.Depth == 0 })
	}
	if seen != 1000 || shard.Len() != 500 {
		t.Errorf("saw %d, kept %d", seen, shard.Len())
	}
}

func TestOwnersMoveOnlyANewcomersShare(t *testing.T) {
	var members []string
	for i := range 8 {
		members = append(members, fmt.Sprint("worker-", i))
	}
	before, after := NewOwners(members[1:]), NewOwners(members)
	for key := range uint64(shards) {
		if owner := after.Of(key); owner != before.Of(key) && owner != members[0] {
			t.Fatalf("shard %d went from %s to %s", key, before.Of(key), owner)
		}
	}
	for _, name := range members {
		if count := after.Count(name); count < shards/8*3/4 || count > shards/8*5/4 {
			t.Errorf("%s owns %d", name, count)
		}
	}
}

// Saved analysis holds entries in this form, so it must never change.
func TestPackedForm(t *testing.T) {
	entry := Entry{Key: 0x0807060504030201, Move: 0x0c0b0a09, Score: -2, Eval: 0x0102, Depth: 20, Bound: game.Lower, PV: true}
	want := []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 0xfe, 0xff, 2, 1, 20, 6}
	var got Entry
	if err := Unpack(want, func(e *Entry) { got = *e }); err != nil || got != entry || !bytes.Equal(Pack(nil, &entry), want) {
		t.Errorf("got %+v and %v", got, err)
	}
	if Unpack(want[1:], nil) == nil {
		t.Error("a cut batch was taken")
	}
}

func TestOnlyBoundsThatNoDrawCanCauseAreKept(t *testing.T) {
	for _, c := range []struct {
		score, contempt game.Score
		bound, want     game.Bound
	}{
		{1, 0, game.Exact, game.NoBound}, {-300, 0, game.Lower, game.NoBound}, {300, 0, game.Upper, game.NoBound},
		{300, 0, game.Exact, game.Lower}, {-300, 0, game.Exact, game.Upper}, {game.MateIn(5), 0, game.Lower, game.Lower},
		{51, -50, game.Lower, game.NoBound},
	} {
		entry := Entry{Key: 1, Move: 2, Score: c.score, Eval: 3, Depth: 9, Bound: c.bound}
		batch := Pack(Pack(nil, &entry), &entry)
		DropDrawnBounds(batch, c.contempt)
		var got Entry
		unpack(batch[PackedSize:], &got)
		if got.Bound != c.want || got.Key != 1 || got.Move != 2 || got.Eval != 3 || (got.Depth == 9) != (c.want != game.NoBound) {
			t.Errorf("%+v became %+v", c, got)
		}
	}
}

func FuzzUnpack(f *testing.F) {
	f.Add(Pack(nil, &Entry{Key: 1, Move: 2, Score: 3, Depth: 4, Bound: game.Exact}))
	f.Add(bytes.Repeat([]byte{0x7f}, 2*PackedSize))
	table, _ := New(1 << 10)
	f.Cleanup(table.Close)
	f.Fuzz(func(t *testing.T, batch []byte) {
		_ = Unpack(batch, func(entry *Entry) {
			table.Clear()
			table.Merge(entry)
			var got Entry
			if !table.Probe(entry.Key, &got) || got != *entry {
				t.Errorf("took %+v, which the table holds as %+v", entry, got)
			}
		})
	})
}
