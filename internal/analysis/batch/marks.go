package batch

import (
	"math"
	"strings"

	"brethren/internal/api"
)

// The curves and thresholds are those that Lichess fitted to people's games, so
// that marks and accuracies mean what players are used to, whichever engine
// gave the scores. Between engines, the same advantage wins far more often.
const (
	oddsPerCentipawn = 0.00368208
	decisive         = 1000 // centipawns, the score at which the curve is cut off

	accuracyScale = 103.1668
	accuracyDecay = 0.04354 // per point lost
)

// mark is a class of bad move.
type mark struct {
	name, plural, suffix string
	loss                 float64 // the least loss that gets this mark, in points of winning chances
}

var marks = []mark{{"Blunder", "Blunders", "??", 15}, {"Mistake", "Mistakes", "?", 10}, {"Inaccuracy", "Inaccuracies", "?!", 5}}

// markFor returns the zero mark for a good move.
func markFor(loss float64) mark {
	for _, m := range marks {
		if loss >= m.loss {
			return m
		}
	}
	return mark{}
}

// countMarks has a count for every mark, by its plural in lower case.
func countMarks(losses []float64) map[string]int {
	counts := map[string]int{}
	for _, m := range marks {
		count := 0
		for _, loss := range losses {
			if markFor(loss) == m {
				count++
			}
		}
		counts[strings.ToLower(m.plural)] = count
	}
	return counts
}

// chances returns the side to move's winning chances, from 0 to 100.
func chances(score api.Score) float64 {
	centipawns := min(max(score.Value, -decisive), decisive)
	switch {
	case score.Mate && score.Value > 0:
		centipawns = decisive
	case score.Mate:
		centipawns = -decisive
	}
	return 100 / (1 + math.Exp(-oddsPerCentipawn*float64(centipawns)))
}

// lossOf returns the winning chances that a move lost, from the results before and
// after it. The engine's own choice loses nothing, whatever the next search finds.
func lossOf(played string, before, after api.Report) float64 {
	if len(before.Lines) == 0 || before.Lines[0].Move == played {
		return 0
	}
	return max(0, chances(scoreOf(before))-chancesAfter(after))
}

// accuracy rates one side's moves from 0 to 100. It is the mean of their
// arithmetic and harmonic means, so that many easy moves do not hide a blunder.
func accuracy(losses []float64) float64 {
	var sum, inverses float64
	for _, loss := range losses {
		rating := max(1, 100-accuracyScale*(1-math.Exp(-accuracyDecay*loss)))
		sum += rating
		inverses += 1 / rating
	}
	moves := float64(len(losses))
	return tenths((sum/moves + moves/inverses) / 2)
}

func tenths(x float64) float64 { return math.Round(x*10) / 10 }
