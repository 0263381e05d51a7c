package variants

import (
	"brethren/internal/api"
	"brethren/internal/game"
)

// Score converts a search's score to the API's form.
func Score(score game.Score) api.Score {
	if score.IsMate() {
		return api.Score{Value: score.MateMoves(), Mate: true}
	}
	return api.Score{Value: int(score)}
}

// GameScore is the inverse of Score. It clamps to the range that a search can give.
func GameScore(score api.Score) game.Score {
	const mostMoves, most = int(game.Mate-game.MinMate) / 2, int(game.MinMate - 1)
	switch {
	case !score.Mate:
		return game.Score(min(max(score.Value, -most), most))
	case score.Value > 0:
		return game.MateIn(2*min(score.Value, mostMoves) - 1)
	}
	return game.MatedIn(-2 * max(score.Value, -mostMoves))
}
