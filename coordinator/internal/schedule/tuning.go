package schedule

import (
	"time"

	"brethren/internal/game"
)

// Workers and messages.
const (
	lease      = 600 * time.Millisecond // of silence, after which a worker's jobs go to others
	forgetTime = 30 * time.Second       // of silence, after which it leaves the list
	resendTime = 20 * time.Millisecond  // a plan is sent again if this and two round trips pass without its receipt
	tickTime   = 50 * time.Millisecond

	messageTime = 65 * time.Microsecond // that the coordinator takes to send or receive one

	maxFailures = 3 // workers that may fail a search's jobs before the search fails

	// Defaults, until the real values are measured.
	defaultRoundTrip = 200 * time.Microsecond
	defaultSpeed     = 1e6 // nodes per second
)

// Searches.
const (
	updateTime = time.Second // between reports within an iteration
	// lineGrace is how long a search that must end waits for its first line.
	lineGrace    = 200 * time.Millisecond
	minLineGrace = 20 * time.Millisecond
	// A result waits for the workers' last counts for tallyGrace plus three round trips.
	tallyGrace = 3 * time.Millisecond

	maxSpans    = 50_000 // in a trace
	maxWarnings = 16     // for one search
	nodeReports = 100    // reports that each worker sends in the course of a node limit
)

// Interactive searches that outnumber the workers. An infinite one keeps its workers for half the time that
// it or the waiting one has had, within these bounds. Any other keeps them for maxTurn.
const (
	minTurn = 250 * time.Millisecond
	maxTurn = 10 * time.Second
)

// Tablebase rankings.
const (
	rankTimeout     = 10 * time.Second // that a search waits for them, since the files may be on a slow disk
	gameRankTimeout = time.Second      // in a game, and at most a quarter of the move's hard limit
	rankResendTime  = 100 * time.Millisecond
	maxRankRequests = 4 // that one worker has at a time
)

// Other engines.
const (
	// rejoinTime is how long after the coordinator's start a search waits for an engine that no worker has had.
	rejoinTime        = 10 * time.Second
	minEnginePatience = 100 * time.Millisecond

	spareEngines            = 7  // workers beyond one for each line, since further moves are hardly ever best
	keepDepth    game.Depth = 12 // from which a failed engine's lines are worth more than a new search
)

// Splitting. A trip is the nodes that a worker searches in one round trip.
const (
	minTrip    = 200
	batchTrips = 8   // in a job that is worth sending
	spineTrips = 400 // in a PV subtree that is worth splitting
	helpTrips  = 8   // in a job, for each helper that it wants
	splitTrips = 200 // in a search, before it is split
	// oneLineTrips is the round trips that must also pass before a search for one line is split: about a second on a LAN.
	oneLineTrips = 2000

	// In a cluster of more than crowdWorkers, a job gets no more helpers than it wants. The plans that move
	// them from one small job to the next would keep the coordinator from the jobs that matter. A search for one
	// line is not split there.
	crowdWorkers = 12

	spareBatches = 6 // a node's scouts are packed into one job for each worker, and this many more
)

// Sharing.
const (
	storeDepth game.Depth = 6
	probeDepth game.Depth = 8
	pushDepth  game.Depth = 5 // least depth of broadcast entries and history updates, if the budget allows

	// pushBudget is the bytes that a worker receives for each node that it searches. Every byte leaves through the
	// broker's link, so all workers together receive at most pushBandwidth bytes a second: half a gigabit.
	pushBudget    = 2.8
	pushBandwidth = 60e6

	// A message costs its receiver as much as a hundred nodes, so a thread sends a batch only every flushNodes. In
	// a large cluster it waits flushNodesEach for each worker, so that messages take a fixed share of the time.
	flushNodes     = 4096
	flushNodesEach = 512
	// Late news matters less in a long search. So the interval grows to a thread's nodes so far divided by
	// flushesPerSearch, up to lateFlushNodes for all of a worker's threads together.
	flushesPerSearch = 2
	lateFlushNodes   = 24_000

	// ABDADA marks are broadcast from markDepth if they take markNodes to arrive. The depth rises by a ply
	// each time that the delay grows by the factor markGrowth.
	markDepth  = 6
	markNodes  = 500
	markGrowth = 2.5
)
