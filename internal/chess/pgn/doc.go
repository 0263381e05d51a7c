// Package pgn reads and writes chess games in Portable Game Notation. The reader
// streams one game at a time, accepts the dialects that real programs write, and
// keeps every tag, comment, glyph and variation. Only Replay checks the moves.
package pgn
