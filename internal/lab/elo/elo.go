package elo

import (
	"errors"
	"math"
)

// z95 is the standard errors on each side of a 95% interval.
const z95 = 1.959963984540054

// Pairs counts pairs of games, one with each colour from the same opening, by
// the half points that the first engine took: the pentanomial counts. Pairing
// takes the opening's bias out of the error.
type Pairs [5]int

// Count is the number of pairs.
func (p Pairs) Count() int { return p[0] + p[1] + p[2] + p[3] + p[4] }

// moments are the mean score, from 0 to 1, and its standard error.
func (p Pairs) moments() (mean, deviation float64) {
	n := float64(p.Count())
	for i, count := range p {
		mean += float64(count) * float64(i) / 4 / n
	}
	var variance float64
	for i, count := range p {
		variance += float64(count) * math.Pow(float64(i)/4-mean, 2) / n
	}
	return mean, math.Sqrt(variance / n)
}

// Estimate is a difference in strength.
type Estimate struct {
	Elo       float64 // logistic; infinite if one side took every point
	Low, High float64 // its 95% interval
	// Superiority is the likelihood that the first engine is the stronger.
	Superiority float64
}

// Margin is half the interval.
func (e Estimate) Margin() float64 { return (e.High - e.Low) / 2 }

// Estimate reports false until two pairs have different results, because no error can be estimated
// before that. Elo is still set if there is a pair.
func (p Pairs) Estimate() (Estimate, bool) {
	mean, deviation := p.moments()
	if !(deviation > 1e-9) {
		return Estimate{Elo: fromScore(mean)}, false
	}
	return Estimate{
		Elo: fromScore(mean), Low: fromScore(mean - z95*deviation), High: fromScore(mean + z95*deviation),
		Superiority: math.Erfc((0.5-mean)/deviation/math.Sqrt2) / 2,
	}, true
}

func fromScore(score float64) float64 {
	score = min(max(score, 0), 1)
	return 400 * math.Log10(score/(1-score))
}

func toScore(elo float64) float64 { return 1 / (1 + math.Pow(10, -elo/400)) }

// SPRT tests H0, that the first engine leads by Elo0, against H1, by Elo1.
type SPRT struct {
	Elo0, Elo1  float64 // logistic
	Alpha, Beta float64 // the chances of wrongly accepting H1, and H0
}

// Verdict is the state of a test.
type Verdict string

const (
	Undecided  Verdict = "undecided"
	AcceptedH0 Verdict = "H0 accepted"
	AcceptedH1 Verdict = "H1 accepted"
)

// Check says what is wrong with the test's parameters.
func (s SPRT) Check() error {
	if !(-1000 <= s.Elo0 && s.Elo0 < s.Elo1 && s.Elo1 <= 1000) {
		return errors.New("the SPRT's first Elo must be below its second, and both within ±1000")
	}
	if !(s.Alpha > 0 && s.Alpha < 0.5 && s.Beta > 0 && s.Beta < 0.5) {
		return errors.New("the SPRT's alpha and beta must be between 0 and 0.5")
	}
	return nil
}

// Bounds are Wald's: the test ends when the LLR leaves them.
func (s SPRT) Bounds() (lower, upper float64) {
	return math.Log(s.Beta / (1 - s.Alpha)), math.Log((1 - s.Beta) / s.Alpha)
}

// Verdict compares the LLR with the bounds.
func (s SPRT) Verdict(p Pairs) Verdict {
	lower, upper := s.Bounds()
	switch llr := s.LLR(p); {
	case llr <= lower:
		return AcceptedH0
	case llr >= upper:
		return AcceptedH1
	}
	return Undecided
}

// LLR is the generalised log-likelihood ratio: it compares the likeliest pentanomial distributions
// whose means are those of H1 and H0. Unlike the normal approximation, it does not overshoot in the
// first few pairs.
func (s SPRT) LLR(p Pairs) float64 {
	if p.Count() == 0 {
		return 0
	}
	return p.logLikelihood(toScore(s.Elo1)) - p.logLikelihood(toScore(s.Elo0))
}

// logLikelihood returns, up to a constant, the maximum over the distributions with the given mean. The
// maximum is at observed share / (1 + θ (score - mean)), where θ, a Lagrange multiplier, is found by
// bisection.
func (p Pairs) logLikelihood(mean float64) float64 {
	const unseen = 1e-3 // the count of an outcome that has not occurred, so that θ exists
	sum := func(term func(offset float64) float64) (total float64) {
		for i, count := range p {
			total += max(float64(count), unseen) * term(float64(i)/4-mean)
		}
		return total
	}
	low, high := -1/(1-mean), 1/mean
	for range 50 {
		theta := (low + high) / 2
		if sum(func(offset float64) float64 { return offset / (1 + theta*offset) }) > 0 {
			low = theta
		} else {
			high = theta
		}
	}
	return -sum(func(offset float64) float64 { return math.Log1p((low + high) / 2 * offset) })
}
