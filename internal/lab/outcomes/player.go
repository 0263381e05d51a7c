package outcomes

import (
	"cmp"
	"context"
	"sync"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/game/swindle"
	"brethren/internal/lab/bench"
	"brethren/internal/parallel/split"
	"brethren/search"
)

// player chooses the move at a set-up's root.
type player interface {
	newGame(ctx context.Context) error
	move(ctx context.Context, setup *game.Setup) (game.Move, error)
}

// own is this engine on one thread.
type own struct {
	limits   game.Limits
	mode     swindle.Mode
	mistakes swindle.Mistakes

	*bench.Runner
	studying sync.Mutex
}

func newOwn(config search.Config, limits game.Limits) (*own, error) {
	runner, err := bench.NewRunner(config, bench.HashMB)
	return &own{limits: limits, Runner: runner}, err
}

func (o *own) newGame(context.Context) error {
	o.Clear()
	return nil
}

func (o *own) think(setup *game.Setup, limits game.Limits) (split.Iteration, []game.Move, error) {
	root, err := chess.Open(setup)
	if err != nil {
		return split.Iteration{}, nil, err
	}
	moves := root.Moves()
	result, err := o.Run(split.Task{Setup: setup, Moves: moves, Limits: limits}, nil)
	return result, moves, err
}

func (o *own) move(ctx context.Context, setup *game.Setup) (game.Move, error) {
	limits := o.limits
	if o.mode != swindle.Off {
		limits = swindle.SearchLimits(limits)
	}
	result, moves, err := o.think(setup, limits)
	if err != nil {
		return game.NoMove, err
	}
	if o.mode == swindle.Off {
		return result.Lines[0].PV[0], nil
	}
	choice, err := swindle.Choose(ctx, o.study, swindle.Task{
		Setup: *setup, Moves: moves, Mode: o.mode, Mistakes: o.mistakes, Limits: o.limits,
		Searched: result.Progress, Nodes: result.Nodes, Elapsed: result.Elapsed,
	}, nil)
	return choice.Lines[0].PV[0], err
}

func (o *own) study(_ context.Context, question []byte) ([]byte, game.Counts, error) {
	o.studying.Lock()
	defer o.studying.Unlock()
	o.Thread.Begin(nil)
	answer, err := o.Searcher.(job.Studier).Study(question)
	return answer, o.Thread.Counts, err
}

// Peer is another program, with the limits of each of its searches.
type Peer struct {
	*uciclient.Process
	Limits uciclient.Search
}

func (p Peer) newGame(ctx context.Context) error { return p.NewGame(ctx) }

func (p Peer) move(ctx context.Context, setup *game.Setup) (game.Move, error) {
	root, err := chess.Open(setup)
	if err != nil {
		return game.NoMove, err
	}
	request := p.Limits
	request.FEN = setup.FEN
	for _, move := range setup.Moves {
		request.Moves = append(request.Moves, chess.Move(move).String()) // endings have no castling
	}
	result, err := p.Go(ctx, request)
	if err != nil {
		return game.NoMove, err
	}
	return root.ParseMove(result.BestMove)
}

// playOut plays a game until the rules end it, or until settled adjudicates it. Points are for the
// first player, who is to move at the start.
func playOut(ctx context.Context, start chess.Position, first, second player, settled func(*chess.Position) (float64, bool)) (points float64, plies int, err error) {
	players := [2]player{first, second}
	for _, p := range players {
		if err := p.newGame(ctx); err != nil {
			return 0, 0, err
		}
	}
	g, setup := chess.Game{Position: start}, game.Setup{FEN: start.FEN()}
	for ; g.Ending() == chess.Ongoing; plies++ {
		if settled != nil {
			if points, over := settled(&g.Position); over {
				return points, plies, nil
			}
		}
		move, err := players[plies%2].move(ctx, &setup)
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return 0, plies, err
		}
		setup.Moves = append(setup.Moves, move)
		g.Play(chess.Move(move))
	}
	if g.Ending() == chess.Checkmate {
		return float64(plies % 2), plies, nil
	}
	return 0.5, plies, nil
}
