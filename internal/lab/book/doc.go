// Package book provides games' first positions: from files of EPD or FEN lines,
// and Chess960's starts. It may import epd and chess.
package book
