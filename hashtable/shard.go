package hashtable

import (
	"context"
	"fmt"
	"math/bits"
	"sync"
	"unsafe"

	"brethren/internal/game"
)

// A record is a packed entry, with its whole key, and the search that wrote it.
type record struct {
	packed [PackedSize]byte
	age    uint8
	used   bool
}

type shelf [6]record

// Shard holds the entries of the shards that one worker owns: the cluster's
// long memory. It is safe for concurrent use.
type Shard struct {
	mu      sync.Mutex
	shelves []shelf
	memory  []byte
	age     uint8
	count   int
}

// NewShard returns a store of at most the given size in bytes. Close frees it.
func NewShard(size int64) (*Shard, error) {
	shelves, memory, err := allocate[shelf](max(1, size/int64(unsafe.Sizeof(shelf{}))))
	if err != nil {
		return nil, fmt.Errorf("allocating a shard of %d MB: %w", size>>20, err)
	}
	return &Shard{shelves: shelves, memory: memory}, nil
}

// Close frees the store, which nothing may use any more.
func (s *Shard) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	release(s.memory)
	s.shelves, s.memory = nil, nil
}

// Warm is as for a Table.
func (s *Shard) Warm(ctx context.Context) { warm(ctx, s.memory) }

// Clear empties the store.
func (s *Shard) Clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.shelves)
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

// find returns the key's record and fills held, or else returns the record
// that is worth least.
func (s *Shard) find(key uint64, held *Entry) (r *record, found bool) {
	index, _ := bits.Mul64(key, uint64(len(s.shelves)))
	least := game.Depth(1 << 30)
	for i := range s.shelves[index] {
		candidate, worth := &s.shelves[index][i], game.Depth(-1<<20)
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

// Put reconciles an entry with what is held.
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

// reconcile makes one entry of two for a position. The deeper wins. At equal
// depths the bounds merge, and where they cross the newer wins. A known move
// is kept.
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

// implies reports that a's bound says all that b's does.
func implies(a, b Entry) bool {
	return b.Bound == game.NoBound ||
		b.Bound == game.Lower && a.Bound&game.Lower != 0 && a.Score > b.Score ||
		b.Bound == game.Upper && a.Bound&game.Upper != 0 && a.Score < b.Score
}

// scanShelves bounds how long one Scan holds the lock, and its batch's size.
const scanShelves = 4096

// Scan visits the entries of one stretch of the store, from cursor, and removes
// those for which visit returns false. It returns the next cursor, or zero at
// the end. A stretch's entries pack into less than 512 KiB.
func (s *Shard) Scan(cursor int, visit func(*Entry) (keep bool)) (next int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.count == 0 || cursor < 0 || cursor >= len(s.shelves) {
		return 0
	}
	end := min(cursor+scanShelves, len(s.shelves))
	var entry Entry
	for i := cursor; i < end; i++ {
		for j := range s.shelves[i] {
			if r := &s.shelves[i][j]; r.used {
				unpack(r.packed[:], &entry)
				if !visit(&entry) {
					r.used = false
					s.count--
				}
			}
		}
	}
	return end % len(s.shelves)
}
