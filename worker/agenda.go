package worker

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"brethren/internal/game"
	"brethren/wire"
)

// agenda is the worker's side of its talk with the coordinator: the plan that
// it follows, and what it has to report.
type agenda struct {
	link     *link
	exchange *exchange
	log      *slog.Logger
	wake     chan struct{} // the plan has changed

	mu       sync.Mutex
	header   wire.Report // what every report repeats
	jobs     []wire.Job
	results  map[uint64]wire.Result // by job
	searches map[uint64]*search
	running  *run
	latest   *search // that traffic is booked to
	total    wire.Effort
	owed     bool // a report, once the worker is idle

	beacon wire.Beacon
	heard  time.Time // the beacon
	alive  time.Time // when the coordinator was last heard in any way
	reason string    // why the worker waits
}

// search is what a worker keeps of a search that it takes part in.
type search struct {
	setup game.Setup
	tally wire.Tally
}

// run is a job in progress.
type run struct {
	wire.Job
	epoch  uint64 // of the coordinator that gave it
	search *search
	ctx    context.Context
	cancel context.CancelFunc

	booked     time.Time // up to which the search's tally has its time
	unreported uint64    // nodes
}

const noCoordinator = "no coordinator has been heard on the broker"

func newAgenda(header wire.Report, link *link, exchange *exchange, log *slog.Logger) *agenda {
	return &agenda{
		link: link, exchange: exchange, log: log, wake: make(chan struct{}, 1), header: header,
		results: map[uint64]wire.Result{}, searches: map[uint64]*search{}, reason: noCoordinator,
	}
}

// follow takes in a plan, unless a later one came first.
func (a *agenda) follow(plan *wire.Plan) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.header.Leaving || plan.Epoch == a.header.Epoch && plan.Seq <= a.header.Ack {
		return
	}
	for _, root := range plan.Roots {
		if a.searches[root.Search] == nil {
			a.searches[root.Search] = &search{setup: root.Setup, tally: wire.Tally{Search: root.Search}}
		}
	}
	if slices.ContainsFunc(plan.Jobs, func(j wire.Job) bool { return a.searches[j.Search] == nil }) {
		return // the coordinator sees that it was not taken, and sends the set-up
	}
	maps.DeleteFunc(a.searches, func(id uint64, _ *search) bool {
		return !slices.Contains(plan.Searches, id) && !slices.ContainsFunc(plan.Jobs, func(j wire.Job) bool { return j.Search == id })
	})
	a.obey(plan.Epoch)
	a.header.Ack, a.alive = plan.Seq, time.Now()
	a.exchange.settle(plan.Settled, plan.Private)
	a.replace(plan.Jobs)
}

// obey drops the jobs of any other coordinator: each numbers its own from one.
func (a *agenda) obey(epoch uint64) {
	if epoch != a.header.Epoch {
		a.header.Epoch, a.header.Ack = epoch, 0
		a.replace(nil)
	}
}

func (a *agenda) replace(jobs []wire.Job) {
	a.jobs, a.owed = jobs, true
	maps.DeleteFunc(a.results, func(id uint64, _ wire.Result) bool {
		return !slices.ContainsFunc(jobs, func(j wire.Job) bool { return j.ID == id })
	})
	if next := a.unfinished(); a.running != nil && (next == nil || next.ID != a.running.ID) {
		a.running.cancel()
	}
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

func (a *agenda) unfinished() *wire.Job {
	for i := range a.jobs {
		if result, ok := a.results[a.jobs[i].ID]; !ok || result.Interim {
			return &a.jobs[i]
		}
	}
	return nil
}

// dismissed reports a plan without jobs.
func (a *agenda) dismissed() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.jobs) == 0
}

// next starts the plan's first unfinished job, if there is one.
func (a *agenda) next(ctx context.Context) *run {
	a.mu.Lock()
	defer a.mu.Unlock()
	next := a.unfinished()
	if next == nil {
		if a.owed {
			a.report(false)
		}
		return nil
	}
	a.running = &run{Job: *next, epoch: a.header.Epoch, search: a.searches[next.Search], booked: time.Now()}
	a.running.ctx, a.running.cancel = context.WithCancel(ctx)
	a.book(wire.Effort{})
	a.latest = a.running.search
	a.book(wire.Effort{Jobs: 1})
	return a.running
}

// finish ends the running job. One that was cut short has no result.
func (a *agenda) finish(r *run, result *wire.Result) {
	a.mu.Lock()
	defer a.mu.Unlock()
	r.cancel()
	a.book(wire.Effort{})
	a.running, a.owed = nil, true
	if result != nil {
		a.post(r, *result, true)
	}
}

// progress keeps a running job's latest result, and may report it at once.
func (a *agenda) progress(r *run, result wire.Result, urgent bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	result.Interim = true
	a.post(r, result, urgent)
}

func (a *agenda) post(r *run, result wire.Result, urgent bool) {
	if r.epoch != a.header.Epoch {
		return
	}
	result.Job, result.Attempt = r.ID, r.Attempt
	a.results[r.ID] = result
	if urgent {
		a.report(false)
	}
}

// account adds a thread's work to the running job's search.
func (a *agenda) account(r *run, effort wire.Effort, rootMove game.Move) {
	a.mu.Lock()
	defer a.mu.Unlock()
	r.search.tally.Effort.Add(effort)
	a.total.Add(effort)
	if rootMove != game.NoMove {
		r.search.tally.RootMove = rootMove
	}
	r.unreported += effort.Nodes
	if r.ReportNodes > 0 && r.unreported >= r.ReportNodes {
		r.unreported = 0
		a.report(false)
	}
}

// book adds effort, with the time and traffic since the last call, to the latest search.
func (a *agenda) book(effort wire.Effort) {
	effort.Traffic = a.link.take()
	if r := a.running; r != nil {
		now := time.Now()
		effort.Busy, r.booked = now.Sub(r.booked), now
	}
	a.total.Add(effort)
	if a.latest != nil {
		a.latest.tally.Effort.Add(effort)
	}
}

func (a *agenda) report(withVitals bool) {
	a.book(wire.Effort{})
	a.header.Seq++
	report := a.header
	report.Idle = a.running == nil && a.unfinished() == nil
	a.owed = a.owed && !report.Idle
	if !a.heard.IsZero() && a.beacon.Epoch == report.Epoch {
		report.Echo = a.beacon.Sent + time.Since(a.heard)
	}
	for _, j := range a.jobs {
		if result, ok := a.results[j.ID]; ok {
			report.Results = append(report.Results, result)
		}
	}
	for _, s := range a.searches {
		report.Tallies = append(report.Tallies, s.tally)
	}
	if withVitals {
		report.Vitals = new(a.exchange.vitals(a.total))
	}
	a.link.send(wire.ReportSubject, &report)
}

// heartbeat reports, after dropping the jobs of a coordinator that has gone.
// It says whether the worker is busy.
func (a *agenda) heartbeat() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.alive.IsZero() && time.Since(a.alive) > orphanTime {
		a.alive, a.header.Ack = time.Time{}, 0
		a.wait(noCoordinator)
		a.replace(nil)
	}
	a.report(true)
	return a.running != nil
}

// hear takes in a beacon, and greets a coordinator that is new.
func (a *agenda) hear(beacon *wire.Beacon) {
	a.mu.Lock()
	defer a.mu.Unlock()
	fresh := beacon.Epoch != a.beacon.Epoch
	a.beacon, a.heard, a.alive = *beacon, time.Now(), time.Now()
	a.obey(beacon.Epoch)
	a.wait(wire.Mismatch(a.header.Version, a.header.Evaluator, beacon.Version, beacon.Evaluator))
	if fresh {
		a.report(true)
	}
}

func (a *agenda) wait(reason string) {
	switch reason {
	case a.reason:
	case "":
		a.log.Info("ready for work")
	default:
		a.log.Warn("waiting aside", "reason", reason)
	}
	a.reason = reason
}

func (a *agenda) leave() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.header.Leaving {
		a.header.Leaving = true
		a.replace(nil)
		a.report(true)
	}
}

func (a *agenda) status() Status {
	a.mu.Lock()
	defer a.mu.Unlock()
	status := Status{State: "idle", Vitals: a.exchange.vitals(a.total)}
	switch {
	case a.running != nil:
		status.State = "searching"
	case a.reason != "":
		status.State, status.Reason = "waiting", a.reason
	}
	return status
}
