// Package coordinator runs a cluster's searches: it queues them, deepens and
// splits them, keeps their clocks, and tells each worker what to do. One
// goroutine owns the scheduler, which is a state machine, and does its I/O. The
// package knows no game and no membership protocol: it may import wire, split,
// job and game.
package coordinator
