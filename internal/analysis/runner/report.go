package runner

import (
	"cmp"
	"fmt"
	"slices"

	"brethren/coordinator"
	"brethren/internal/api"
	"brethren/internal/game/swindle"
)

var reportTypes = map[coordinator.Kind]api.Type{
	coordinator.Waiting: api.Waiting, coordinator.Update: api.Update,
	coordinator.Iteration: api.Iteration, coordinator.Result: api.Result,
}

// Blank returns a report of this search with nothing found yet.
func (r *Runner) Blank(kind api.Type) api.Report {
	return api.Report{
		Type: kind, ID: r.request.ID, FEN: r.root.FEN, Engine: cmp.Or(r.engine, r.request.Engine, api.OwnEngine),
		Lines: []api.Line{}, Workers: []api.WorkerShare{},
	}
}

// Warn publishes a warning.
func (r *Runner) Warn(message string) {
	report := r.Blank(api.Warning)
	report.Message = message
	r.publish(report)
}

// convert turns the coordinator's report into a client's.
func (r *Runner) convert(from *coordinator.Report) api.Report {
	report := r.Blank(reportTypes[from.Kind])
	elapsed := from.Elapsed + api.Duration(r.spent.TimeMS)
	report.Depth, report.SelDepth = int(from.Depth), max(from.SelDepth, int(from.Depth))
	report.TimeMS, report.Nodes = elapsed.Milliseconds(), from.Nodes+r.spent.Nodes
	if elapsed > 0 {
		report.NPS = uint64(float64(report.Nodes) / elapsed.Seconds())
	}
	report.EBF, report.EBF2, report.MeanBranching = api.Rounded(from.EBF), api.Rounded(from.EBF2), api.Rounded(from.MeanBranching)
	report.TablebaseHits, report.HashFull = from.TablebaseHits+r.spent.TablebaseHits, from.HashFull
	report.Hash = api.HashTraffic{Stores: from.Hash.Stores, Probes: from.Hash.Probes, Hits: from.Hash.Hits}
	for _, worker := range from.Workers {
		report.Workers = append(report.Workers, api.WorkerShare{
			Name: worker.Name, Threads: worker.Threads, Nodes: worker.Nodes, Jobs: worker.Jobs, Busy: api.Rounded(worker.Busy),
		})
	}
	for _, found := range from.Lines {
		if line, ok := r.root.Line(found); ok {
			if r.root.Swindle != swindle.Off { // until the study begins, both scores are the ordinary one
				line.E0, line.E1 = new(line.Score), new(line.Score)
			}
			report.Lines = append(report.Lines, line)
		}
	}
	r.finishLines(&report)
	if report.Searched() {
		progress := from.Progress
		progress.Lines = progress.Lines[:min(len(progress.Lines), r.request.MultiPV)]
		checkpoint := r.root.NewCheckpoint(progress, &report)
		checkpoint.ExactClock = checkpoint.ExactClock || r.resume != nil && r.resume.ExactClock
		checkpoint.Ranked = len(from.Ranking) > 0 || r.resume != nil && r.resume.Ranked && report.Depth <= r.ResumedDepth()
		report.Checkpoint = checkpoint.Encode()
	}
	if at := slices.Index(from.Order, from.CurrentMove); from.Kind == coordinator.Update && at >= 0 && slices.Contains(r.root.Moves, from.CurrentMove) {
		report.CurrentMove, report.CurrentMoveNumber = r.root.Board.Coordinates(from.CurrentMove), at+1
	}
	if from.Kind == coordinator.Waiting {
		report.Place, report.Message = from.Place, r.waitingMessage(from.Place)
	} else if r.evaluator == "" {
		r.evaluator = r.coordinator.Evaluator()
	}
	if from.Kind == coordinator.Waiting && from.Place > 0 && from.Message != "" {
		report.Message = "waiting: " + from.Message
	}
	report.Engine = cmp.Or(from.Engine, report.Engine)
	if report.Engine == api.OwnEngine {
		report.Evaluator = cmp.Or(r.evaluator, r.resumedEvaluator) // a cluster without workers names none
	}
	return report
}

func (r *Runner) finishLines(report *api.Report) {
	report.Lines = report.Lines[:min(len(report.Lines), r.request.MultiPV)]
	if len(report.Lines) > 0 {
		report.BestMove = new(report.Lines[0].Move)
	}
}

func (r *Runner) waitingMessage(place int) string {
	if place == 0 {
		return "waiting: " + api.WhyNoWorkers(r.coordinator.Diagnose())
	}
	return fmt.Sprintf("waiting: the cluster is busy, and this search has place %d in the queue", place)
}
