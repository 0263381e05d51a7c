package variants

import (
	"context"
	"fmt"

	"brethren/internal/api"
	"brethren/internal/game"
)

// maxPerftDepth is far beyond what could finish.
const maxPerftDepth = 20

// Perft counts the leaves at a depth, and calls each with the count below every root move.
func Perft(ctx context.Context, board game.Position, depth int, each func(move string, leaves uint64)) (total uint64, err error) {
	if depth < 0 || depth > maxPerftDepth {
		return 0, api.Invalidf("a perft depth is from 0 to %d", maxPerftDepth)
	}
	if depth == 0 {
		return 1, nil
	}
	for _, move := range board.Moves() {
		leaves := perft(ctx, board.Play(move), depth-1)
		if ctx.Err() != nil {
			return 0, fmt.Errorf("perft was stopped: %w", ctx.Err())
		}
		each(board.Coordinates(move), leaves)
		total += leaves
	}
	return total, nil
}

// perft checks the context between small subtrees, since a game's own Perft cannot be stopped.
func perft(ctx context.Context, board game.Position, depth int) (leaves uint64) {
	const uninterrupted = 4
	if depth <= uninterrupted {
		return board.Perft(depth)
	}
	for _, move := range board.Moves() {
		if ctx.Err() == nil {
			leaves += perft(ctx, board.Play(move), depth-1)
		}
	}
	return leaves
}
