package search

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"brethren/internal/game"
	"brethren/internal/shogi/variant"
)

const (
	randomPlies = 4
	maxPlies    = 3000
)

// playGame has a search with a node limit play one limited to depth 1, after a
// few seeded random moves. It reports whether the former won: a repetition, or
// a game that is too long, is a draw.
func playGame(t *testing.T, setup game.Setup, seed uint64, strong variant.Side, nodes uint64) bool {
	t.Helper()
	players := [2]*player{newPlayer(t), newPlayer(t)}
	random, b := rand.New(rand.NewPCG(seed, 0)), openBoard(t, &setup)
	for b.Ply() < maxPlies {
		moves, side := b.Moves(nil), b.ToMove()
		if _, repeats := b.Repeats(); repeats && b.Ply() > randomPlies || len(moves) == 0 {
			break
		}
		m, limits := moves[random.IntN(len(moves))], game.Limits{Depth: 1}
		if side == strong {
			limits = game.Limits{Nodes: nodes}
		}
		if b.Ply() >= randomPlies {
			m = players[side].think(t, &setup, limits).Lines[0].PV[0]
		}
		b.Make(m)
		setup.Moves = append(setup.Moves, m)
	}
	won := b.Royals(strong.Other()) == 0
	t.Logf("%s, seed %d, as side %d: won %v after %d plies", b.Variant().Name, seed, strong, won, b.Ply())
	if !won {
		t.Logf("it ended in %s", b.Variant().Format(b.Placement()))
	}
	return won
}

// TestMatchAgainstDepthOne plays 20 games, 10 of each variant, with as many
// nodes a move as BRETHREN_SHOGI_MATCH says.
func TestMatchAgainstDepthOne(t *testing.T) {
	nodes, err := strconv.ParseUint(os.Getenv("BRETHREN_SHOGI_MATCH"), 10, 64)
	if err != nil {
		t.Skip("BRETHREN_SHOGI_MATCH does not give the nodes for a move")
	}
	games, wins := 0, 0
	for _, name := range variant.Names() {
		for seed := range uint64(10) {
			t.Run(name+"/"+strconv.FormatUint(seed, 10), func(t *testing.T) {
				games++
				if playGame(t, game.Setup{Variant: name}, seed, variant.Side(seed%2), nodes) {
					wins++
				}
			})
		}
	}
	t.Logf("won %d of %d games", wins, games)
	if wins < games-1 {
		t.Error("it should win all but one")
	}
}
