package estimate

import "testing"

func TestWorkedExamples(t *testing.T) {
	// The logs to base 2 are 0, 1 and 2: mean 1, standard error 0.577, t 4.303.
	for want, samples := range map[string][]float64{"2.00 (0.36 to 11.19)": {1, 2, 4}, "3.00": {3}} {
		if got := Of(samples).String(); got != want {
			t.Errorf("%v: got %s, want %s", samples, got, want)
		}
	}
}
