package suite

import (
	"context"
	"time"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/engines/delegate"
	"brethren/internal/game"
	"brethren/internal/parallel/split"
)

// Solver is what a suite scores.
type Solver interface {
	Name() string
	Solve(ctx context.Context, position chess.Position, limits api.Limits) (api.Report, error)
}

// Cluster gives each position to all of a cluster's workers.
type Cluster struct{ api.Cluster }

// Name implements Solver.
func (Cluster) Name() string { return "Brethren" }

// Solve implements Solver.
func (c Cluster) Solve(ctx context.Context, position chess.Position, limits api.Limits) (api.Report, error) {
	request := api.Request{Position: api.Position{FEN: position.FEN(), Chess960: position.Chess960()}, Limits: limits}
	return api.Run(ctx, c.Cluster, request, nil)
}

// Peer gives each position to another engine.
type Peer struct{ *delegate.Delegate }

// Solve implements Solver.
func (p Peer) Solve(ctx context.Context, position chess.Position, limits api.Limits) (api.Report, error) {
	root := position.Public()
	report := api.Report{Type: api.Result, FEN: root.FEN(), Engine: p.Name()}
	if !position.HasMoves() {
		return report, nil
	}
	found, err := p.Search(ctx, split.Task{
		Setup: &game.Setup{FEN: report.FEN, Chess960: position.Chess960()}, Moves: root.Moves(),
		Limits: game.Limits{
			Time: time.Duration(limits.TimeMS) * time.Millisecond, Depth: game.Depth(limits.Depth), Nodes: limits.Nodes, Mate: limits.Mate,
		},
	}, nil)
	if err != nil {
		return report, err
	}
	line := lineOf(root, found.Lines[0])
	report.Lines, report.BestMove = []api.Line{line}, &line.Move
	report.Depth, report.SelDepth, report.TablebaseHits = int(found.Depth), found.SelDepth, found.TablebaseHits
	report.Nodes, report.TimeMS = found.Nodes, found.Elapsed.Milliseconds()
	report.NPS = uint64(float64(found.Nodes) / max(found.Elapsed, time.Millisecond).Seconds())
	return report, nil
}

func lineOf(position game.Position, found game.Line) api.Line {
	line := api.Line{Move: position.Coordinates(found.PV[0]), Score: api.Score{Value: int(found.Score)}}
	if found.Score.IsMate() {
		line.Score = api.Score{Value: found.Score.MateMoves(), Mate: true}
	}
	for _, move := range found.PV {
		line.PV, line.SAN = append(line.PV, position.Coordinates(move)), append(line.SAN, position.SAN(move))
		position = position.Play(move)
	}
	return line
}
