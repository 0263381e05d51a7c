package wdl

import (
	"math"
	"strings"

	"brethren/internal/game"
)

// Material counts both sides' pieces at 1, 3, 3, 5 and 9.
const (
	leastMaterial = 10
	mostMaterial  = 78
)

// Chances are per thousand, for the side whose score it is, and sum to 1000.
type Chances struct{ Win, Draw, Loss int }

// Curve is the chance of a win as a logistic function of the score.
type Curve struct {
	Even   float64 // the centipawns at which half the games are won
	Spread float64 // the centipawns that multiply the odds by e
}

// Model runs linearly, by material, from a bare ending to the full board.
type Model struct{ Ending, Opening Curve }

// fitted is what `brethren-lab calibrate` printed: see docs/network.md.
var fitted = Model{Ending: Curve{Even: 126, Spread: 35}, Opening: Curve{Even: 84, Spread: 105}}

// Of gives the chances in a game between equals, with the given material left.
func Of(score game.Score, material int) Chances {
	switch {
	case score.IsWin():
		return Chances{Win: 1000}
	case score.IsLoss():
		return Chances{Loss: 1000}
	}
	win := int(math.Round(1000 * fitted.Win(float64(score), material)))
	loss := int(math.Round(1000 * fitted.Win(-float64(score), material)))
	return Chances{win, 1000 - win - loss, loss}
}

// At is the curve for the given material.
func (m Model) At(material int) Curve {
	phase := float64(min(max(material, leastMaterial), mostMaterial)-leastMaterial) / (mostMaterial - leastMaterial)
	return Curve{
		Even:   m.Ending.Even + phase*(m.Opening.Even-m.Ending.Even),
		Spread: m.Ending.Spread + phase*(m.Opening.Spread-m.Ending.Spread),
	}
}

// Win is the probability of a win. That of a loss is Win of the negated score.
func (m Model) Win(centipawns float64, material int) float64 {
	curve := m.At(material)
	return 1 / (1 + math.Exp((curve.Even-centipawns)/curve.Spread))
}

// Material counts the pieces of a FEN. The empty FEN is the start position.
func Material(fen string) int {
	board, _, _ := strings.Cut(strings.TrimSpace(fen), " ")
	if board == "" {
		return mostMaterial
	}
	total := 0
	for _, letter := range strings.ToLower(board) {
		if i := strings.IndexRune("pnbrq", letter); i >= 0 {
			total += [...]int{1, 3, 3, 5, 9}[i]
		}
	}
	return total
}
