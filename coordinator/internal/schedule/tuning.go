package schedule

import (
	"os"
	"strconv"
	"time"

	"brethren/internal/game"
)

// Workers and messages.
const (
	lease      = 600 * time.Millisecond // of silence, after which a worker's jobs go to others
	forgetTime = 30 * time.Second       // of silence, after which it leaves the list
	resendTime = 20 * time.Millisecond  // beyond two round trips, after which a plan is sent again
	tickTime   = 50 * time.Millisecond

	maxRefusals = 3 // workers that may fail a search's jobs before the search fails

	// Until they are measured.
	usualRoundTrip = 200 * time.Microsecond
	usualSpeed     = 1e6 // nodes per second
)

// Searches.
const (
	updateTime = time.Second // between reports within an iteration
	// lineGrace is how long a search that must end waits for its first line.
	lineGrace    = 200 * time.Millisecond
	minLineGrace = 20 * time.Millisecond
	// tallyGrace, beyond three round trips, is how long a result waits for the
	// workers' last counts.
	tallyGrace = 3 * time.Millisecond

	maxSpans    = 50_000 // in a trace
	nodeReports = 100    // that a limit on nodes is watched with
)

func knob(name string, value float64) float64 {
	if v, err := strconv.ParseFloat(os.Getenv("K_"+name), 64); err == nil {
		return v
	}
	return value
}

// Splitting. A trip is the nodes that a worker searches in one round trip.
var (
	minTrip    = knob("MINTRIP", 200.0)
	grainTrips = knob("GRAIN", 4.0)  // in a job that is worth sending
	spineTrips = knob("SPINE", 40.0) // in a PV subtree that is worth splitting
	helpTrips  = knob("HELP", 16.0)  // in a job, for each helper that it wants
	splitTrips = knob("SPLIT", 50.0) // in a search, before it is split
)

// Sharing.
var (
	storeDepth = game.Depth(knob("STORE", 6))
	probeDepth = game.Depth(knob("PROBE", 8))
	pushDepth  = game.Depth(knob("PUSH", 3))

	// pushBudget is the entries that a worker receives for each node that it searches.
	pushBudget = knob("BUDGET", 0.15)
	// A thread sends a batch every flushNodes, and flushNodesEach for each worker,
	// so that a worker receives no more messages as the cluster grows.
	flushNodes     = knob("FLUSH", 256)
	flushNodesEach = knob("FLUSHEACH", 16)
	// Moves are announced from markDepth when a mark takes markNodes to arrive,
	// and a ply deeper for each markGrowth times that.
	markDepth  = knob("MARK", 6)
	markNodes  = 500.0
	markGrowth = 2.0
)
