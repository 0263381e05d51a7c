package schedule

import (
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

// Splitting. A trip is the nodes that a worker searches in one round trip.
const (
	minTrip    = 200
	grainTrips = 8   // in a job that is worth sending
	spineTrips = 400 // in a PV subtree that is worth splitting
	helpTrips  = 8   // in a job, for each helper that it wants
	splitTrips = 200 // in a search, before it is split

	spareHands = 6 // jobs that a node's brothers may make, beyond one for each worker
)

// Sharing.
const (
	storeDepth game.Depth = 6
	probeDepth game.Depth = 8
	pushDepth  game.Depth = 5 // of entries and lessons, where the budget allows

	// pushBudget is the bytes that a worker receives for each node that it searches.
	pushBudget = 2.8

	// A message costs as much as a hundred nodes, so a thread sends a batch flushes
	// times in what it has searched so far, within limits. It waits
	// flushNodesEach longer for each worker, which slows the rise in messages
	// received as the cluster grows.
	flushes        = 512
	minFlushNodes  = 1024
	maxFlushNodes  = 4096
	flushNodesEach = 24
	// Two threads in all seldom collide, and search no more nodes for hearing late.
	pairFlushes    = 16
	pairFlushNodes = 24_000

	// Moves are announced from markDepth when a mark takes markNodes to arrive,
	// and a ply deeper for each markGrowth times that.
	markDepth  = 6
	markNodes  = 500
	markGrowth = 2.5
)
