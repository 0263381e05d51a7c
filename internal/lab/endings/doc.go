// Package endings generates the positions with given material, at random or exhaustively, for checks
// and measurements.
package endings
