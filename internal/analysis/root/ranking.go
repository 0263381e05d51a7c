package root

import (
	"strings"
	"unicode"

	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/internal/parallel/split"
)

// Pieces counts the pieces of a chess position, to see whether tablebases may have it. It is zero for other games.
func (r *Root) Pieces() (pieces int) {
	if !r.IsChess() {
		return 0
	}
	board, _, _ := strings.Cut(r.FEN, " ")
	for _, c := range board {
		if unicode.IsLetter(c) {
			pieces++
		}
	}
	return pieces
}

// IsChess reports whether the game is chess or Chess960.
func (r *Root) IsChess() bool {
	return variants.IsChess(api.Position{Variant: r.Setup.Variant, Definition: r.Setup.Definition})
}

// Tiers writes a tablebase ranking for a request.
func (r *Root) Tiers(ranking split.Ranking) (tiers []api.Tier) {
	for _, from := range ranking {
		var tier api.Tier
		for _, move := range from.Moves {
			tier.Moves = append(tier.Moves, r.Board.Coordinates(move))
		}
		if from.Floor > -game.Infinite {
			tier.AtLeast = new(variants.Score(from.Floor))
		}
		if from.Ceiling < game.Infinite {
			tier.AtMost = new(variants.Score(from.Ceiling))
		}
		tiers = append(tiers, tier)
	}
	return tiers
}

// readRanking undoes Tiers.
func (r *Root) readRanking(tiers []api.Tier) error {
	moves := 0
	for _, from := range tiers {
		moves += len(from.Moves)
		if moves > len(r.Moves) {
			return api.Invalidf("tablebase_ranking has more moves than there are to search")
		}
		tier := split.Tier{Floor: -game.Infinite, Ceiling: game.Infinite}
		for _, text := range from.Moves {
			move, err := r.Board.ParseMove(text)
			if err != nil {
				return api.Invalidf("tablebase_ranking: %.200w", err)
			}
			tier.Moves = append(tier.Moves, move)
		}
		if from.AtLeast != nil {
			tier.Floor = variants.GameScore(*from.AtLeast)
		}
		if from.AtMost != nil {
			tier.Ceiling = variants.GameScore(*from.AtMost)
		}
		r.Ranking = append(r.Ranking, tier)
	}
	if err := r.Ranking.Check(r.Moves); err != nil {
		return api.Invalidf("%w", err)
	}
	return nil
}
