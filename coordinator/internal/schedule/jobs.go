package schedule

import (
	"errors"
	"slices"
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// liveJob is a job that the search is waiting for, with the workers that are on it.
type liveJob struct {
	wire.Job
	search     *search
	assignment *split.Assignment // nil for a whole position or a question
	part       *split.Part       // set for a part of a division
	finished   bool              // a part keeps its worker until the division changes
	cancelled  bool

	// The last progress of a whole position.
	depth game.Depth
	best  game.Move

	workers []*member // in the order that they joined
	joined  int       // workers that have ever joined, which is the next helper index
	queued  int       // workers that have it next
	started time.Duration
}

func (q *search) issue(job wire.Job) *liveJob {
	s := q.scheduler
	s.lastJob++
	s.totals.JobsIssued++
	job.ID, job.Search = s.lastJob, q.id
	job.Sharing = q.sharing()
	if q.Limits.Nodes > 0 && !q.alone() && len(q.workers) > 1 {
		job.ReportNodes = q.Limits.Nodes/nodeReports + 1
	}
	j := &liveJob{Job: job, search: q}
	q.jobs = append(q.jobs, j)
	return j
}

// issueWhole makes a job of the whole position, which continues from the search's progress.
func (q *search) issueWhole() *liveJob {
	if q.Question != nil {
		return q.issue(wire.Job{Question: q.Question})
	}
	limits := q.Limits
	if !q.alone() {
		limits = game.Limits{Depth: limits.Depth, Mate: limits.Mate, Nodes: limits.Nodes}
	}
	if limits.Nodes > 0 {
		limits.Nodes -= min(q.effort().Nodes, limits.Nodes-1)
	}
	if limits.Time > 0 {
		limits.Time = max(limits.Time-q.elapsed, 1)
	}
	whole := &wire.Whole{Moves: q.task.Moves, MultiPV: q.MultiPV, Limits: limits, Alone: q.alone(), Delegate: q.otherEngine()}
	if !whole.Delegate { // a UCI engine can only start from depth 1
		whole.From = q.progress
	}
	return q.issue(wire.Job{Whole: whole})
}

func (j *liveJob) jobFor(m *member) wire.Job {
	job := j.Job
	job.HelperIndex = m.helperIndex
	if j != m.plan[0] {
		job.HelperIndex = j.joined + j.queued - 1
	}
	return job
}

// syncJobs makes the live jobs match those of the split tree.
func (q *search) syncJobs() {
	jobs := q.deepening.Jobs()
	missing := make(map[*split.Assignment]bool, len(jobs))
	for _, job := range jobs {
		missing[job] = true
	}
	q.cancelWhere(func(j *liveJob) bool { return !missing[j.assignment] })
	for _, j := range q.jobs {
		delete(missing, j.assignment)
	}
	for _, job := range jobs {
		if missing[job] {
			q.issue(wire.Job{Work: &job.Work}).assignment = job
		}
	}
}

func (q *search) cancelWhere(unwanted func(*liveJob) bool) {
	q.jobs = slices.DeleteFunc(q.jobs, func(j *liveJob) bool {
		j.cancelled = unwanted(j)
		return j.cancelled
	})
}

// cancelJobs abandons the running iteration. The tables keep most of its work.
func (q *search) cancelJobs() {
	q.cancelWhere(func(*liveJob) bool { return true })
	q.deepening, q.division = nil, nil
}

func (j *liveJob) check(result *wire.Result) error {
	switch {
	case result.Error != "":
		return errors.New(result.Error)
	case j.Work != nil:
		if result.Outcome == nil || result.Alpha != j.Work.Node.Alpha || result.Beta != j.Work.Node.Beta {
			return errors.New("its result is for another window")
		}
		return j.Work.Check(result.Outcome)
	case j.Whole != nil:
		if result.Progress == nil || len(result.Progress.Lines) == 0 || result.Failure != nil && len(result.Failure.PV) == 0 {
			return errors.New("its result has no line")
		}
		return split.CheckProgress(result.Progress, j.Whole.Moves)
	}
	return nil
}

// scaled multiplies an outcome's nodes by the job's workers, assuming that each searched as much as the
// one that answered. That estimates what the subtree will cost next time.
func (j *liveJob) scaled(outcome *split.Outcome) split.Outcome {
	workers, scaled := uint64(max(len(j.workers), 1)), *outcome
	scaled.Nodes *= workers
	scaled.Expanding *= workers
	scaled.Scouts = slices.Clone(outcome.Scouts)
	for i := range scaled.Scouts {
		scaled.Scouts[i].Nodes *= workers
	}
	return scaled
}

// startJob makes a job the first in a worker's plan.
func (s *Scheduler) startJob(m *member, j *liveJob) {
	s.leaveJob(m)
	m.plan = slices.DeleteFunc(m.plan, func(other *liveJob) bool { return other == j })
	m.plan = slices.Insert(m.plan, 0, j)
	if len(j.workers) == 0 {
		j.started = s.now
	}
	m.helperIndex, m.current, m.currentSince = j.joined, j, s.now
	j.workers, j.joined = append(j.workers, m), j.joined+1
}

// leaveJob takes a worker off the job that it is on.
func (s *Scheduler) leaveJob(m *member) {
	j := m.current
	if j == nil {
		return
	}
	m.current = nil
	m.plan = slices.DeleteFunc(m.plan, func(other *liveJob) bool { return other == j })
	j.workers = slices.DeleteFunc(j.workers, func(other *member) bool { return other == m })
	if q := j.search; q.Trace && s.now > m.currentSince && len(q.result.Trace) < maxSpans {
		q.result.Trace = append(q.result.Trace, Span{m.Worker, m.currentSince - q.arrived, s.now - q.arrived, j.describe(), m.helperIndex})
	}
	if !j.cancelled && len(j.workers) == 0 && !m.present() {
		s.totals.JobsReissued++
	}
}

// prunePlan removes the jobs that are cancelled, or belong to another search, from a worker's plan. The
// next job then becomes current, as it does on the worker itself.
func (s *Scheduler) prunePlan(m *member) {
	stale := func(j *liveJob) bool { return j.cancelled || j.search != m.search }
	if m.current != nil && stale(m.current) {
		s.leaveJob(m)
	}
	m.plan = slices.DeleteFunc(m.plan, stale)
	if m.current == nil && len(m.plan) > 0 {
		s.startJob(m, m.plan[0])
	}
}
