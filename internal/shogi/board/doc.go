// Package board holds the rules of large shogi: making and unmaking moves, the
// attack map that they keep up to date, and the moves that are read from it.
// The map follows H. G. Muller's design for hook movers. It may import game and
// variant.
package board
