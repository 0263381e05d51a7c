package schedule

import (
	"slices"

	"brethren/internal/game"
)

// reportPlace tells the client its place in the queue when that changes. Far back, only a change of a
// sixteenth is reported; otherwise each search that ends would cost a report to every client.
func (q *search) reportPlace(place int) {
	const exactPlaces = 16
	if max(place-q.place, q.place-place) > place/exactPlaces {
		q.place = place
		q.emit(Waiting)
	}
}

// update sends periodic reports during a long iteration.
func (q *search) update() {
	if q.phase == searching && !q.alone() && len(q.workers) > 0 && q.elapsed-q.updated >= updateTime {
		q.emit(Update)
	}
}

// warn tells the client of something once.
func (q *search) warn(message string) {
	if message != "" && !slices.Contains(q.warned, message) && len(q.warned) < maxWarnings {
		q.warned = append(q.warned, message)
		q.send(Report{Kind: Warning, Message: message, Engine: q.engine})
	}
}

func (q *search) send(report Report) {
	q.scheduler.out.Reports = append(q.scheduler.out.Reports, Addressed[uint64, Report]{q.id, report})
}

func (q *search) emit(kind Kind) {
	var report Report
	progress := q.progress
	switch {
	case kind == Result:
		report = q.result
	case kind == Waiting:
		report.Message = q.waitReason
	case kind == Update && q.failure != nil && len(progress.Lines) > 0 && q.failure.PV[0] == progress.Lines[0].PV[0]:
		progress.Lines = slices.Concat([]game.Line{*q.failure}, progress.Lines[1:])
	}
	progress.Lines = q.Ranking.Apply(progress.Lines)
	report.Engine, report.Ranking = q.engine, q.Ranking
	effort := q.effort()
	if len(q.Ranking) > 0 {
		effort.TablebaseHits += uint64(len(q.Moves)) // the workers that search may have no tables
	}
	report.Kind, report.Place, report.Hash = kind, max(q.place, 0), effort.Traffic
	report.Iteration = q.meter.Describe(progress, effort.Counts, q.elapsed)
	for _, p := range q.participants {
		m, own := p.member, p.tally.Effort
		report.Workers = append(report.Workers, Contribution{
			Name: m.Worker, Threads: m.Threads, Nodes: own.Nodes, Jobs: own.Jobs,
			Busy: min(1, float64(own.Busy)/float64(max(q.elapsed, 1))), Behind: own.Behind, Traffic: own.Traffic,
		})
		if !q.otherEngine() {
			report.HashFull += m.vitals.HashFull
		}
		if report.CurrentMove == game.NoMove && m.search == q && slices.Contains(q.Moves, p.tally.RootMove) {
			report.CurrentMove = p.tally.RootMove
		}
	}
	report.HashFull /= max(len(q.participants), 1)
	q.updated = q.elapsed
	q.send(report)
}

// Tree describes a search's open PV nodes and its jobs.
func (s *Scheduler) Tree(id uint64) (tree Tree) {
	q := s.search(id)
	if q == nil {
		return tree
	}
	if q.deepening != nil {
		tree.Spine = q.deepening.Spine()
	}
	for _, j := range q.jobs {
		task := j.describe()
		for _, m := range j.workers {
			task.Workers = append(task.Workers, m.Worker)
		}
		tree.Tasks = append(tree.Tasks, task)
	}
	return tree
}

func (j *liveJob) describe() Task {
	if j.Question != nil {
		return Task{Kind: "study"}
	}
	if j.assignment == nil {
		task := Task{Kind: "whole", Depth: j.search.progress.Depth + 1, Alpha: -game.Infinite, Beta: game.Infinite}
		if j.part != nil {
			task.Kind, task.Moves = "part", j.part.Moves
		}
		return task
	}
	node := j.assignment.Node
	task := Task{Kind: "descend", Path: node.Path, Depth: node.Depth, Alpha: node.Alpha, Beta: node.Beta}
	for _, child := range j.assignment.Children {
		task.Kind, task.Moves = "scout", append(task.Moves, child.Move)
	}
	if !j.assignment.Urgent {
		task.Kind = "early"
	}
	return task
}
