// Package epd reads and writes lists of positions, one a line: EPD with its
// operations, and plain FENs. It knows the syntax and not the rules, so a FEN
// or a move is checked by whoever uses it. It imports only textfile.
package epd
