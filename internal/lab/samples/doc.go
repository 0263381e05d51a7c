// Package samples owns the training data: a labelled position in 28 bytes, and
// the file that holds them. It may import chess.
package samples
