package peer

import (
	"strings"
	"testing"

	"brethren/internal/engines/uciclient"
	"brethren/internal/lab/bench"
	"brethren/internal/testkit/testenv"
	"brethren/search"
)

func planWith(t *testing.T, program string, depth int) Plan {
	return Plan{Peer: uciclient.Config{Path: testenv.Program(t, program)}, Positions: bench.Positions()[:2], Rounds: 2, Depth: depth}
}

func TestSearchesBesideAPeer(t *testing.T) {
	report, err := Searches(t.Context(), search.Config{}, planWith(t, "ethereal-chess", 7))
	if err != nil || !strings.HasPrefix(report.Peer, "Ethereal") || report.EBF.Ours.Mean <= 1 || report.EBF.Peer.Mean <= 1 {
		t.Errorf("got %+v, error %v", report, err)
	}
}

func TestPerftsAgreeWithAPeer(t *testing.T) {
	if report, err := Perfts(t.Context(), planWith(t, "stockfish", 3)); err != nil || report.Speed.Ours.Mean <= 0 {
		t.Errorf("got %+v, error %v", report, err)
	}
}

func TestBadPlans(t *testing.T) {
	for want, plan := range map[string]Plan{
		"depth":          {Positions: bench.Positions(), Rounds: 2},
		"rounds":         {Positions: bench.Positions(), Rounds: 1, Depth: 1},
		"no-such-engine": {Positions: bench.Positions(), Rounds: 2, Depth: 1, Peer: uciclient.Config{Path: "no-such-engine"}},
	} {
		if _, err := Perfts(t.Context(), plan); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error %v does not name %s", err, want)
		}
	}
}
