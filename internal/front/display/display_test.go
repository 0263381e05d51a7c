package display

import (
	"strings"
	"testing"

	"brethren/internal/api"
)

func iteration(depth int, timeMS int64, cp int) *api.Report {
	line := api.Line{Move: "g8f6", Score: api.Score{Value: cp}, SAN: []string{"Nf6", "c4"}}
	return &api.Report{Type: api.Iteration, Depth: depth, TimeMS: timeMS, Lines: []api.Line{line}}
}

func TestDepthsThatRaceByShareARow(t *testing.T) {
	var out strings.Builder
	view := NewTable(&out, &out, Root{MoveNumber: 7})
	for depth := 1; depth <= 200; depth++ {
		view.Show(iteration(depth, 0, 30))
	}
	view.Show(iteration(201, 0, 31))
	view.Show(iteration(202, racingPauseMS, 31))
	if rows := strings.Count(out.String(), "7... Nf6 8. c4\n"); rows != racingDepth+2 || strings.Count(out.String(), "-0.31") != 2 {
		t.Errorf("%d rows:\n%s", rows, &out)
	}
}

func TestABoundTurnsWithTheSide(t *testing.T) {
	for white, want := range map[bool]string{true: "≥+0.50", false: "≤-0.50"} {
		if got := (Root{WhiteToMove: white}).score(api.Score{Value: 50}, "lower"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCountsTimesAndCuts(t *testing.T) {
	for got, want := range map[string]string{
		Count(950): "950", Count(12_440): "12.4k", Count(999_700): "1.00M", Count(1<<64 - 1): "18.4E",
		clock(520): "0.52s", clock(245_000): "4:05", clock(8 * 3_600_000): "8:00:00",
		fit("1. e4 e5 2. Nf3 Nc6", 14): "1. e4 e5 …",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
