package match

import (
	"fmt"
	"math"
	"strings"

	"brethren/internal/lab/elo"
)

// Standing is a match's score so far, from the first player's side.
type Standing struct {
	Names               [2]string
	Wins, Draws, Losses int
	Pairs               elo.Pairs // those with both games played
	Faults              [2]Faults
	SPRT                *elo.SPRT
	// Verdict is the test's, from the first pair that decided it.
	Verdict elo.Verdict
}

// Faults count the games that a player forfeited. They are losses too.
type Faults struct{ TimeLosses, IllegalMoves, Crashes int }

// Games is the number played.
func (s *Standing) Games() int { return s.Wins + s.Draws + s.Losses }

// Line sums the match up in one line.
func (s *Standing) Line() string {
	text := fmt.Sprintf("+%d =%d -%d, Elo %s", s.Wins, s.Draws, s.Losses, s.elo())
	if s.SPRT != nil {
		text += ", " + s.llr()
	}
	if s.Faults != [2]Faults{} {
		text += ", with forfeits"
	}
	return text
}

// Report gives the whole result, as lines of text.
func (s *Standing) Report() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s against %s\n", s.Names[0], s.Names[1])
	fmt.Fprintf(&text, "Games: %d, +%d =%d -%d", s.Games(), s.Wins, s.Draws, s.Losses)
	if s.Games() > 0 {
		fmt.Fprintf(&text, ", %.1f%%", 50*float64(2*s.Wins+s.Draws)/float64(s.Games()))
	}
	fmt.Fprintf(&text, "\nPairs scoring 0, 0.5, 1, 1.5, 2: %v\nElo: %s", s.Pairs, s.elo())
	if estimate, ok := s.Pairs.Estimate(); ok {
		fmt.Fprintf(&text, " (95%%: %+.1f to %+.1f), likelihood of superiority %.1f%%", estimate.Low, estimate.High, 100*estimate.Superiority)
	}
	text.WriteString("\n")
	if s.SPRT != nil {
		fmt.Fprintf(&text, "SPRT of %g against %g Elo: %s, %s\n", s.SPRT.Elo0, s.SPRT.Elo1, s.llr(), s.Verdict)
	}
	for i, f := range s.Faults {
		fmt.Fprintf(&text, "%s: %d time losses, %d illegal moves, %d crashes\n", s.Names[i], f.TimeLosses, f.IllegalMoves, f.Crashes)
	}
	return text.String()
}

func (s *Standing) elo() string {
	estimate, ok := s.Pairs.Estimate()
	switch {
	case s.Pairs.Count() == 0:
		return "unknown"
	case !ok || math.IsInf(estimate.Margin(), 0):
		return fmt.Sprintf("%+.1f ± unknown", estimate.Elo)
	}
	return fmt.Sprintf("%+.1f ± %.1f", estimate.Elo, estimate.Margin())
}

func (s *Standing) llr() string {
	lower, upper := s.SPRT.Bounds()
	return fmt.Sprintf("LLR %.2f (%.2f, %.2f)", s.SPRT.LLR(s.Pairs), lower, upper)
}

// scoreboard adds up games. They are numbered from 0, a pair's two in a row,
// and the first player has White in the even ones.
type scoreboard struct {
	Standing
	halfPoints map[int]int // the first player's, by game
}

func (s *scoreboard) add(number int, result string, how Termination) {
	points := map[string]int{blackWins: 0, drawn: 1, whiteWins: 2}[result]
	if number%2 == 1 {
		points = 2 - points
	}
	*[...]*int{&s.Losses, &s.Draws, &s.Wins}[points]++
	switch loser := &s.Faults[points/2]; how {
	case TimeLoss:
		loser.TimeLosses++
	case IllegalMove:
		loser.IllegalMoves++
	case Crash:
		loser.Crashes++
	}
	s.halfPoints[number] = points
	if other, ok := s.halfPoints[number^1]; ok {
		s.Pairs[points+other]++
		if s.SPRT != nil && s.Verdict == elo.Undecided {
			s.Verdict = s.SPRT.Verdict(s.Pairs)
		}
	}
}
