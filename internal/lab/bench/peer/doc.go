// Package peer compares the search and the move generator with those of another UCI engine. The two
// take turns on the same positions, and are timed in processor time, with confidence intervals.
package peer
