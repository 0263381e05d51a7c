package schedule

import (
	"errors"
	"slices"
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// ticket is a job with the workers that are on it.
type ticket struct {
	wire.Job
	search *search
	job    *split.Assignment // nil for a whole position or a question
	dead   bool

	crew    []*member // in the order that they came
	lanes   int       // workers that have ever come
	queued  int       // workers that have it next
	started time.Duration
}

func (q *search) issue(job wire.Job) *ticket {
	s := q.scheduler
	s.lastJob++
	s.totals.JobsIssued++
	job.ID, job.Search = s.lastJob, q.id
	job.Sharing = q.sharing()
	if q.Limits.Nodes > 0 && !q.alone() && len(q.crew) > 1 {
		job.ReportNodes = q.Limits.Nodes/nodeReports + 1
	}
	t := &ticket{Job: job, search: q}
	q.tickets = append(q.tickets, t)
	return t
}

// issueWhole makes a job of the whole position, from where the search stands.
func (q *search) issueWhole() *ticket {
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
	return q.issue(wire.Job{Whole: &wire.Whole{Moves: q.Moves, MultiPV: q.MultiPV, Limits: limits, From: q.progress, Alone: q.alone()}})
}

func (t *ticket) jobFor(m *member) wire.Job {
	job := t.Job
	job.HelperIndex = m.lane
	if t != m.plan[0] {
		job.HelperIndex = t.lanes + t.queued - 1
	}
	return job
}

// syncTickets keeps a ticket for each of the tree's jobs, and no other.
func (q *search) syncTickets() {
	jobs := q.deepening.Jobs()
	q.kill(func(t *ticket) bool { return !slices.Contains(jobs, t.job) })
	// The tree keeps its jobs in order, and adds new ones at the end.
	for _, job := range jobs[len(q.tickets):] {
		q.issue(wire.Job{Work: &job.Work}).job = job
	}
}

func (q *search) kill(unwanted func(*ticket) bool) {
	q.tickets = slices.DeleteFunc(q.tickets, func(t *ticket) bool {
		t.dead = unwanted(t)
		return t.dead
	})
}

// dropTickets gives up the running iteration. The tables keep most of its work.
func (q *search) dropTickets() {
	q.kill(func(*ticket) bool { return true })
	q.deepening = nil
}

func (t *ticket) check(result *wire.Result) error {
	switch {
	case result.Error != "":
		return errors.New(result.Error)
	case t.Work != nil:
		if result.Outcome == nil || result.Alpha != t.Work.Node.Alpha || result.Beta != t.Work.Node.Beta {
			return errors.New("its result is for another window")
		}
		return t.Work.Check(result.Outcome)
	case t.Whole != nil:
		if result.Progress == nil || len(result.Progress.Lines) == 0 || result.Failure != nil && len(result.Failure.PV) == 0 {
			return errors.New("its result has no line")
		}
		return split.CheckProgress(result.Progress, t.Whole.Moves)
	}
	return nil
}

// scaled counts the helpers' nodes into an outcome, as if each did as much as
// the winner: that is what the subtree will cost next time.
func (t *ticket) scaled(outcome *split.Outcome) split.Outcome {
	workers, scaled := uint64(max(len(t.crew), 1)), *outcome
	scaled.Nodes *= workers
	scaled.Expanding *= workers
	scaled.Scouts = slices.Clone(outcome.Scouts)
	for i := range scaled.Scouts {
		scaled.Scouts[i].Nodes *= workers
	}
	return scaled
}

// seat puts a ticket at the head of a worker's plan.
func (s *Scheduler) seat(m *member, t *ticket) {
	s.rise(m)
	m.plan = slices.DeleteFunc(m.plan, func(other *ticket) bool { return other == t })
	m.plan = slices.Insert(m.plan, 0, t)
	if len(t.crew) == 0 {
		t.started = s.now
	}
	m.lane, m.seat, m.seated = t.lanes, t, s.now
	t.crew, t.lanes = append(t.crew, m), t.lanes+1
}

// rise takes a worker off the job that it is on.
func (s *Scheduler) rise(m *member) {
	t := m.seat
	if t == nil {
		return
	}
	m.seat = nil
	m.plan = slices.DeleteFunc(m.plan, func(other *ticket) bool { return other == t })
	t.crew = slices.DeleteFunc(t.crew, func(other *member) bool { return other == m })
	if q := t.search; q.Trace && s.now > m.seated && len(q.result.Trace) < maxSpans {
		q.result.Trace = append(q.result.Trace, Span{m.Worker, m.seated - q.arrived, s.now - q.arrived, t.describe(), m.lane})
	}
	if !t.dead && len(t.crew) == 0 && !m.present() {
		t.Attempt++
		s.totals.JobsReissued++
	}
}

// unseat clears a worker's plan of jobs that are over, or no longer its
// search's. It then goes on to its next, as the worker itself does.
func (s *Scheduler) unseat(m *member) {
	stale := func(t *ticket) bool { return t.dead || t.search != m.search }
	if m.seat != nil && stale(m.seat) {
		s.rise(m)
	}
	m.plan = slices.DeleteFunc(m.plan, stale)
	if m.seat == nil && len(m.plan) > 0 {
		s.seat(m, m.plan[0])
	}
}
