// Package suite scores a cluster, or any UCI engine, on an EPD test suite: best
// and avoided moves, mates, and the points of the Strategic Test Suite. It
// checks every claim of a mate by the rules. It imports api, chess, delegate,
// epd, game and split.
package suite
