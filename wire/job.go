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
	// Alone says that no other worker will take part, and that only the final result is wanted.
	Alone bool
	// Delegate gives the job to the other engine that the worker was started with.
	Delegate bool `msgpack:",omitempty"`
}

// RankRequest asks what a worker's tablebases say of a search's root. The answer comes in a Report.
type RankRequest struct {
	Search  uint64
	Setup   game.Setup
	Moves   []game.Move
	MultiPV int
}

// RankResult answers a RankRequest.
type RankResult struct {
	Search  uint64
	Ranking split.Ranking // empty if the tablebases do not have the root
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
	Answer   []byte         `msgpack:",omitempty"`
	Error    string         `msgpack:",omitempty"`
}
