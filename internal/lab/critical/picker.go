package critical

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"brethren/internal/chess"
	"brethren/internal/chess/epd"
	"brethren/internal/game"
	"brethren/internal/lab/bench"
	"brethren/internal/lab/scaling/trial"
	"brethren/internal/parallel/split"
)

const (
	// By the judge's scores, a mistake loses mistakeLoss centipawns or more, and a solution at most solutionLoss.
	mistakeLoss, solutionLoss game.Score = 15, 8
	judgeLines                           = 3
	// The judge's first look takes the least nodes divided by glanceShare, and its last at least deepFactor times them.
	glanceShare, deepFactor = 6, 3
	// Our search must not play the judge's move from the least nodes divided by earlyShare until the least nodes.
	earlyShare = 3
)

// Judge is the other engine.
type Judge interface {
	Search(ctx context.Context, task split.Task, observe func(split.EngineUpdate)) (split.Iteration, error)
}

// Picker finds the positions that our search solves after between Least and Most nodes.
type Picker struct {
	// Runner keeps its table and histories from one position to the next. So a later search, which starts without them,
	// is another sample of the time to solution, and does not repeat the bad luck that had a position picked.
	Runner      *bench.Runner
	Judge       Judge
	Least, Most uint64
}

// examine returns a problem if the move that was played is a mistake, and our search is slow to find better.
// The cheap tests come first.
func (p *Picker) examine(ctx context.Context, position *chess.Position, played chess.Move) (*epd.Record, error) {
	task := split.Task{Setup: &game.Setup{FEN: position.FEN()}, Moves: position.Public().Moves(), Limits: game.Limits{Nodes: p.Most}}
	glance, err := p.refute(ctx, task, game.Move(played), 1, p.Least/glanceShare)
	if glance == nil {
		return nil, err
	}
	found, err := p.solve(ctx, task, position, glance[0].PV[0])
	if found == nil {
		return nil, err
	}
	deep, err := p.refute(ctx, task, found.mistake, 1, max(deepFactor*p.Least, found.nodes))
	if deep == nil || !slices.Contains(found.solutions, deep[0].PV[0]) {
		return nil, err
	}
	record := &epd.Record{Position: position.FEN()}
	if len(found.solutions) >= judgeLines {
		record.Set("am", position.SAN(chess.Move(found.mistake)))
	} else {
		var names []string
		for _, solution := range found.solutions {
			names = append(names, position.SAN(chess.Move(solution)))
		}
		record.Set("bm", names...)
	}
	record.Set("acn", strconv.FormatUint(found.nodes, 10))
	return record, nil
}

// changeOfMind is a search that plays a mistake after the least nodes, and a solution after more.
type changeOfMind struct {
	mistake   game.Move
	solutions []game.Move
	nodes     uint64
}

// solve returns nil unless our search changes its mind. It gives up early if that finds the better move too soon.
// The judge names the solutions in the middle of the search.
func (p *Picker) solve(ctx context.Context, task split.Task, position *chess.Position, better game.Move) (*changeOfMind, error) {
	var (
		found   changeOfMind
		watch   trial.Stopwatch
		steady  bool
		failure error
	)
	_, err := p.Runner.Run(task, func(it split.Iteration) {
		move := it.Lines[0].PV[0]
		if it.Nodes < p.Least {
			if found.mistake = move; move == better && it.Nodes > p.Least/earlyShare {
				p.Runner.Thread.Stop()
			}
			return
		}
		if found.solutions == nil {
			found.solutions, failure = p.solutions(ctx, task, found.mistake)
			for _, solution := range found.solutions {
				watch.Solutions = append(watch.Solutions, position.Coordinates(chess.Move(solution)))
			}
		}
		if watch.Solved == 0 {
			found.nodes = it.Nodes
		}
		steady = watch.Note(position.Coordinates(chess.Move(move)), int(it.Depth), it.Elapsed)
		if steady || found.solutions == nil || ctx.Err() != nil {
			p.Runner.Thread.Stop()
		}
	})
	if err = cmp.Or(ctx.Err(), err, failure); err != nil || !steady {
		return nil, err
	}
	return &found, nil
}

// solutions returns the judge's good moves, if it refutes the mistake. If all its lines are good, any move
// but the mistake counts.
func (p *Picker) solutions(ctx context.Context, task split.Task, mistake game.Move) (moves []game.Move, err error) {
	lines, err := p.refute(ctx, task, mistake, judgeLines, p.Least)
	for _, line := range lines {
		if line.Score >= lines[0].Score-solutionLoss {
			moves = append(moves, line.PV[0])
		}
	}
	if len(moves) == judgeLines {
		moves = slices.DeleteFunc(slices.Clone(task.Moves), func(move game.Move) bool { return move == mistake })
	}
	return moves, err
}

// refute returns the judge's best lines if they show that the move is a mistake, in a game that is still open.
func (p *Picker) refute(ctx context.Context, task split.Task, move game.Move, count int, nodes uint64) ([]game.Line, error) {
	lines, err := p.ask(ctx, task, task.Moves, count, nodes)
	if err != nil || max(lines[0].Score, -lines[0].Score) > decidedScore {
		return nil, err
	}
	// A move that is not among the lines is no better than the last.
	at := slices.IndexFunc(lines, func(line game.Line) bool { return line.PV[0] == move })
	limit, own := lines[0].Score-mistakeLoss, lines[len(lines)-1]
	if at >= 0 {
		own = lines[at]
	} else if own.Score > limit {
		alone, err := p.ask(ctx, task, []game.Move{move}, 1, nodes/judgeLines)
		if err != nil {
			return nil, err
		}
		own = alone[0]
	}
	if own.Score > limit {
		return nil, nil
	}
	return lines, nil
}

func (p *Picker) ask(ctx context.Context, task split.Task, moves []game.Move, lines int, nodes uint64) ([]game.Line, error) {
	task.Moves, task.MultiPV, task.Limits = moves, lines, game.Limits{Nodes: nodes}
	result, err := p.Judge.Search(ctx, task, nil)
	return result.Lines, cmp.Or(ctx.Err(), err)
}
