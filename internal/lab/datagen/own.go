package datagen

import (
	"errors"

	"brethren/hashtable"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/game/job"
	"brethren/internal/parallel/share"
	"brethren/internal/parallel/split"
	"brethren/search"
)

const ownTableBytes = 4 << 20

// ownLabeller is Brethren's search, in this process.
type ownLabeller struct {
	engine   *search.Engine
	table    *hashtable.Table
	thread   *share.Thread
	searcher job.Searcher
	task     split.Task
}

func startOwnLabeller(config *Config) (*ownLabeller, error) {
	if len(config.EngineArgs)+len(config.EngineOptions) > 0 {
		return nil, errors.New("arguments and options are for a UCI engine, and none is named")
	}
	engine, err := search.New(search.Config{})
	if err != nil {
		return nil, err
	}
	table, err := hashtable.New(ownTableBytes)
	if err != nil {
		engine.Close()
		return nil, err
	}
	thread := share.NewThread(table)
	task := split.Task{MultiPV: config.Lines, Limits: game.Limits{Depth: game.Depth(min(config.Depth, int(game.MaxDepth))), Nodes: config.Nodes}}
	return &ownLabeller{engine, table, thread, engine.NewSearcher(thread), task}, nil
}

func (l *ownLabeller) close() {
	l.table.Close()
	l.engine.Close()
}

func (l *ownLabeller) label(position *chess.Position, moves []chess.Move) ([]line, error) {
	if moves == nil {
		moves = position.LegalMoves()
	}
	l.task.Setup, l.task.Moves = &game.Setup{FEN: position.FEN(), Chess960: true}, convert[game.Move](moves)
	result, err := split.Serial(l.searcher, l.thread, l.table, l.task, nil)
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
