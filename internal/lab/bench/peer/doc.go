// Package peer measures the search and the move generator beside another UCI
// engine: on the same positions, turn about, by processor time, with intervals.
// It may import bench, chess, estimate, game, job and uciclient.
package peer
