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

// Job is one of Work, Whole or a Question for a job.Studier.
type Job struct {
	ID, Search  uint64
	Attempt     int `msgpack:",omitempty"` // times that it was lost with a worker
	HelperIndex int `msgpack:",omitempty"` // the workers that were on it before this one
	Sharing     Sharing
	// ReportNodes asks for a report every so many nodes, for a limit on nodes.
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
	// Alone says that no other worker will take part, and that only the end is
	// awaited. Another engine may then do it.
	Alone bool
}

// Sharing says what a job exchanges with other workers. Each depth is the least
// that qualifies, and zero turns its part off.
type Sharing struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec

	Store    game.Depth // entries go to their shard's owner
	Probe    game.Depth // misses ask the owner
	Push     game.Depth // entries may go to everyone, within the budget
	History  game.Depth // so may lessons in move ordering
	Announce game.Depth // and marks

	PushBudget float64 // bytes for each node searched
	FlushNodes uint64  // between a thread's batches
}

// Result answers a job.
type Result struct {
	Job         uint64
	Attempt     int `msgpack:",omitempty"`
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
