package batch

import (
	"testing"

	"brethren/internal/api"
)

func TestMarksFollowWinningChances(t *testing.T) {
	cp := func(n int) api.Score { return api.Score{Value: n} }
	mate := func(n int) api.Score { return api.Score{Value: n, Mate: true} }
	for _, c := range []struct {
		before, after api.Score // both for the side that moves
		want          string
	}{
		{cp(0), cp(-50), ""}, {cp(0), cp(-60), "?!"}, {cp(0), cp(-115), "?"}, {cp(0), cp(-175), "??"},
		{cp(900), cp(725), ""}, {mate(3), cp(1200), ""}, {mate(1), cp(0), "??"}, {cp(-1500), mate(-2), ""}, {cp(0), cp(300), ""},
	} {
		before := api.Report{Lines: []api.Line{{Move: "best", Score: c.before}}}
		after := api.Report{Lines: []api.Line{{Score: c.after.Negate()}}}
		if got := markFor(lossOf("played", before, after)).suffix; got != c.want || lossOf("best", before, after) != 0 {
			t.Errorf("from %v to %v: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestAccuracy(t *testing.T) {
	if perfect, flawed := accuracy([]float64{0, 0}), accuracy([]float64{0, 0, 0, 20}); perfect != 100 || flawed != 78.9 {
		t.Errorf("got %v and %v", perfect, flawed)
	}
}
