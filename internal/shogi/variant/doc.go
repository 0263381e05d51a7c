// Package variant reads the definition of a large shogi game: its board, its pieces and their set-up.
// It also reads and writes placements of those pieces.
package variant
