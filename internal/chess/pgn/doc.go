// Package pgn reads and writes chess games in Portable Game Notation. The reader
// streams a game at a time, takes the dialects that programs really write, and
// keeps every tag, comment, glyph and variation for the writer. Only Replay
// knows the rules. It imports textfile and chess.
package pgn
