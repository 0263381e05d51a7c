package wire

import (
	"encoding/binary"

	"brethren/hashtable"
	"brethren/internal/game"
)

// Share is table traffic between workers. It is the commonest message, so its
// lists are packed into byte strings.
type Share struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec

	From   string
	Search uint64
	// Entries are for the local table of a worker that takes part in the search.
	// Those of depth Store or more are also for their owner, unless Store is zero.
	Entries []byte
	Store   game.Depth
	// Answers says that Entries answer probes, and Keep that they are only for
	// the receiver's shard.
	Answers, Keep bool

	Probes  []byte // for their owners to answer
	Marks   []byte
	Lessons []byte
}

const (
	markSize   = 12
	probeSize  = 9
	lessonSize = 8
)

// PackMark appends a mark to a list.
func PackMark(packed []byte, mark hashtable.Mark) []byte {
	packed = append(binary.LittleEndian.AppendUint64(packed, mark.Key), byte(mark.State), byte(mark.Depth))
	return binary.LittleEndian.AppendUint16(packed, uint16(mark.Score))
}

// UnpackMarks visits a list's whole marks, but for those that no search could have made.
func UnpackMarks(packed []byte, visit func(hashtable.Mark)) {
	for ; len(packed) >= markSize; packed = packed[markSize:] {
		mark := hashtable.Mark{
			Key: binary.LittleEndian.Uint64(packed), State: hashtable.MarkState(packed[8]),
			Depth: game.Depth(packed[9]), Score: game.Score(int16(binary.LittleEndian.Uint16(packed[10:]))),
		}
		if mark.State < hashtable.Refuted || mark.State == hashtable.Refuted && !mark.Score.IsDecisive() {
			visit(mark)
		}
	}
}

// PackLesson appends a lesson to a list.
func PackLesson(packed []byte, lesson hashtable.Lesson) []byte {
	return binary.LittleEndian.AppendUint64(packed, uint64(lesson))
}

// UnpackLessons visits a list's whole lessons.
func UnpackLessons(packed []byte, visit func(hashtable.Lesson)) {
	for ; len(packed) >= lessonSize; packed = packed[lessonSize:] {
		visit(hashtable.Lesson(binary.LittleEndian.Uint64(packed)))
	}
}

// PackProbe appends a probe to a list.
func PackProbe(packed []byte, probe hashtable.Probe) []byte {
	return append(binary.LittleEndian.AppendUint64(packed, probe.Key), byte(probe.Depth))
}

// UnpackProbes visits a list's whole probes.
func UnpackProbes(packed []byte, visit func(hashtable.Probe)) {
	for ; len(packed) >= probeSize; packed = packed[probeSize:] {
		visit(hashtable.Probe{Key: binary.LittleEndian.Uint64(packed), Depth: game.Depth(packed[8])})
	}
}

// Operation is what a Control asks for.
type Operation uint8

const (
	// ClearAll empties the tables and forgets move ordering.
	ClearAll Operation = iota + 1
	// ClearLocal does so but for the shard.
	ClearLocal
	// Dump returns the stretch of the shard at Cursor.
	Dump
	// Load puts Entries in the local table, and those it owns in the shard.
	Load
)

// Control is a request about a worker's tables, and its reply.
type Control struct {
	Operation Operation `msgpack:",omitempty"`
	Cursor    int       `msgpack:",omitempty"` // in a reply, zero after the last stretch
	Entries   []byte    `msgpack:",omitempty"`
	Error     string    `msgpack:",omitempty"`
}
