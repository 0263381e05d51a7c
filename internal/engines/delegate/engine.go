package delegate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/game/variants"
	"brethren/internal/parallel/split"
)

// overtime is how far past a time limit an engine counts as hung.
const overtime = 30 * time.Second

// Delegate is a worker.Delegate. It runs one search at a time.
type Delegate struct {
	config  Config
	name    string
	process *uciclient.Process // nil after a crash
}

// Start runs the engine, so that a wrong path or option shows at once.
func Start(ctx context.Context, config Config) (*Delegate, error) {
	process, err := launch(ctx, config)
	if err != nil {
		return nil, err
	}
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	return &Delegate{config: config, name: process.Name(), process: process}, nil
}

// Name is what the engine calls itself.
func (e *Delegate) Name() string { return e.name }

// Takes reports whether the game is chess.
func (e *Delegate) Takes(setup *game.Setup) bool {
	return variants.IsChess(api.Position{Variant: setup.Variant, Definition: setup.Definition})
}

// Close ends the engine's process. No search may be running.
func (e *Delegate) Close() {
	if e.process != nil {
		e.process.Close()
		e.process = nil
	}
}

// Search returns the engine's lines at the task's limits, or when the context
// ends. An engine that crashes or hangs gets one more try, in a new process.
func (e *Delegate) Search(ctx context.Context, task split.Task) (split.Iteration, error) {
	iteration, err := e.try(ctx, task)
	if errors.Is(err, uciclient.ErrCrashed) || errors.Is(err, uciclient.ErrTimeout) {
		e.config.Logger.Warn("restarting the engine", "engine", e.name, "cause", err)
		iteration, err = e.try(ctx, task)
	}
	if err != nil {
		return iteration, fmt.Errorf("%s: %w", e.name, err)
	}
	return iteration, nil
}

func (e *Delegate) try(ctx context.Context, task split.Task) (_ split.Iteration, err error) {
	search, root, err := describe(task)
	if err != nil {
		return split.Iteration{}, err
	}
	if e.process == nil {
		e.process, err = launch(ctx, e.config)
		if err != nil {
			return split.Iteration{}, err
		}
	}
	heard := answer{root: root, task: task}
	search.OnInfo = heard.take
	var result uciclient.Result
	err = e.prepare(root.Chess960(), task.MultiPV)
	if err == nil {
		result, err = e.process.Go(ctx, search)
	}
	if err != nil {
		e.Close()
		return split.Iteration{}, err
	}
	return heard.iteration(result)
}

// prepare sets what differs between searches. Without MultiPV there is one line.
func (e *Delegate) prepare(chess960 bool, multiPV int) error {
	if chess960 || e.process.HasOption("UCI_Chess960") {
		if err := e.process.SetOption("UCI_Chess960", strconv.FormatBool(chess960)); err != nil {
			return err
		}
	}
	if e.process.HasOption("MultiPV") {
		return e.process.SetOption("MultiPV", strconv.Itoa(max(1, multiPV)))
	}
	return nil
}

// describe puts a task in UCI's terms, and returns its root.
func describe(task split.Task) (uciclient.Search, chess.Position, error) {
	position, err := chess.ParseFEN(cmp.Or(strings.TrimSpace(task.Setup.FEN), chess.StartFEN), task.Setup.Chess960)
	if err != nil {
		return uciclient.Search{}, position, err
	}
	limits := task.Limits
	search := uciclient.Search{FEN: position.FEN(), Depth: int(limits.Depth), Nodes: limits.Nodes, Mate: limits.Mate}
	if deadline := split.NewBudget(&task).Deadline(); deadline != split.Forever {
		search.MoveTime, search.Timeout = max(deadline, time.Millisecond), deadline+overtime
	}
	search.Infinite = search.MoveTime == 0 && search.Depth == 0 && search.Nodes == 0 && search.Mate == 0
	for _, played := range task.Setup.Moves {
		move := position.Check(played)
		if move == chess.NoMove {
			return search, position, fmt.Errorf("a move of the game is illegal in %s", position.FEN())
		}
		search.Moves = append(search.Moves, position.Coordinates(move))
		position = position.Play(move)
	}
	if len(task.Moves) < position.CountMoves() {
		for _, move := range task.Moves {
			search.SearchMoves = append(search.SearchMoves, position.Coordinates(chess.Move(move)))
		}
	}
	return search, position, nil
}
