package elo

import (
	"math"
	"math/rand/v2"
	"testing"
)

// The examples are results that fastchess printed.
func TestEstimatesOfWorkedExamples(t *testing.T) {
	for _, c := range []struct {
		pairs                    Pairs
		elo, margin, superiority float64
	}{
		{Pairs{12, 6, 25, 8, 9}, -11.59, 56.66, 34.29},
		{Pairs{10, 100, 346, 85, 12}, -3.46, 10.17, 25.27},
		{Pairs{20, 91, 343, 89, 10}, -6.91, 10.66, 10.17},
		{Pairs{0, 1, 58, 3, 438}, 474.93, 44.28, 100},
	} {
		got, ok := c.pairs.Estimate()
		if !ok || max(math.Abs(got.Elo-c.elo), math.Abs(got.Margin()-c.margin), math.Abs(100*got.Superiority-c.superiority)) > 0.006 {
			t.Errorf("%v: %+v with a margin of %v", c.pairs, got, got.Margin())
		}
	}
	for _, pairs := range []Pairs{{}, {0, 0, 7, 0, 0}, {0, 0, 0, 0, 3}} {
		if got, ok := pairs.Estimate(); ok {
			t.Errorf("%v has no spread, but gives %+v", pairs, got)
		}
	}
}

func TestLLROfWorkedExamples(t *testing.T) {
	test := SPRT{Elo0: 0, Elo1: 10, Alpha: 0.05, Beta: 0.05}
	if lower, upper := test.Bounds(); math.Abs(upper-2.9444) > 1e-4 || math.Abs(lower+2.9444) > 1e-4 {
		t.Errorf("the bounds are %v and %v", lower, upper)
	}
	// With two outcomes it is Wald's test of a coin. 10 Elo score 0.514387.
	coin := 300*math.Log(0.514387/0.5) + 250*math.Log(0.485613/0.5)
	// With many pairs it nears n (s1 - s0) (2 mean - s0 - s1) / (2 variance).
	normal := 1000 * 0.014387 * (2*0.5125 - 1.014387) / (2 * 0.04046875)
	for pairs, want := range map[Pairs]float64{{250, 0, 0, 0, 300}: coin, {20, 210, 500, 240, 30}: normal, {}: 0} {
		if got := test.LLR(pairs); math.Abs(got-want) > 0.01*want {
			t.Errorf("%v: %v, want %v", pairs, got, want)
		}
	}
	if verdict := test.Verdict(Pairs{0, 0, 0, 4, 1}); verdict != Undecided {
		t.Errorf("five pairs give %q", verdict)
	}
}

func TestTheSPRTErrsAsOftenAsItSays(t *testing.T) {
	test := SPRT{Elo0: 0, Elo1: 100, Alpha: 0.1, Beta: 0.1}
	for elo, wrong := range map[float64]Verdict{0: AcceptedH1, 100: AcceptedH0} {
		random, mistakes := rand.New(rand.NewPCG(uint64(elo), 1)), 0
		for range 200 {
			var pairs Pairs
			verdict := Undecided
			for ; verdict == Undecided; verdict = test.Verdict(pairs) {
				halfPoints := 0
				for range 4 {
					if random.Float64() < toScore(elo) {
						halfPoints++
					}
				}
				pairs[halfPoints]++
			}
			if verdict == wrong {
				mistakes++
			}
		}
		if mistakes < 5 || mistakes > 28 {
			t.Errorf("at %v Elo, %d of 200 tests erred", elo, mistakes)
		}
	}
}
