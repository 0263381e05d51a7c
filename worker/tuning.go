package worker

import (
	"time"

	"brethren/internal/game"
)

const (
	busyHeartbeat = 50 * time.Millisecond
	idleHeartbeat = 200 * time.Millisecond
	// orphanTime is how long the coordinator may be silent before its jobs are dropped.
	orphanTime = 3 * time.Second
	// receiptTime is short, so that one frozen owner leaves a leaving worker time
	// for the others.
	receiptTime = 400 * time.Millisecond
	// Entries that their new owner did not take are offered again after a pause,
	// which doubles.
	firstOfferPause = 50 * time.Millisecond
	lastOfferPause  = 10 * time.Second

	// stopGrace is how long a cancelled job waits for another engine's last counts.
	stopGrace = 20 * time.Millisecond

	accountNodes = 1024 // between a thread's additions to its search's tally
	// spinTime is how long a thread busy-waits for the others before it sleeps. Waking a thread takes as
	// long as a few hundred nodes.
	spinTime = 300 * time.Microsecond

	parallelDepth game.Depth = 5 // plies; shallower work is not worth waking more threads
	markDepth     game.Depth = 6 // plies; least depth of the ABDADA marks among a worker's threads
	historyDepth  game.Depth = 4 // plies; least depth of the history updates among them

	// The broadcast thresholds move, up to maxRaise, when a thread is over or under its byte budget by
	// what slackNodes earn.
	slackNodes            = 6000
	maxRaise   game.Depth = 24
	// Marks, probes and history updates are small, so their thresholds rise only once rareDepth plus the
	// raise exceeds them.
	rareDepth game.Depth = 4
	// refutationsPerFlush limits the refuted moves in a batch: a refutation is sent only if it took more
	// than this fraction of the batch's nodes.
	refutationsPerFlush = 4
	// storeOutboxes is how many outboxes make one batch for the shards' owners, which can wait.
	storeOutboxes = 64

	// pendingBytes bounds the table traffic that waits to be read: more is dropped.
	pendingBytes = 8 << 20

	paceCredit = 5 * time.Millisecond // the time that a paced thread may catch up after waking late
)
