// Package coordinator runs a cluster's searches: it queues them, splits them into jobs, applies their
// limits, and tells each worker what to do. One goroutine owns the scheduler, which is a state machine,
// and does its I/O. The package knows no game and no membership protocol.
package coordinator
