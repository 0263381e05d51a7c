// Package endings makes the positions of a given material, at random or all of
// them, for checks and measurements. It may import chess.
package endings
