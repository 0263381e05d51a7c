package search

import (
	"testing"

	"brethren/internal/game"
)

const exchangeGame = `format 1
board 5x5
[pieces]
K  King:      step all, royal
P  Pawn:      step f, value 100
G  Gold:      step orthogonal, value 300
R  Rook:      slide orthogonal, value 600
Ca Capricorn: hook diagonal, value 2000, promotes to G
[setup]
. . K . .
`

func TestExchanges(t *testing.T) {
	for _, c := range []struct {
		name, fen string
		want      int32
	}{
		{"a loose gold", "4,vK/5/2,vG,2/5/K,1,R,2 w", 300},
		{"a pawn takes back", "4,vK/2,vP,2/2,vG,2/5/K,1,R,2 w", 300 - 600},
		{"and is taken", "4,vK/2,vP,2/1,G,vG,2/5/K,1,R,2 w", 300 - 600 + 100},
		{"a capricorn would be demoted", "vCa,3,vK/5/2,vG,2/5/1,K,R,2 w", 300},
		{"a king takes back", "5/3,vK,1/2,vG,2/5/K,1,R,2 w", 300 - 600},
		{"unless he would be taken", "5/3,vK,1/1,G,vG,2/5/K,1,R,2 w", 300},
	} {
		s := newPlayer(t).rooted(t, &game.Setup{Definition: exchangeGame, FEN: c.fen})
		if gain, net := s.exchange(move("c1c3")); gain != 300 || net != c.want {
			t.Errorf("%s: gains %d and keeps %d, want 300 and %d", c.name, gain, net, c.want)
		}
	}
}
