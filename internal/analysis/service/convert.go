package service

import (
	"fmt"
	"math"
	"slices"
	"time"

	"brethren/coordinator"
	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/game/variants"
)

var reportTypes = map[coordinator.Kind]api.Type{
	coordinator.Waiting: api.Waiting, coordinator.Update: api.Update,
	coordinator.Iteration: api.Iteration, coordinator.Result: api.Result,
}

// convert puts the coordinator's report in users' terms.
func (r *runner) convert(from *coordinator.Report) api.Report {
	report := r.blank(reportTypes[from.Kind])
	elapsed := from.Elapsed + api.Duration(r.spent.TimeMS)
	report.Depth, report.SelDepth = int(from.Depth), max(from.SelDepth, int(from.Depth))
	report.TimeMS, report.Nodes = elapsed.Milliseconds(), from.Nodes+r.spent.Nodes
	if elapsed > 0 {
		report.NPS = uint64(float64(report.Nodes) / elapsed.Seconds())
	}
	report.EBF, report.EBF2, report.MeanBranching = rounded(from.EBF), rounded(from.EBF2), rounded(from.MeanBranching)
	report.TablebaseHits, report.HashFull = from.TablebaseHits+r.spent.TablebaseHits, from.HashFull
	report.Hash = api.HashTraffic{Stores: from.Hash.Stores, Probes: from.Hash.Probes, Hits: from.Hash.Hits}
	for _, worker := range from.Workers {
		report.Workers = append(report.Workers, api.WorkerShare{
			Name: worker.Name, Threads: worker.Threads, Nodes: worker.Nodes, Jobs: worker.Jobs, Busy: rounded(worker.Busy),
		})
	}
	for _, found := range from.Lines {
		if line, ok := r.root.line(found); ok {
			if r.root.mode != swindle.Off { // no mistake lies within a horizon of zero
				line.E0, line.E1 = new(line.Score), new(line.Score)
			}
			report.Lines = append(report.Lines, line)
		}
	}
	r.finishLines(&report)
	if at := slices.Index(from.Order, from.CurrentMove); from.Kind == coordinator.Update && at >= 0 && slices.Contains(r.root.moves, from.CurrentMove) {
		report.CurrentMove, report.CurrentMoveNumber = r.root.board.Coordinates(from.CurrentMove), at+1
	}
	if from.Kind == coordinator.Waiting {
		report.Place, report.Message = from.Place, waitingMessage(from.Place)
	} else if r.evaluator == "" && !r.request.Whole {
		r.evaluator = r.service.config.Coordinator.Status().Evaluator
	}
	report.Engine, report.Evaluator = from.Engine, r.evaluator
	return report
}

func (r *runner) finishLines(report *api.Report) {
	report.Lines = report.Lines[:min(len(report.Lines), r.request.MultiPV)]
	if len(report.Lines) > 0 {
		report.BestMove = new(report.Lines[0].Move)
	}
}

func waitingMessage(place int) string {
	if place == 0 {
		return "waiting: " + api.NoWorkers
	}
	return fmt.Sprintf("waiting: the cluster is busy, and this search has place %d in the queue", place)
}

// convertChoice adds a study, which has taken so long, to the ordinary search before it.
func (r *runner) convertChoice(kind api.Type, searched coordinator.Report, choice *swindle.Choice, took time.Duration) api.Report {
	searched.Add(choice.Counts)
	searched.Elapsed += took
	searched.Lines = nil
	report := r.convert(&searched)
	report.Type, report.Horizon = kind, choice.Horizon
	for _, studied := range choice.Lines[:min(len(choice.Lines), r.request.MultiPV)] {
		if line, ok := r.root.line(studied.Line); ok {
			line.E0, line.E1 = new(variants.Score(studied.E0)), new(variants.Score(studied.E1))
			line.Trap = r.root.trap(studied.Trap)
			report.Lines = append(report.Lines, line)
		}
	}
	r.finishLines(&report)
	return report
}

func (r *root) trap(trap *swindle.Trap) *api.Trap {
	if trap == nil {
		return nil
	}
	pv, san := r.notation(slices.Concat(trap.Lead, []game.Move{trap.Reply}, trap.Refutation))
	if len(pv) <= len(trap.Lead) {
		return nil
	}
	return &api.Trap{PV: pv, SAN: san, Mistake: len(trap.Lead)}
}

// rounded keeps three decimals. JSON has no infinity.
func rounded(x float64) float64 {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return math.Round(x*1000) / 1000
}
