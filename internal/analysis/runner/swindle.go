package runner

import (
	"context"
	"slices"
	"time"

	"brethren/coordinator"
	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/game/variants"
)

// swindle runs an ordinary search for part of the time, then studies the opponent's mistakes.
func (r *Runner) swindle(ctx context.Context, limits game.Limits) (api.Report, error) {
	first, err := r.search(ctx, swindle.SearchLimits(limits), r.resumed())
	if err != nil || first.Depth == 0 {
		return r.convert(&first), err
	}
	began := time.Now()
	task := swindle.Task{
		Setup: r.root.Setup, Moves: r.root.Moves, Mode: r.root.Swindle, Mistakes: r.root.Mistakes, Limits: limits,
		Searched: first.Progress, Nodes: first.Nodes, Elapsed: r.OnClock(first.Elapsed),
	}
	if len(first.Ranking) > 0 && len(first.TablebaseWorkers) == 0 {
		task.Moves = first.Ranking.Moves() // without the tables, a study cannot tell which others lose
	}
	study := func(ctx context.Context, question []byte) ([]byte, game.Counts, error) {
		return r.coordinator.Study(ctx, r.root.Setup, question, Priorities[r.request.Priority], first.TablebaseWorkers...)
	}
	choice, err := swindle.Choose(ctx, study, task, func(choice swindle.Choice) {
		r.publish(r.convertChoice(api.Update, first, &choice, time.Since(began)))
	})
	if err != nil {
		r.Warn(err.Error()) // the choice still has the ordinary search's move
	}
	result := r.convertChoice(api.Result, first, &choice, time.Since(began))
	switch {
	case !limits.Infinite || ctx.Err() != nil:
	case choice.Winning:
		r.spent = result
		last, err := r.search(ctx, limits, &first.Progress)
		return r.convert(&last), err
	default:
		<-ctx.Done()
	}
	return result, nil
}

// convertChoice reports the study's lines, with its time and counts added to the ordinary search's.
func (r *Runner) convertChoice(kind api.Type, searched coordinator.Report, choice *swindle.Choice, took time.Duration) api.Report {
	searched.Add(choice.Counts)
	searched.Elapsed += took
	report := r.convert(&searched)
	report.Type, report.Horizon, report.Lines = kind, choice.Horizon, []api.Line{}
	for _, studied := range choice.Lines[:min(len(choice.Lines), r.request.MultiPV)] {
		if len(searched.Ranking) > 0 && len(searched.TablebaseWorkers) == 0 { // only the client has the tables
			move := studied.PV[0]
			studied.Score, studied.E0 = searched.Ranking.Clamp(move, studied.Score), searched.Ranking.Clamp(move, studied.E0)
			if studied.Trap == nil {
				studied.E1 = studied.E0
			}
		}
		if line, ok := r.root.Line(studied.Line); ok {
			line.E0, line.E1 = new(variants.Score(studied.E0)), new(variants.Score(studied.E1))
			line.Trap = r.trap(studied.Trap)
			report.Lines = append(report.Lines, line)
		}
	}
	r.finishLines(&report)
	return report
}

func (r *Runner) trap(trap *swindle.Trap) *api.Trap {
	if trap == nil {
		return nil
	}
	pv, san := r.root.Notation(slices.Concat(trap.Lead, []game.Move{trap.Reply}, trap.Refutation))
	if len(pv) <= len(trap.Lead) {
		return nil
	}
	return &api.Trap{PV: pv, SAN: san, Mistake: len(trap.Lead)}
}
