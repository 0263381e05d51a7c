package wire

import (
	"time"

	"brethren/internal/game"
	"brethren/internal/split"
)

// Beacon tells workers that a coordinator lives. Without it they stop their jobs.
type Beacon struct {
	Version   int
	Epoch     uint64        // differs for each run of a coordinator
	Evaluator string        // the one that the cluster searches with
	Sent      time.Duration // on the coordinator's clock, for Report.Echo
}

// Plan is all that a worker should be doing. It replaces any earlier plan, so
// a cancellation cannot overtake its job.
type Plan struct {
	Epoch, Seq uint64
	// Jobs are done in order. The second saves the worker from waiting a round
	// trip after the first.
	Jobs []Job `msgpack:",omitempty"`
	// Searches are those whose set-up and tally the worker must keep, and Roots
	// the set-ups that it may not have yet.
	Searches []uint64 `msgpack:",omitempty"`
	Roots    []Root   `msgpack:",omitempty"`
	// Settled and Private are packed entries for the nodes that were split.
	// Private ones rest on the game's history, and stay out of the shards.
	Settled []byte `msgpack:",omitempty"`
	Private []byte `msgpack:",omitempty"`
}

// Root is a search's position.
type Root struct {
	Search uint64
	Setup  game.Setup
}

// Job is one of Work, Whole or a Question for a job.Studier.
type Job struct {
	ID, Search uint64
	Attempt    int `msgpack:",omitempty"` // times that it was lost with a worker
	Priority   int `msgpack:",omitempty"`
	Lane       int `msgpack:",omitempty"` // the workers that were on it before this one
	Sharing    Sharing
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
	Teach    game.Depth // so may lessons in move ordering
	Announce game.Depth // and marks

	PushBudget float64 // bytes for each node searched
	FlushNodes uint64  // between a thread's batches
}
