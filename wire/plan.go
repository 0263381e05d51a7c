package wire

import (
	"time"
)

// Beacon tells workers that a coordinator is alive. Without it they stop their jobs.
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
	// Settled holds packed table entries for the nodes that were split.
	Settled []byte `msgpack:",omitempty"`
}
