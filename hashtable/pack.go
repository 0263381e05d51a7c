package hashtable

import (
	"encoding/binary"
	"errors"

	"brethren/internal/game"
)

// PackedSize is the bytes of one entry on the wire and in files. In order and
// little-endian: key (8), move (4), score (2), evaluation (2), depth (1), and
// flags (1), which are the bound (bits 0 and 1) and PV (bit 2).
const PackedSize = 18

// Pack appends an entry, of depth zero or more, to a batch.
func Pack(batch []byte, entry *Entry) []byte {
	flags := byte(entry.Bound)
	if entry.PV {
		flags |= pvBit
	}
	batch = binary.LittleEndian.AppendUint64(batch, entry.Key)
	batch = binary.LittleEndian.AppendUint32(batch, uint32(entry.Move))
	batch = binary.LittleEndian.AppendUint16(batch, uint16(entry.Score))
	batch = binary.LittleEndian.AppendUint16(batch, uint16(entry.Eval))
	return append(batch, byte(max(entry.Depth, 0)), flags)
}

// Unpack visits a batch's entries. It stops with an error at the first whose fields are out of range.
// visit must not keep the entry.
func Unpack(batch []byte, visit func(*Entry)) error {
	if len(batch)%PackedSize != 0 {
		return errors.New("a batch of table entries is cut short")
	}
	var entry Entry
	for ; len(batch) > 0; batch = batch[PackedSize:] {
		unpack(batch, &entry)
		if !entry.plausible() {
			return errors.New("a table entry is out of range")
		}
		visit(&entry)
	}
	return nil
}

// DropDrawnBounds removes from a batch every bound that a draw may have caused. Use it on entries whose
// keys do not include the clock and history that they were searched with. What remains says that a side
// does better than a draw, which no line that ends in a draw can prove. Moves and evaluations remain too.
func DropDrawnBounds(batch []byte, contempt game.Score) {
	draw := max(contempt, -contempt) + 2 // with jitter, or as a cursed win
	var entry Entry
	for ; len(batch) >= PackedSize; batch = batch[PackedSize:] {
		unpack(batch, &entry)
		if entry.Score <= draw {
			entry.Bound &^= game.Lower
		}
		if entry.Score >= -draw {
			entry.Bound &^= game.Upper
		}
		if entry.Bound == game.NoBound {
			entry.Depth = 0 // so that any new result replaces it
		}
		Pack(batch[:0], &entry)
	}
}

// PrefetchBatch starts loading the buckets of a batch's entries, so that their
// cache misses overlap.
func (t *Table) PrefetchBatch(batch []byte) {
	for ; len(batch) >= PackedSize; batch = batch[PackedSize:] {
		t.Prefetch(binary.LittleEndian.Uint64(batch))
	}
}

func unpack(packed []byte, entry *Entry) {
	entry.Key = binary.LittleEndian.Uint64(packed)
	entry.Move = game.Move(binary.LittleEndian.Uint32(packed[8:]))
	entry.Score = game.Score(int16(binary.LittleEndian.Uint16(packed[12:])))
	entry.Eval = game.Score(int16(binary.LittleEndian.Uint16(packed[14:])))
	entry.Depth = game.Depth(packed[16])
	entry.Bound = game.Bound(packed[17] & boundMask)
	entry.PV = packed[17]&pvBit != 0
}

func (e *Entry) plausible() bool {
	return e.Depth <= maxDepth && (e.Bound == game.NoBound || max(e.Score, -e.Score) <= game.Mate) &&
		(e.Eval == game.NoScore || max(e.Eval, -e.Eval) < game.MinTableWin)
}
