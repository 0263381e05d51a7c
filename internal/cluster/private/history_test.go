package private_test

import (
	"testing"

	"brethren/coordinator"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
)

// The shards are what a saved file holds.
func TestDrawsInTheShardsDoNotSpoilAWin(t *testing.T) {
	const skewer = "R7/P4k2/8/8/8/8/r7/6K1 w - - "
	best := func(c *coordinator.Coordinator, limits game.Limits, fen string, moves ...string) (string, game.Score) {
		t.Helper()
		setup := game.Setup{FEN: fen}
		position := testenv.Must(chess.Open(&setup))
		for _, text := range moves {
			move := testenv.Must(position.ParseMove(text))
			setup.Moves, position = append(setup.Moves, move), position.Play(move)
		}
		result := testenv.Must(c.Search(coordinator.Request{Setup: setup, Moves: position.Moves(), Limits: limits})).Wait(t.Context())
		if result.Err != nil {
			t.Fatal(result.Err)
		}
		return position.SAN(result.Lines[0].PV[0]), result.Lines[0].Score
	}
	first, second := startPrivate(t, 3).Coordinator, startPrivate(t, 2).Coordinator
	deep := game.Limits{Depth: 26, Nodes: 300_000}
	best(first, deep, skewer+"98 90")
	best(first, deep, "7R/P5k1/8/8/8/8/r7/6K1 w - - 0 1", "Rb8", "Kh7", "Rh8", "Kg7", "Ra8", "Kf7")
	size := 0
	err := first.Dump(t.Context(), func(packed []byte) error {
		size += len(packed)
		return second.Load(t.Context(), packed)
	})
	if err != nil || size == 0 {
		t.Fatalf("copied %d bytes: %v", size, err)
	}
	if move, score := best(second, game.Limits{Depth: 18}, skewer+"0 90"); move != "Rh8" || score < 300 {
		t.Errorf("%s scores %d", move, score)
	}
}
