package wire

import (
	"fmt"
	"time"

	"brethren/internal/game"
	"brethren/internal/job"
	"brethren/internal/split"
)

// Greeting is the part of a Report or Beacon that every version can read.
type Greeting struct {
	Version     int
	Worker      string
	Incarnation uint64
	Seq         uint64
}

// Report is how a worker stands. It is sent with each result, and as a heartbeat.
type Report struct {
	Version     int
	Worker      string
	Incarnation uint64 // differs for each run of the worker
	Seq         uint64

	Evaluator string
	Threads   int
	Leaving   bool `msgpack:",omitempty"`

	// Epoch and Ack name the plan that it follows.
	Epoch, Ack uint64
	Idle       bool `msgpack:",omitempty"`
	// Echo is the last beacon's Sent plus the time since it came: it lags the
	// coordinator's clock by one round trip.
	Echo time.Duration

	Results []Result `msgpack:",omitempty"` // for the jobs of that plan
	Tallies []Tally  `msgpack:",omitempty"`
	Vitals  *Vitals  `msgpack:",omitempty"` // in heartbeats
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

// Tally is all that a worker has done for one search.
type Tally struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec

	Search   uint64
	RootMove game.Move // that it works on
	Effort   Effort
}

// Effort measures work and the traffic that went with it.
type Effort struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec

	job.Counts `msgpack:",inline"`
	Jobs       uint64
	Busy       time.Duration
	Behind     time.Duration // by which a paced worker missed its pace
	Traffic    `msgpack:",inline"`
}

// Traffic counts a worker's dealings with the others.
type Traffic struct {
	Stores, Probes, Hits uint64 // entries given to shards, asked of them, and got
	Pushes, Drops        uint64 // entries broadcast; messages and entries given up
	MessagesIn, BytesIn  uint64
	MessagesOut          uint64
	BytesOut             uint64
}

// Vitals are a worker's figures since it started.
type Vitals struct {
	Effort          Effort
	Shards, Entries int
	HashFull        int // thousandths
}

// Add takes in other effort.
func (e *Effort) Add(other Effort) {
	e.Counts.Add(other.Counts)
	e.Jobs += other.Jobs
	e.Busy += other.Busy
	e.Behind += other.Behind
	e.Stores += other.Stores
	e.Probes += other.Probes
	e.Hits += other.Hits
	e.Pushes += other.Pushes
	e.Drops += other.Drops
	e.MessagesIn += other.MessagesIn
	e.BytesIn += other.BytesIn
	e.MessagesOut += other.MessagesOut
	e.BytesOut += other.BytesOut
}

// Mismatch says why a worker cannot search with a cluster, or nothing if it can.
func Mismatch(version int, evaluator string, clusterVersion int, clusterEvaluator string) string {
	switch {
	case version != clusterVersion:
		return fmt.Sprintf("the worker speaks wire version %d and the coordinator %d: run the same release on both", version, clusterVersion)
	case clusterEvaluator != "" && evaluator != clusterEvaluator:
		return fmt.Sprintf("the worker evaluates with %s and the cluster with %s: give them the same release and network", evaluator, clusterEvaluator)
	}
	return ""
}

// Since is the effort that came after an earlier reading of the same counters.
func (e Effort) Since(earlier Effort) Effort {
	return Effort{
		Counts: e.Counts.Since(earlier.Counts),
		Jobs:   e.Jobs - earlier.Jobs, Busy: e.Busy - earlier.Busy, Behind: e.Behind - earlier.Behind,
		Traffic: Traffic{
			Stores: e.Stores - earlier.Stores, Probes: e.Probes - earlier.Probes, Hits: e.Hits - earlier.Hits,
			Pushes: e.Pushes - earlier.Pushes, Drops: e.Drops - earlier.Drops,
			MessagesIn: e.MessagesIn - earlier.MessagesIn, BytesIn: e.BytesIn - earlier.BytesIn,
			MessagesOut: e.MessagesOut - earlier.MessagesOut, BytesOut: e.BytesOut - earlier.BytesOut,
		},
	}
}
