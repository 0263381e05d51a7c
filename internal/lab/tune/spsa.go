package tune

import (
	"math"
	"math/rand/v2"

	"brethren/internal/lab/match"
)

// Spall's exponents for the decay of the step and of the perturbation, and the share of the run by
// which the step's decay is delayed.
const (
	stepDecay         = 0.602
	perturbationDecay = 0.101
	delayShare        = 0.1
)

// A value stays within this factor of where it started, and so keeps its sign.
const reach = 4

// Parameter is a constant that is being tuned.
type Parameter struct {
	Name         string
	Start, Value float64
	// Perturbation is how far each side's value lies from Value, at the end of the run.
	Perturbation float64
	Whole        bool // only whole numbers are played
}

// State is a run, as its file keeps it.
type State struct {
	Parameters  []Parameter
	Rate        float64 // at the end of the run, a net win moves a value by this share of its perturbation
	Pairs, Done int     // of games
	Limits      match.Limits
}

// trial is one pair of games, between two engines that are perturbed in opposite directions.
type trial struct {
	number int // from 1
	signs  []float64
	values [2][]float64
}

func (p *Parameter) bound(value float64) float64 {
	return min(max(value, min(p.Start/reach, p.Start*reach)), max(p.Start/reach, p.Start*reach))
}

// spread is the factor by which a trial's perturbations exceed the last one's.
func (s *State) spread(number int) float64 {
	return math.Pow(float64(s.Pairs)/float64(number), perturbationDecay)
}

func (s *State) newTrial(number int, random *rand.Rand) trial {
	t := trial{number: number}
	for i := range s.Parameters {
		p, sign, fraction := &s.Parameters[i], float64(2*random.IntN(2)-1), random.Float64()
		t.signs = append(t.signs, sign)
		for side, direction := range []float64{sign, -sign} {
			value := p.bound(p.Value + direction*p.Perturbation*s.spread(number))
			if p.Whole {
				// Rounding at random keeps the mean. A divisor must not become zero.
				value = math.Copysign(max(math.Floor(math.Abs(value)+fraction), 1), value)
			}
			t.values[side] = append(t.values[side], value)
		}
	}
	return t
}

// learn moves the values towards the trial's winner. lead is the first engine's wins less its losses.
func (s *State) learn(t trial, lead int) {
	delay := delayShare * float64(s.Pairs)
	step := s.Rate * math.Pow((delay+float64(s.Pairs))/(delay+float64(t.number)), stepDecay) / s.spread(t.number)
	for i := range s.Parameters {
		p := &s.Parameters[i]
		p.Value = p.bound(p.Value + step*p.Perturbation*t.signs[i]*float64(lead))
	}
	s.Done++
}
