// Package syzygy reads Ronald de Man's endgame tablebases of up to seven pieces: win, draw or loss (WDL),
// and the distance to the next capture, pawn move or mate (DTZ). Files are memory-mapped on first use. A
// file that is missing, truncated or damaged gets a warning and is left out. No file can crash or hang the
// caller.
package syzygy
