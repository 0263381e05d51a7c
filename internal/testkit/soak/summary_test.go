package soak

import (
	"strings"
	"testing"
	"time"
)

func TestOnlyALeakCountsAsGrowth(t *testing.T) {
	r := Summary{samples: map[string][]sample{}}
	for i := range 100 {
		n := float64(i)
		r.add("leaker", sample{1, [...]float64{30 + n/5, 5, 40, 9}})
		r.add("filler", sample{2, [...]float64{30 + float64(i%7/6*50), 5, min(10*n, 200), 9}}) // with spikes
		r.add("restarted", sample{3 + i/50, [...]float64{30, 5, 40 + float64(i/50*100), 9}})
	}
	r.conclude(time.Minute)
	if len(r.Failures) != 1 || !strings.Contains(r.Failures[0], "leaker grew (goroutines)") {
		t.Errorf("got %q", r.Failures)
	}
}
