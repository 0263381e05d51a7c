package wire

import (
	"brethren/internal/game"
	"brethren/internal/parallel/split"
)

// Root is a search's position.
type Root struct {
	Search uint64
	Setup  game.Setup
}

// Job is what a worker is sent. Exactly one of Work, Whole and Question is set.
type Job struct {
	ID, Search  uint64
	HelperIndex int `msgpack:",omitempty"` // the workers that were on it before this one
	Sharing     Sharing
	// ReportNodes asks for a worker report every so many nodes, so that the coordinator can apply a node
	// limit.
	ReportNodes uint64 `msgpack:",omitempty"`

	Work     *split.Work `msgpack:",omitempty"`
	Whole    *Whole      `msgpack:",omitempty"`
	Question []byte      `msgpack:",omitempty"`
}

// Whole is a position for the worker to deepen by itself.
type Whole struct {
	Moves   []game.Move
	MultiPV int
	Limits  game.Limits
	From    game.Progress
	// Alone says that no other worker will take part, and that only the final result is wanted. Another
	// engine may then do the job.
	Alone bool
}

// Sharing says what a job exchanges with other workers. Each depth is a minimum, and zero turns that kind
// of traffic off.
type Sharing struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec

	Store    game.Depth // entries go to their shard's owner
	Probe    game.Depth // misses ask the owner
	Push     game.Depth // entries may go to everyone, within the budget
	History  game.Depth // so may history updates
	Announce game.Depth // and ABDADA marks

	PushBudget float64 // bytes for each node searched
	FlushNodes uint64  // between a thread's batches
}

// Result answers a job.
type Result struct {
	Job         uint64
	Alpha, Beta game.Score
	// Interim marks the progress of a whole position that is still searched.
	Interim bool `msgpack:",omitempty"`

	Outcome  *split.Outcome `msgpack:",omitempty"`
	Progress *game.Progress `msgpack:",omitempty"`
	Failure  *game.Line     `msgpack:",omitempty"` // see split.Deepening.Failure
	Engine   string         `msgpack:",omitempty"` // another engine that did the job
	Answer   []byte         `msgpack:",omitempty"`
	Error    string         `msgpack:",omitempty"`
}
