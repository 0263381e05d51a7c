// Package simulate measures clusters of any size on one machine. It runs the real
// coordinator, workers and broker inside a testing/synctest bubble, whose clock moves
// only while all of them wait. Threads wait for as long as their nodes would take,
// and messages for their links and for the processors that handle them.
//
// One bubble keeps one core busy, and the NATS libraries share timers within a
// process, so each bubble runs in a child process of its own.
package simulate
