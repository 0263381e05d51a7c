package api

import (
	"fmt"
	"strings"
	"unicode"
)

// Printable blanks the control characters in text from elsewhere, so that it
// stays on its line and cannot steer a terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// Numbered writes moves in SAN with their numbers, as 12... Nf6 13. e5.
func Numbered(san []string, moveNumber int, whiteToMove bool) string {
	var words []string
	for i, move := range san {
		switch {
		case whiteToMove:
			move = fmt.Sprintf("%d. %s", moveNumber, move)
		case i == 0:
			move = fmt.Sprintf("%d... %s", moveNumber, move)
		}
		words, whiteToMove = append(words, move), !whiteToMove
		if whiteToMove {
			moveNumber++
		}
	}
	return strings.Join(words, " ")
}
