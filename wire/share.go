package wire

import (
	"brethren/hashtable"
	"brethren/internal/game"
)

const (
	maxBatch = 512 << 10 // bytes of entries, so that one message does not hold up others for long
	envelope = 1 << 10   // bytes of a message beside its entries, with room for a long worker name
)

// BatchBytes is how many bytes of packed entries one message may carry, given a connection's MaxPayload.
// That is zero until the connection has been made.
func BatchBytes(maxPayload int64) int {
	size := int64(maxBatch)
	if maxPayload > 0 {
		size = min(size, maxPayload-envelope)
	}
	return max(int(size)/hashtable.PackedSize, 1) * hashtable.PackedSize
}

// Share is table traffic between workers. It is the commonest message, so its
// lists are packed into byte strings.
type Share struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec

	From   string
	Search uint64
	// Entries go into the local table of each worker that takes part in the search. Their owner also puts
	// those that are exact, or of depth Store or more, in its shard, unless Store is zero.
	Entries []byte
	Store   game.Depth
	// Answers says that Entries answer probes, and Keep that they are only for
	// the receiver's shard.
	Answers, Keep bool

	Probes  []byte // for their owners to answer
	Marks   []byte
	Lessons []byte
}

// Operation is what a Control asks for.
type Operation uint8

const (
	// ClearAll empties the tables and forgets move ordering.
	ClearAll Operation = iota + 1
	// ClearLocal does the same, but keeps the shard.
	ClearLocal
	// Dump returns the part of the shard that starts at Cursor.
	Dump
	// Load puts Entries in the local table, and those it owns in the shard.
	Load
)

// Control is a request about a worker's tables, and its reply.
type Control struct {
	Operation Operation `msgpack:",omitempty"`
	Cursor    int       `msgpack:",omitempty"` // in a reply, zero after the last part, as is FromKey
	// FromKey continues a part of the shard that did not fit in one reply: only keys from here on count.
	FromKey uint64 `msgpack:",omitempty"`
	Entries []byte `msgpack:",omitempty"`
	Error   string `msgpack:",omitempty"`
}
