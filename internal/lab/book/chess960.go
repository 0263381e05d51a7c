package book

import (
	"math/rand/v2"
	"strings"

	"brethren/internal/chess"
)

// BackRank picks a random one of Chess960's back ranks, in lower case.
func BackRank(random *rand.Rand) string {
	pieces := []byte("rnbqkbnr")
	for {
		random.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
		rank := string(pieces)
		king := strings.Index(rank, "k")
		if strings.Index(rank, "r") < king && king < strings.LastIndex(rank, "r") &&
			(strings.Index(rank, "b")+strings.LastIndex(rank, "b"))%2 == 1 {
			return rank
		}
	}
}

// Chess960 is the start position with two back ranks from BackRank.
func Chess960(black, white string) chess.Position {
	fen := black + "/pppppppp/8/8/8/8/PPPPPPPP/" + strings.ToUpper(white) + " w KQkq - 0 1"
	position, _ := chess.ParseFEN(fen, true) // every such board is legal
	return position
}
