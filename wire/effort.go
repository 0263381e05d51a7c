package wire

import (
	"time"

	"brethren/internal/game"
)

// Tally is a worker's running total for one search.
type Tally struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec

	Search   uint64
	RootMove game.Move // the one that it is searching
	Effort   Effort
	Warning  string // the latest from another engine, for the search's client
}

// Effort measures work and the traffic that went with it.
type Effort struct {
	_msgpack struct{} `msgpack:",as_array"` //nolint:unused // read by the codec

	game.Counts `msgpack:",inline"`
	Jobs        uint64
	Busy        time.Duration
	Behind      time.Duration // how far a worker with MaxNPS fell behind its pace
	Traffic     `msgpack:",inline"`
}

// Traffic counts a worker's messages and table entries.
type Traffic struct {
	Stores, Probes, Hits uint64 // entries stored in shards, requested from them, and received
	Pushes, Drops        uint64 // entries broadcast; messages and entries dropped
	MessagesIn, BytesIn  uint64
	MessagesOut          uint64
	BytesOut             uint64
}

// Vitals describe a worker, with its figures since it started.
type Vitals struct {
	Effort          Effort
	Shards, Entries int
	HashFull        int // thousandths

	Release, Address      string // the program's version, and where the worker is
	HashBytes, ShardBytes int64
}

// Add adds other to e.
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

// Since subtracts an earlier reading of the same counters.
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
