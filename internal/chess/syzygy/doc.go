// Package syzygy reads Ronald de Man's endgame tablebases of up to seven men:
// win, draw or loss (WDL), and the distance to the next capture, pawn move or
// mate (DTZ). Files are mapped into memory when first needed. One that is
// missing, cut or damaged gets a warning and is left out; no file can crash or
// hang the caller. It may import chess.
package syzygy
