package schedule

import (
	"time"

	"brethren/internal/game"
	"brethren/wire"
)

// Status is the state of the cluster.
type Status struct {
	Evaluator string
	Workers   []WorkerStatus
	Searches  []SearchStatus
	// QueuedSearches have no worker, and QueuedJobs are ready but not started.
	QueuedSearches, QueuedJobs int
	NPS                        float64
	Totals
}

// Totals count from the coordinator's start.
type Totals struct {
	Searches                               uint64
	JobsIssued, JobsFinished, JobsReissued uint64
	Effort                                 wire.Effort
}

// WorkerStatus is the state of one worker.
type WorkerStatus struct {
	Name    string
	Threads int
	// State is "searching" or "idle" if the worker is Ready, and otherwise
	// "waiting", "leaving" or "lost", with a Reason.
	State, Reason   string
	Ready           bool
	Evaluator       string
	Engine          string // that it was started with
	TablebasePieces int
	NPS             float64 // over the last sample
	Speed           float64 // nodes per second when it is busy
	Busy            float64 // the fraction of the last sample in which it was busy
	RoundTrip       time.Duration
	wire.Vitals
}

// SearchStatus is the state of one search.
type SearchStatus struct {
	ID       uint64
	Priority Priority
	Workers  int
	Depth    game.Depth
	Nodes    uint64
	Elapsed  time.Duration
}

// Status describes the cluster.
func (s *Scheduler) Status() Status {
	status := Status{Evaluator: s.evaluator, Totals: s.totals}
	for _, m := range s.members {
		worker := WorkerStatus{
			Name: m.Worker, Threads: m.Threads, Ready: s.ready(m), Evaluator: m.Evaluator,
			Engine: m.engine(), TablebasePieces: m.TablebasePieces, Speed: m.speed, RoundTrip: m.roundTrip, Vitals: m.vitals,
		}
		worker.State, worker.Reason = s.stateOf(m)
		if worker.Ready {
			worker.NPS, worker.Busy = m.speed*m.load, m.load
		}
		status.NPS += worker.NPS
		status.Workers = append(status.Workers, worker)
	}
	for _, q := range s.searches {
		status.Searches = append(status.Searches, SearchStatus{q.id, q.Priority, len(q.workers), q.progress.Depth, q.effort().Nodes, q.elapsed})
		if q.phase == searching && len(q.workers) == 0 {
			status.QueuedSearches++
		}
		for _, j := range q.jobs {
			if len(j.workers) == 0 {
				status.QueuedJobs++
			}
		}
	}
	return status
}

func (s *Scheduler) stateOf(m *member) (state, reason string) {
	switch {
	case m.Leaving:
		return "leaving", "it was asked to stop"
	case m.lost:
		return "lost", "it has not been heard for " + (s.now - m.heard).Round(100*time.Millisecond).String()
	case !s.ready(m):
		return "waiting", wire.Mismatch(m.Version, m.Evaluator, wire.Version, s.evaluator)
	case len(m.plan) > 0:
		return "searching", ""
	}
	return "idle", ""
}

// Present names the workers that hold tables and can be asked about them.
func (s *Scheduler) Present() (names []string) {
	for _, m := range s.members {
		if m.present() {
			names = append(names, m.Worker)
		}
	}
	return names
}
