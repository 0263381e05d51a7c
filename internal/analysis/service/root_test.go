package service

import (
	"testing"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

func TestContemptHasASide(t *testing.T) {
	for playing, want := range map[bool]game.Score{false: 30, true: -30} {
		request := api.Request{Position: api.Position{Moves: []string{"e4"}}, Contempt: 30, Playing: playing}
		if got := testenv.Must(readRoot(&request)).setup.Contempt; got != want {
			t.Errorf("playing %v, with Black to move: White's contempt is %d", playing, got)
		}
	}
}
