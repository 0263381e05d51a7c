package api

import (
	"fmt"
	"math"
	"strings"
	"unicode"
)

// Printable blanks the control characters in text from elsewhere, so that it
// stays on one line and cannot send escape sequences to a terminal.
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

// Rounded keeps three decimals. It turns infinity and NaN, which JSON lacks, into zero.
func Rounded(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return math.Round(x*1000) / 1000
}
