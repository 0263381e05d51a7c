package split

import (
	"errors"
	"slices"

	"brethren/internal/game"
	"brethren/internal/game/job"
)

// Check refuses an outcome that does not answer the work, as it came from
// another machine.
func (w *Work) Check(outcome *Outcome) error {
	if len(w.Children) > 0 {
		return w.checkScouts(outcome.Scouts)
	}
	if !isValue(outcome.Value.Score) || len(w.Node.Path)+len(outcome.Spine) > game.MaxPly {
		return errors.New("the score or the spine is out of range")
	}
	for _, expansion := range outcome.Spine {
		moves := movesOf(expansion.Children)
		slices.Sort(moves)
		if len(moves) == 0 || len(slices.Compact(moves)) != len(expansion.Children) {
			return errors.New("a node has no moves, or one twice")
		}
	}
	if len(w.Node.Path) == 0 && (len(outcome.Spine) == 0 || !within(movesOf(outcome.Spine[0].Children), w.Order)) {
		return errors.New("the root's moves are not those asked for")
	}
	return nil
}

func (w *Work) checkScouts(scouts []Scout) error {
	asked := movesOf(w.Children)
	for _, scout := range scouts {
		if !isValue(scout.Score) || scout.Depth > 2*game.MaxDepth || !slices.Contains(asked, scout.Move) {
			return errors.New("a move was not asked for, or its score or depth is out of range")
		}
	}
	if len(scouts) == 0 {
		return errors.New("no move was searched")
	}
	return nil
}

// CheckProgress refuses progress that does not belong to these root moves.
func CheckProgress(progress *game.Progress, moves []game.Move) error {
	if progress.Depth < 0 || progress.Depth > game.MaxDepth {
		return errors.New("the depth is out of range")
	}
	for _, line := range progress.Lines {
		if len(line.PV) == 0 || !slices.Contains(moves, line.PV[0]) || !isValue(line.Score) {
			return errors.New("a line does not start with one of the root's moves, or its score is out of range")
		}
	}
	return nil
}

func isValue(score game.Score) bool { return score >= -game.Mate && score <= game.Mate }

func movesOf(children []job.Child) []game.Move {
	moves := make([]game.Move, len(children))
	for i, child := range children {
		moves[i] = child.Move
	}
	return moves
}

func within(some, all []game.Move) bool {
	return !slices.ContainsFunc(some, func(move game.Move) bool { return !slices.Contains(all, move) })
}
