package hashtable

import (
	"context"
	"fmt"
	"math/bits"
	"sync/atomic"
	"unsafe"

	"brethren/internal/game"
)

// Entry is what is known of one position.
type Entry struct {
	Key   uint64     // salted by all that changes scores
	Move  game.Move  // may be illegal: check it before playing it
	Score game.Score // as Score.ToTable gives it; meaningless with NoBound
	Eval  game.Score // the static evaluation, or NoScore
	Depth game.Depth // from MinDepth
	Bound game.Bound
	PV    bool // the position has been on a principal variation
}

// MinDepth is the least depth that an entry can have.
const MinDepth game.Depth = -3

// maxDepth is the most that a slot's eight bits hold.
const maxDepth = 254 + MinDepth

// A slot is two words that threads read and write without locks:
//
//	body: move (32 bits) | score (16) | evaluation (16)
//	head: check (48) | depth (8) | age (5) | PV (1) | bound (2)
//
// The check is the key's low bits mixed with the body, so that a slot torn
// between two writers reads as a miss. A head of zero is an empty slot.
type slot struct{ head, body uint64 }

// A bucket fills one cache line.
type bucket [4]slot

const (
	depthShift = 8
	ageShift   = 3
	pvBit      = 1 << 2
	boundMask  = 3
	ageMask    = 31
	checkShift = 16

	// When choosing a slot to overwrite, each search since it was written counts as agePlies less depth.
	agePlies = 8
	// A new bound overwrites its position's entry unless it is at least keepPlies shallower. A fresh bound
	// is more likely to suit the current window.
	keepPlies = 4
)

func check(key, body uint64) uint64 { return (key ^ body ^ body>>checkShift) << checkShift }

func depthOf(head uint64) game.Depth { return game.Depth(uint8(head>>depthShift)) + MinDepth - 1 }

// Table is a worker's transposition table. Probe, Store and Merge may run at
// the same time on any number of threads.
type Table struct {
	buckets []bucket
	memory  []byte
	age     atomic.Uint32
}

// New returns a table of at most the given size in bytes, outside the Go heap
// where the system allows it. Close frees it.
func New(size int64) (*Table, error) {
	count := max(1, size/int64(unsafe.Sizeof(bucket{})))
	buckets, memory, err := allocate[bucket](count)
	if err != nil {
		return nil, fmt.Errorf("allocating a hash table of %d MB: %w", size>>20, err)
	}
	return &Table{buckets: buckets, memory: memory}, nil
}

// Close frees the table, which nothing may use any more.
func (t *Table) Close() {
	release(t.memory)
	t.buckets, t.memory = nil, nil
}

// Warm faults the table's memory in now, where the system allows it, so that a search does not wait for
// page faults. The table may be in use.
func (t *Table) Warm(ctx context.Context) { warm(ctx, t.memory) }

// Clear empties the table.
//
//go:norace
func (t *Table) Clear() {
	clear(t.buckets)
	t.age.Store(0)
}

// Age starts a new search: older entries are the first to be overwritten.
func (t *Table) Age() { t.age.Add(1) }

func (t *Table) bucket(key uint64) *bucket {
	index, _ := bits.Mul64(key, uint64(len(t.buckets)))
	return &t.buckets[index]
}

// Prefetch starts loading the key's bucket into the cache.
func (t *Table) Prefetch(key uint64) { prefetch(unsafe.Pointer(t.bucket(key))) }

// Probe fills entry and reports true if the table knows the key.
//
//go:norace
func (t *Table) Probe(key uint64, entry *Entry) bool {
	b := t.bucket(key)
	for i := range b {
		head, body := b[i].head, b[i].body
		if (head^check(key, body))>>checkShift == 0 && head != 0 {
			entry.Key = key
			entry.Move = game.Move(body >> 32)
			entry.Score = game.Score(int16(body >> 16))
			entry.Eval = game.Score(int16(body))
			entry.Depth = depthOf(head)
			entry.Bound = game.Bound(head & boundMask)
			entry.PV = head&pvBit != 0
			return true
		}
	}
	return false
}

// Store keeps the result of a search on this worker.
func (t *Table) Store(entry *Entry) {
	slack := game.Depth(keepPlies - 1)
	if entry.Bound == game.Exact {
		slack = game.MaxPly
	}
	t.put(entry, slack)
}

// Merge stores an entry from another worker or a shard, unless this search has stored a deeper one.
func (t *Table) Merge(entry *Entry) { t.put(entry, 0) }

// put writes entry, unless this search has stored one for the position that is more than slack plies
// deeper. An entry without a move keeps the old move.
//
//go:norace
func (t *Table) put(entry *Entry, slack game.Depth) {
	b := t.bucket(entry.Key)
	age := uint64(t.age.Load())
	move := entry.Move
	victim, least := 0, game.Depth(1<<30)
	for i := range b {
		head, body := b[i].head, b[i].body
		staleness := game.Depth((age - head>>ageShift) & ageMask)
		if (head^check(entry.Key, body))>>checkShift == 0 && head != 0 {
			if staleness == 0 && depthOf(head) > entry.Depth+slack {
				return
			}
			if move == game.NoMove {
				move = game.Move(body >> 32)
			}
			victim = i
			break
		}
		worth := depthOf(head) - agePlies*staleness
		if head == 0 {
			worth = -1 << 20
		}
		if worth < least {
			victim, least = i, worth
		}
	}
	body := uint64(move)<<32 | uint64(uint16(entry.Score))<<16 | uint64(uint16(entry.Eval))
	head := check(entry.Key, body) | uint64(uint8(entry.Depth-MinDepth+1))<<depthShift |
		(age&ageMask)<<ageShift | uint64(entry.Bound)
	if entry.PV {
		head |= pvBit
	}
	b[victim&3] = slot{head, body}
}

// Full estimates how much of the table this search has filled, in thousandths.
//
//go:norace
func (t *Table) Full() int {
	sample := t.buckets[:min(250, len(t.buckets))]
	age, used := uint64(t.age.Load()), 0
	for i := range sample {
		for j := range sample[i] {
			if head := sample[i][j].head; head != 0 && (age-head>>ageShift)&ageMask == 0 {
				used++
			}
		}
	}
	return used * 1000 / max(len(sample)*len(bucket{}), 1)
}
