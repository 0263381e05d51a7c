package delegate

import (
	"cmp"
	"fmt"
	"slices"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/parallel/split"
)

// lineCollector puts the info lines of one go command together into iterations.
type lineCollector struct {
	root  chess.Position
	task  *split.Task
	count int              // the MultiPV that the engine was given
	lines []uciclient.Info // the latest for each MultiPV number
}

// take records a line with a score and a PV, and reports whether it completes an iteration.
func (c *lineCollector) take(info uciclient.Info) bool {
	index := info.MultiPV - 1
	switch {
	case index > len(c.lines) || index >= c.count:
		return false
	case index == len(c.lines):
		c.lines = append(c.lines, info)
	default:
		c.lines[index] = info
	}
	return index == c.count-1 && !slices.ContainsFunc(c.lines, func(other uciclient.Info) bool {
		return other.Depth != info.Depth || other.LowerBound || other.UpperBound
	})
}

// iteration is the latest lines of the wanted moves, best first.
func (c *lineCollector) iteration() game.Progress {
	var lines []game.Line
	for _, info := range c.lines {
		line := c.line(info)
		if len(line.PV) > 0 && !slices.ContainsFunc(lines, func(other game.Line) bool { return other.PV[0] == line.PV[0] }) {
			line.Bound = game.Exact
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return game.Progress{}
	}
	sortLines(lines)
	return progressOf(lines[:min(len(lines), c.task.MultiPV)], depthOf(c.lines[0]), c.task.Moves)
}

// line has no PV unless the first move is one of those to search.
func (c *lineCollector) line(info uciclient.Info) game.Line {
	line := game.Line{Score: scoreOf(info), Bound: game.Exact, PV: legalPart(c.root, info.PV)}
	if len(line.PV) > 0 && !slices.Contains(c.task.Moves, line.PV[0]) {
		line.PV = nil
	}
	if info.LowerBound {
		line.Bound = game.Lower
	} else if info.UpperBound {
		line.Bound = game.Upper
	}
	return line
}

// isUnwanted reports a legal move that is not one of those to search.
func (c *lineCollector) isUnwanted(text string) bool {
	move, err := c.root.ParseMove(text)
	return err == nil && !slices.Contains(c.task.Moves, game.Move(move))
}

// finish returns the final lines, given the last whole iteration. A search that is cut off may end on a
// bound, whose score is rough and whose PV is short. That counts only if its move has become the engine's choice.
func (c *lineCollector) finish(best game.Progress, result uciclient.Result) (game.Progress, error) {
	choice, err := c.root.ParseMove(result.BestMove)
	if err != nil {
		return best, fmt.Errorf("it chose %.20q, which is not a legal move in %s", result.BestMove, c.root.FEN())
	}
	if len(best.Lines) == 0 {
		best = c.iteration()
	}
	if len(result.Lines) == 0 || len(best.Lines) > 0 && (c.count > 1 || best.Lines[0].PV[0] == game.Move(choice)) {
		return best, nil
	}
	last := result.Lines[0]
	if len(last.PV) == 0 || last.PV[0] != result.BestMove {
		last.PV = []string{result.BestMove}
	}
	line := c.line(last)
	if len(line.PV) == 0 || depthOf(last) < best.Depth {
		return best, nil
	}
	line.Bound = game.Exact
	return progressOf([]game.Line{line}, cmp.Or(best.Depth, depthOf(last)), c.task.Moves), nil
}

func sortLines(lines []game.Line) {
	slices.SortStableFunc(lines, func(a, b game.Line) int { return cmp.Compare(b.Score, a.Score) })
}

func progressOf(lines []game.Line, depth game.Depth, moves []game.Move) game.Progress {
	progress := game.Progress{Depth: depth, Lines: lines, Effort: split.NeutralEffort}
	for _, line := range lines {
		progress.Order = append(progress.Order, line.PV[0])
	}
	for _, move := range moves {
		if !slices.Contains(progress.Order[:len(lines)], move) {
			progress.Order = append(progress.Order, move)
		}
	}
	return progress
}

func legalPart(position chess.Position, pv []string) (moves []game.Move) {
	for _, text := range pv[:min(len(pv), game.MaxPly-1)] {
		move, err := position.ParseMove(text)
		if err != nil {
			break
		}
		moves, position = append(moves, game.Move(move)), position.Play(move)
	}
	return moves
}

func depthOf(info uciclient.Info) game.Depth {
	return game.Depth(min(max(info.Depth, 1), int(game.MaxDepth)))
}

func scoreOf(info uciclient.Info) game.Score {
	const longestMate = int(game.Mate-game.MinMate)/2 - 1
	switch {
	case !info.IsMate:
		return game.Score(min(max(info.Score, -int(game.MaxEval)), int(game.MaxEval)))
	case info.Score > 0:
		return game.MateIn(2*min(info.Score, longestMate) - 1)
	}
	return game.MatedIn(2 * min(-info.Score, longestMate))
}
