package delegate

import (
	"errors"
	"fmt"
	"slices"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/parallel/split"
)

// answer gathers what an engine says during one search.
type answer struct {
	root chess.Position
	task split.Task
	// settled has each first move's newest exact line. A search that is cut off
	// may end on a mere bound, whose score is rough and whose line is short.
	settled map[string]uciclient.Info
}

func (a *answer) take(info uciclient.Info) {
	if info.HasScore && len(info.PV) > 0 && !info.LowerBound && !info.UpperBound {
		if a.settled == nil {
			a.settled = map[string]uciclient.Info{}
		}
		a.settled[info.PV[0]] = info
	}
}

// iteration puts the engine's own choice first, whatever its lines say.
func (a *answer) iteration(result uciclient.Result) (split.Iteration, error) {
	if len(result.Lines) == 0 {
		return split.Iteration{}, errors.New("it gave no score")
	}
	top := result.Lines[0]
	choice := top
	if len(top.PV) == 0 || top.PV[0] != result.BestMove {
		choice.PV = []string{result.BestMove}
	}
	it := split.Iteration{Elapsed: result.Elapsed}
	it.Nodes, it.TablebaseHits, it.SelDepth = result.Nodes, top.TablebaseHits, top.SelDepth
	for i, info := range append([]uciclient.Info{choice}, result.Lines...) {
		if len(info.PV) == 0 || len(it.Lines) == max(1, a.task.MultiPV) {
			continue
		}
		if exact, ok := a.settled[info.PV[0]]; ok && exact.Depth >= info.Depth-1 {
			info = exact
		}
		pv := a.legalPart(info.PV)
		if len(pv) > 0 && slices.Contains(a.task.Moves, pv[0]) && !slices.Contains(it.Order, pv[0]) {
			it.Lines = append(it.Lines, game.Line{Score: scoreOf(info), Bound: game.Exact, PV: pv})
			it.Order = append(it.Order, pv[0])
		}
		if it.Lines == nil {
			return it, fmt.Errorf("it chose %.20q, which is not one of the moves to search in %s", result.BestMove, a.root.FEN())
		}
		if i == 0 {
			it.Depth = game.Depth(min(max(1, info.Depth), int(game.MaxDepth)))
		}
	}
	for _, move := range a.task.Moves {
		if !slices.Contains(it.Order, move) {
			it.Order = append(it.Order, move)
		}
	}
	return it, nil
}

func (a *answer) legalPart(pv []string) (moves []game.Move) {
	position := a.root
	for _, text := range pv[:min(len(pv), game.MaxPly)] {
		move, err := position.ParseMove(text)
		if err != nil {
			break
		}
		moves, position = append(moves, game.Move(move)), position.Play(move)
	}
	return moves
}

func scoreOf(info uciclient.Info) game.Score {
	const longestMate = int(game.Mate-game.MinMate) / 2
	switch {
	case !info.IsMate:
		return game.Score(min(max(info.Score, -int(game.MaxEval)), int(game.MaxEval)))
	case info.Score > 0:
		return game.MateIn(2*min(info.Score, longestMate) - 1)
	}
	return game.MatedIn(2 * min(-info.Score, longestMate))
}
