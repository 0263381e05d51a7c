// Package board holds the rules of large shogi: make and unmake, an incrementally updated attack map,
// and move generation from that map. The map follows H. G. Muller's design for hook movers.
package board
