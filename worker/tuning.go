package worker

import (
	"time"

	"brethren/internal/game"
)

const (
	busyHeartbeat = 50 * time.Millisecond
	idleHeartbeat = 200 * time.Millisecond
	// orphanTime is the coordinator's silence after which its jobs are dropped.
	orphanTime = 3 * time.Second
	// receiptTime is short, so that one frozen owner leaves a leaving worker time
	// for the others.
	receiptTime = 400 * time.Millisecond
	// Entries that their new owner did not take are offered again after a pause,
	// which doubles.
	firstOfferPause = 50 * time.Millisecond
	lastOfferPause  = 10 * time.Second

	accountNodes = 1024 // between a thread's additions to its search's tally
	// linger is how long a thread watches for the others before it sleeps: waking
	// one takes as long as a few hundred nodes.
	linger = 300 * time.Microsecond

	crewDepth  game.Depth = 5 // plies; shallower work is not worth waking more threads
	claimDepth game.Depth = 6 // plies; a worker's threads mark deeper moves for each other
	teachDepth game.Depth = 4 // plies; and pass on what deeper nodes teach

	// A thread may be over or under its budget by that of slackNodes before the
	// thresholds move a ply, up to maxRaise.
	slackNodes            = 6000
	maxRaise   game.Depth = 24
	// Marks, probes and lessons are small, so their thresholds rise only once
	// rareDepth and the raise together pass them.
	rareDepth game.Depth = 4
	// refutationsPerFlush bounds the refuted moves that a batch tells of, by
	// leaving out cheap ones.
	refutationsPerFlush = 4
	// storeOutboxes is how many outboxes make a batch for the shards' owners, which
	// is in no hurry.
	storeOutboxes = 64
	maxPush       = 256 << 10 // bytes, well within what the broker takes

	// pendingBytes bounds the table traffic that waits to be read: more is dropped.
	pendingBytes = 8 << 20

	paceCredit = 5 * time.Millisecond // that a paced thread may make up after a late wake
)
