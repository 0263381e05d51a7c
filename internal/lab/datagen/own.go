package datagen

import (
	"errors"

	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/lab/bench"
	"brethren/internal/parallel/split"
	"brethren/search"
)

const ownTableMB = 4

// ownLabeller is Brethren's search, in this process.
type ownLabeller struct {
	*bench.Runner
	task split.Task
}

func startOwnLabeller(config *Config) (*ownLabeller, error) {
	if len(config.EngineArgs)+len(config.EngineOptions) > 0 {
		return nil, errors.New("arguments and options are for a UCI engine, and none is named")
	}
	runner, err := bench.NewRunner(search.Config{}, ownTableMB)
	task := split.Task{MultiPV: config.Lines, Limits: game.Limits{Depth: game.Depth(min(config.Depth, int(game.MaxDepth))), Nodes: config.Nodes}}
	return &ownLabeller{runner, task}, err
}

func (l *ownLabeller) label(position *chess.Position, moves []chess.Move) ([]line, error) {
	if moves == nil {
		moves = position.LegalMoves()
	}
	l.task.Setup, l.task.Moves = &game.Setup{FEN: position.FEN(), Chess960: true}, convert[game.Move](moves)
	result, err := l.Run(l.task, nil)
	if err != nil {
		return nil, err
	}
	lines := make([]line, len(result.Lines))
	for i, found := range result.Lines {
		lines[i] = line{found.Score, convert[chess.Move](found.PV), found.Bound == game.Exact}
	}
	return lines, nil
}

func convert[To, From chess.Move | game.Move](moves []From) []To {
	converted := make([]To, len(moves))
	for i, move := range moves {
		converted[i] = To(move)
	}
	return converted
}
