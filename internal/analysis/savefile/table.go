package savefile

import (
	"cmp"
	"slices"

	"brethren/hashtable"
	"brethren/internal/game"
)

// roomyEntries is the size up to which a file keeps every entry that it ever had.
// Beyond it, weeks of saves would fill the disk with entries that the shards have
// evicted, so the shallowest old ones go. A file never gets fewer entries.
const roomyEntries = 4 << 20

// depthBits are the low bits of a key, which hold the depth in tableWriter.written.
const depthBits = 0xff

// tableWriter writes a file's table entries. Its first error sticks.
type tableWriter struct {
	frames *frameWriter
	err    error

	remember bool     // fill written, for addMissing
	written  []uint64 // each entry's key and depth
}

func (w *tableWriter) add(packed []byte) error {
	if w.remember {
		_ = hashtable.Unpack(packed, func(entry *hashtable.Entry) { // at worst, an old entry is written again
			w.written = append(w.written, keyAndDepth(entry))
		})
	}
	w.write(packed)
	return w.err
}

func (w *tableWriter) write(packed []byte) {
	if len(packed) > 0 && w.err == nil {
		w.err = w.frames.write(packed)
	}
}

func keyAndDepth(entry *hashtable.Entry) uint64 { return entry.Key&^depthBits | uint64(entry.Depth) }

// has reports whether an entry with this key and at least this depth was written.
func (w *tableWriter) has(entry *hashtable.Entry) bool {
	at, _ := slices.BinarySearch(w.written, keyAndDepth(entry))
	return at < len(w.written) && w.written[at]&^depthBits == entry.Key&^depthBits
}

// addMissing copies from an older file the entries that the cluster has lost, as
// when a worker has restarted.
func (w *tableWriter) addMissing(readOld func(batch func([]byte) error) error) {
	slices.Sort(w.written)
	eachMissing := func(visit func(*hashtable.Entry), endBatch func(entries int)) {
		err := readOld(func(packed []byte) error {
			defer endBatch(len(packed) / hashtable.PackedSize)
			return hashtable.Unpack(packed, func(entry *hashtable.Entry) {
				if !w.has(entry) {
					visit(entry)
				}
			})
		})
		w.err = cmp.Or(w.err, err)
	}
	var quota [depthBits + 1]int // by depth: first how many are missing, then how many to keep
	old := 0
	eachMissing(func(entry *hashtable.Entry) { quota[entry.Depth]++ }, func(entries int) { old += entries })
	room := max(roomyEntries, old, 2*len(w.written)) - len(w.written)
	for depth := game.Depth(depthBits); depth >= 0; depth-- {
		quota[depth] = min(quota[depth], room)
		room -= quota[depth]
	}
	var batch []byte
	eachMissing(func(entry *hashtable.Entry) {
		if quota[entry.Depth] > 0 {
			quota[entry.Depth]--
			batch = hashtable.Pack(batch, entry)
		}
	}, func(int) {
		w.write(batch)
		batch = batch[:0]
	})
}

func (w *tableWriter) end() error {
	if w.err != nil {
		return w.err
	}
	return w.frames.write(nil)
}
