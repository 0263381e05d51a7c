// Package book provides opening positions: from files of EPD or FEN lines, and Chess960's start
// positions.
package book
