package datagen

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"brethren/internal/chess"
	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
)

// line is a labeller's score for the side to move, with the moves that earn it.
type line struct {
	score game.Score
	moves []chess.Move // never empty
	exact bool         // a node limit may leave only a bound
}

// labeller searches positions that have a legal move.
type labeller interface {
	// label searches some moves, or all if there are none, and returns at least
	// one line, best first.
	label(position *chess.Position, moves []chess.Move) ([]line, error)
	Close()
}

func startLabeller(ctx context.Context, config *Config) (labeller, error) {
	if config.Engine == "" {
		return startOwnLabeller(config)
	}
	return startUCILabeller(ctx, config)
}

// uciLabeller is another engine.
type uciLabeller struct {
	engine *uciclient.Process
	search uciclient.Search
}

func startUCILabeller(ctx context.Context, config *Config) (*uciLabeller, error) {
	engine, err := uciclient.Start(ctx, uciclient.Config{Path: config.Engine, Args: config.EngineArgs})
	if err != nil {
		return nil, err
	}
	options := []uciclient.Option{{Name: "UCI_Chess960", Value: "true"}}
	if engine.HasOption("Hash") {
		options = append(options, uciclient.Option{Name: "Hash", Value: "2"}) // it stays in the processor's cache
	}
	if config.Lines > 1 {
		options = append(options, uciclient.Option{Name: "MultiPV", Value: strconv.Itoa(config.Lines)})
	}
	for _, option := range append(options, config.EngineOptions...) {
		if err := engine.SetOption(option.Name, option.Value); err != nil {
			engine.Close()
			return nil, err
		}
	}
	return &uciLabeller{engine, uciclient.Search{Depth: config.Depth, Nodes: config.Nodes, Timeout: 10 * time.Minute}}, nil
}

func (l *uciLabeller) Close() { l.engine.Close() }

func (l *uciLabeller) label(position *chess.Position, moves []chess.Move) ([]line, error) {
	l.search.FEN, l.search.SearchMoves = position.FEN(), l.search.SearchMoves[:0]
	for _, move := range moves {
		l.search.SearchMoves = append(l.search.SearchMoves, move.String())
	}
	result, err := l.engine.Go(context.Background(), l.search) // a stopped search would give a poor label
	if err != nil {
		return nil, fmt.Errorf("%s at %s: %w", l.engine.Name(), l.search.FEN, err)
	}
	lines := make([]line, 0, len(result.Lines))
	for _, info := range result.Lines {
		found := line{score: game.Score(min(max(info.Score, -int(game.MaxEval)), int(game.MaxEval)))}
		found.exact = !info.LowerBound && !info.UpperBound
		if info.IsMate && info.Score > 0 {
			found.score = game.Mate
		} else if info.IsMate {
			found.score = -game.Mate
		}
		at := *position
		for _, text := range info.PV {
			move, err := at.ParseMove(text)
			if err != nil {
				return nil, fmt.Errorf("%s at %s: %w", l.engine.Name(), l.search.FEN, err)
			}
			found.moves = append(found.moves, move)
			at.Make(move, &at)
		}
		if len(found.moves) > 0 {
			lines = append(lines, found)
		}
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s gave no score with a line at %s", l.engine.Name(), l.search.FEN)
	}
	return lines, nil
}
