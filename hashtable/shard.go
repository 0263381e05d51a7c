package hashtable

import (
	"context"
	"fmt"
	"math/bits"
	"sync"
	"unsafe"

	"brethren/internal/game"
)

// A record is a packed entry, which has the whole key, and the age of the search that last used it.
type record struct {
	packed [PackedSize]byte
	age    uint8
	used   bool
}

type recordBucket [6]record

// Shard holds the entries of the shards that one worker owns. They are deep results, and outlast those of
// the local tables. It is safe for concurrent use.
type Shard struct {
	mu      sync.Mutex
	buckets []recordBucket
	memory  []byte
	age     uint8
	count   int
}

// NewShard returns a store of at most the given size in bytes. Close frees it.
func NewShard(size int64) (*Shard, error) {
	buckets, memory, err := allocate[recordBucket](max(1, size/int64(unsafe.Sizeof(recordBucket{}))))
	if err != nil {
		return nil, fmt.Errorf("allocating a shard of %d MB: %w", size>>20, err)
	}
	return &Shard{buckets: buckets, memory: memory}, nil
}

// Close frees the store, which nothing may use any more.
func (s *Shard) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	release(s.memory)
	s.buckets, s.memory = nil, nil
}

// Warm faults the memory in, as Table.Warm does.
func (s *Shard) Warm(ctx context.Context) { warm(ctx, s.memory) }

// Clear empties the store.
func (s *Shard) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.buckets)
	s.count = 0
}

// Age starts a new search: older entries are the first to be overwritten.
func (s *Shard) Age() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.age++
}

// Len is the number of entries held.
func (s *Shard) Len() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.count
}

// find returns the key's record and unpacks it into held. If the key is absent, it returns the record to
// overwrite.
func (s *Shard) find(key uint64, held *Entry) (r *record, found bool) {
	index, _ := bits.Mul64(key, uint64(len(s.buckets)))
	least := game.Depth(1 << 30)
	for i := range s.buckets[index] {
		candidate, worth := &s.buckets[index][i], game.Depth(-1<<20)
		if candidate.used {
			unpack(candidate.packed[:], held)
			if held.Key == key {
				return candidate, true
			}
			worth = held.Depth - game.Depth(s.age-candidate.age)
		}
		if worth < least {
			r, least = candidate, worth
		}
	}
	return r, false
}

// Get fills entry and reports true if the key is held.
func (s *Shard) Get(key uint64, entry *Entry) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, found := s.find(key, entry)
	if found {
		r.age = s.age
	}
	return found
}

// Put stores an entry, or reconciles it with the one held for its key.
func (s *Shard) Put(entry *Entry) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var held Entry
	r, found := s.find(entry.Key, &held)
	if found {
		held = reconcile(held, *entry)
		entry = &held
	} else if !r.used {
		s.count++
	}
	Pack(r.packed[:0], entry)
	r.age, r.used = s.age, true
}

// reconcile merges two entries for one position. The deeper wins. At equal depth the tighter bound wins,
// equal upper and lower bounds become exact, and if the bounds contradict each other the newer wins. A
// known move or evaluation is kept.
func reconcile(older, newer Entry) Entry {
	winner, loser := newer, older
	switch {
	case older.Depth > newer.Depth, older.Depth == newer.Depth && implies(older, newer):
		winner, loser = older, newer
	case older.Depth == newer.Depth && older.Score == newer.Score:
		winner.Bound |= older.Bound
	}
	if winner.Move == game.NoMove {
		winner.Move = loser.Move
	}
	if winner.Eval == game.NoScore {
		winner.Eval = loser.Eval
	}
	winner.PV = winner.PV || loser.PV
	return winner
}

// implies reports that a's bound is tighter than b's.
func implies(a, b Entry) bool {
	return b.Bound == game.NoBound ||
		b.Bound == game.Lower && a.Bound&game.Lower != 0 && a.Score > b.Score ||
		b.Bound == game.Upper && a.Bound&game.Upper != 0 && a.Score < b.Score
}

// scanBuckets bounds how long one Scan holds the lock, and its batch's size.
const scanBuckets = 4096

// Scan visits the entries of some buckets, starting at cursor, and removes those for which visit returns
// false. It returns the next cursor, or zero at the end. One call's entries pack into less than 512 KiB.
func (s *Shard) Scan(cursor int, visit func(*Entry) (keep bool)) (next int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.count == 0 || cursor < 0 || cursor >= len(s.buckets) {
		return 0
	}
	end := min(cursor+scanBuckets, len(s.buckets))
	var entry Entry
	for i := cursor; i < end; i++ {
		for j := range s.buckets[i] {
			if r := &s.buckets[i][j]; r.used {
				unpack(r.packed[:], &entry)
				if !visit(&entry) {
					r.used = false
					s.count--
				}
			}
		}
	}
	return end % len(s.buckets)
}
