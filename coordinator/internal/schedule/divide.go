package schedule

import (
	"slices"

	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Other engines share no table, so their workers divide the root's moves with searchmoves.
//
// One worker searches to split.DivisionDepth, and then a split.Division takes over. A single line is not
// divided: scores from separate tables differ by more than good moves do, and choosing by them loses games.

// maxEngines is how many workers can divide the search.
func (q *search) maxEngines() int {
	if q.MultiPV < 2 || q.Limits.Nodes > 0 || q.engineIgnoresSearchMoves() { // one engine makes better use of a fixed number of nodes
		return 1
	}
	return min(len(q.task.Moves), q.MultiPV+spareEngines)
}

func (q *search) engineIgnoresSearchMoves() bool {
	return slices.ContainsFunc(q.scheduler.engines, func(e knownEngine) bool { return e.name == q.engine && e.ignoresSearchMoves })
}

// parts returns the division's parts, or none if one worker searches all the moves instead.
func (q *search) parts() []split.Part {
	if len(q.workers) < 2 || q.progress.Depth < split.DivisionDepth || len(q.progress.Lines) < min(q.MultiPV, len(q.task.Moves)) {
		q.dropDivision()
		return nil
	}
	if q.division == nil {
		q.division = split.NewDivision(q.task, q.progress)
	}
	return q.division.Parts(len(q.workers))
}

func (q *search) dropDivision() {
	q.cancelWhere(func(j *liveJob) bool { return j.part != nil })
	q.division = nil
}

// assignParts gives each worker of another engine its job.
func (q *search) assignParts() {
	s := q.scheduler
	if q.Priority != Game && q.MultiPV > 1 && len(q.workers) == 1 && q.engineIgnoresSearchMoves() && s.threadsOf(q.engine) > q.workers[0].Threads {
		q.warn(q.engine + " ignores searchmoves, so only one worker can search this position")
	}
	parts := q.parts()
	whole := len(parts) == 0
	q.cancelWhere(func(j *liveJob) bool {
		return len(j.workers) == 0 || j.part == nil && !whole || j.part != nil && !slices.ContainsFunc(parts, j.part.Equal)
	})
	for _, m := range q.workers {
		s.prunePlan(m)
	}
	idle := slices.DeleteFunc(slices.Clone(q.workers), func(m *member) bool { return m.current != nil })
	if whole && len(idle) > 0 && !slices.ContainsFunc(q.jobs, func(j *liveJob) bool { return j.part == nil }) {
		s.startJob(idle[0], q.issueWhole())
		idle = idle[1:]
	}
	for _, part := range parts {
		if len(idle) > 0 && !slices.ContainsFunc(q.jobs, func(j *liveJob) bool { return j.part != nil && j.part.Equal(part) }) {
			j := q.issueWhole()
			j.part, j.Whole.Moves, j.Whole.MultiPV = &part, part.Moves, part.Lines
			s.startJob(idle[0], j)
			idle = idle[1:]
		}
	}
	if !whole && !slices.ContainsFunc(q.jobs, func(j *liveJob) bool { return !j.finished }) {
		q.progress = q.division.Final()
		q.end()
	}
}

// takePart handles the progress of one part of a division.
func (q *search) takePart(j *liveJob, result *wire.Result) {
	j.finished = !result.Interim
	event := q.division.Take(*j.part, *result.Progress, j.finished)
	q.progress, q.failure = q.division.Progress(), nil
	q.rootChanged(event)
}
