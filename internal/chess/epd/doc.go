// Package epd reads and writes lists of positions, one per line: EPD with its
// operations, and plain FENs. It checks only the syntax. The caller checks that
// positions and moves are legal.
package epd
