package variants

import (
	"maps"
	"slices"

	"brethren/internal/api"
	"brethren/internal/game"
)

// History returns what the game before a position means for its search: the
// fifty-move clock, and the positions that would be a draw if they came again,
// sorted. Boards are the game's positions in order, and end with this one.
func (g *Game) History(boards []game.Position) (clock int, drawn []string) {
	last := len(boards) - 1
	if g.clock != nil {
		clock = g.clock(boards[last])
		boards = boards[max(last-clock, 0):] // no earlier one can come again
	}
	seen := map[string]int{}
	for _, board := range boards {
		seen[api.WithoutCounters(board.FEN())]++
	}
	root := api.WithoutCounters(boards[len(boards)-1].FEN())
	maps.DeleteFunc(seen, func(fen string, times int) bool { return times+1 < g.drawAt || times == 1 && fen == root })
	return clock, slices.Sorted(maps.Keys(seen))
}
