package root

import (
	"strings"
	"testing"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

func TestContemptHasASide(t *testing.T) {
	for playing, want := range map[bool]game.Score{false: 30, true: -30} {
		request := api.Request{Position: api.Position{Moves: []string{"e4"}}, Contempt: 30, Playing: playing}
		if got := testenv.Must(Read(&request)).Setup.Contempt; got != want {
			t.Errorf("playing %v, with Black to move: White's contempt is %d", playing, got)
		}
	}
}

func TestLinesAreCutWhereTheyAreIllegal(t *testing.T) {
	r := testenv.Must(Read(&api.Request{}))
	pv := r.parsePV([]string{"e4", "e5", "Ke3", "Nc6"})
	if line, _ := r.Line(game.Line{PV: append(pv, pv[0], 1<<30)}); strings.Join(line.SAN, " ") != "e4 e5" {
		t.Errorf("%+v", line)
	}
}
