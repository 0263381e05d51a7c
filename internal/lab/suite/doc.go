// Package suite scores a cluster, or any UCI engine, on an EPD test suite: best
// moves, moves to avoid, mates, and the points of the Strategic Test Suite. It
// replays the line of every mate score to check that it mates.
package suite
