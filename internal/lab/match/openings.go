package match

import (
	"math/rand/v2"
	"slices"

	"brethren/internal/chess"
	"brethren/internal/lab/book"
)

// randomPlies are played from the start where there is no book.
const randomPlies = 4

// openings gives each pair of games its opening position, which depends only on the seed and the
// pair's number.
type openings struct {
	book     []chess.Position // shuffled
	chess960 bool
	seed     uint64
}

func newOpenings(config *Config) *openings {
	o := &openings{slices.Clone(config.Book), config.Chess960, config.Seed}
	rand.New(rand.NewPCG(o.seed, 0)).Shuffle(len(o.book), func(i, j int) { o.book[i], o.book[j] = o.book[j], o.book[i] })
	return o
}

func (o *openings) of(pair int) chess.Position {
	if len(o.book) > 0 {
		return o.book[pair%len(o.book)]
	}
	random := rand.New(rand.NewPCG(chess.Mix(o.seed), chess.Mix(uint64(pair))))
	for {
		position, _ := chess.ParseFEN(chess.StartFEN, false) // a constant
		if o.chess960 {
			rank := book.BackRank(random)
			position = book.Chess960(rank, rank)
		}
		for ply := 0; ply < randomPlies && position.HasMoves(); ply++ {
			moves := position.LegalMoves()
			position = position.Play(moves[random.IntN(len(moves))])
		}
		if position.HasMoves() && position.Occupied().Count() == 32 && !position.InCheck() {
			return position
		}
	}
}
