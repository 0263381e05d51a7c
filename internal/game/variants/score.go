package variants

import (
	"brethren/internal/api"
	"brethren/internal/game"
)

// Score is a search's score as users get it.
func Score(score game.Score) api.Score {
	if score.IsMate() {
		return api.Score{Value: score.MateMoves(), Mate: true}
	}
	return api.Score{Value: int(score)}
}

// GameScore undoes Score. Any number gives a score that a search could have.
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
