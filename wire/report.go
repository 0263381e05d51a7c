package wire

import (
	"fmt"
	"time"
)

// Greeting is the part of a Report or Beacon that every version can read.
type Greeting struct {
	Version     int
	Worker      string
	Incarnation uint64
	Seq         uint64
}

// Report is a worker report: the worker's state, sent with each result and as a heartbeat.
type Report struct {
	Version     int
	Worker      string
	Incarnation uint64 // differs for each run of the worker
	Seq         uint64

	Evaluator string
	Threads   int
	Leaving   bool `msgpack:",omitempty"`

	TablebasePieces int `msgpack:",omitempty"` // in its largest tables
	// Engine is what the worker's other engine calls itself, and Program the name of that engine's file.
	Engine, Program    string `msgpack:",omitempty"`
	IgnoresSearchMoves bool   `msgpack:",omitempty"` // that engine has been seen to

	// Epoch and Ack name the plan that it follows.
	Epoch, Ack uint64
	Idle       bool `msgpack:",omitempty"`
	// Echo is the last beacon's Sent plus the time since it arrived. On arrival it is one round trip
	// behind the coordinator's clock.
	Echo time.Duration

	Results []Result    `msgpack:",omitempty"` // for the jobs of that plan
	Tallies []Tally     `msgpack:",omitempty"`
	Ranked  *RankResult `msgpack:",omitempty"` // sent once for each request
	Vitals  *Vitals     `msgpack:",omitempty"` // in heartbeats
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
