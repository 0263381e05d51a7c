// Package variant reads the definition of a large shogi game: its board, its
// pieces and their set-up. It also reads and writes placements of those pieces.
// It may import configs, game and textfile.
package variant
