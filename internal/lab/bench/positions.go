package bench

import (
	_ "embed"
	"strings"
)

var (
	//go:embed middlegames.fen
	middlegames string
	//go:embed endgames.fen
	endgames string
)

// Middlegames lists, as FENs, 32 undecided middlegames from different openings.
func Middlegames() []string { return lines(middlegames) }

// Positions lists the benchmark's FENs: the middlegames, then some endings.
func Positions() []string { return append(Middlegames(), lines(endgames)...) }

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}
