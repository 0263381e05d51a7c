package swindle

import (
	"fmt"
	"slices"
	"strings"

	"brethren/internal/game"
)

// Mode is a way to choose among the root moves.
type Mode uint8

// Safe plays the highest E0 among the moves whose E1 is at least a draw, and
// Bold among those whose E1 is a win. Model plays the best expectation against
// an opponent who makes large errors less often than small ones.
const (
	Off Mode = iota
	Safe
	Bold
	Model
)

// Mistakes says which of the opponent's moves may be expected.
type Mistakes uint8

// Plausible moves are those that a shallow search likes.
const (
	Plausible Mistakes = iota
	Any
)

var (
	modeNames    = []string{Off: "off", Safe: "safe", Bold: "bold", Model: "model"}
	mistakeNames = []string{Plausible: "plausible", Any: "any"}
)

func (m Mode) String() string     { return modeNames[m] }
func (m Mistakes) String() string { return mistakeNames[m] }

// ParseMode reads a mode's name. The empty one is Off.
func ParseMode(name string) (Mode, error) { return parse[Mode]("swindle", name, modeNames) }

// ParseMistakes reads "plausible" or "any". The empty name is Plausible.
func ParseMistakes(name string) (Mistakes, error) {
	return parse[Mistakes]("mistakes", name, mistakeNames)
}

func parse[T ~uint8](setting, name string, names []string) (T, error) {
	i := slices.Index(names, strings.ToLower(name))
	if i < 0 && name != "" {
		return 0, fmt.Errorf("%s must be one of %s, not %q", setting, strings.Join(names, ", "), name)
	}
	return T(max(i, 0)), nil
}

// DrawBand is the largest score, in centipawns either way, that counts as a draw.
const DrawBand game.Score = 100

// outcome is a score as a win, a draw or a loss.
type outcome int

const (
	loss outcome = iota - 1
	draw
	win
)

func outcomeOf(score game.Score) outcome {
	switch {
	case score > DrawBand:
		return win
	case score < -DrawBand:
		return loss
	}
	return draw
}

func (o outcome) points() float64 { return float64(o-loss) / 2 }
