// Package book reads opening books: files of EPD or FEN lines. It may import
// epd and chess.
package book
