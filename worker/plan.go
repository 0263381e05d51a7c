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

// planState is the worker's side of the protocol with the coordinator: the plan that it follows, and the
// results and counts that it has to report.
type planState struct {
	link     *link
	exchange *exchange
	log      *slog.Logger
	wake     chan struct{} // the plan has changed

	mu        sync.Mutex
	header    wire.Report // what every report repeats
	jobs      []wire.Job
	results   map[uint64]wire.Result // by job
	searches  map[uint64]*search
	running   *runningJob
	latest    *search // the search that new traffic is counted for
	total     wire.Effort
	reportDue bool // once the worker is idle

	beacon wire.Beacon
	heard  time.Time // when the beacon arrived
	alive  time.Time // when the coordinator was last heard in any way
	reason string    // why the worker waits
}

// search is what a worker keeps of a search that it takes part in.
type search struct {
	setup game.Setup
	tally wire.Tally
}

// runningJob is a job in progress.
type runningJob struct {
	wire.Job
	epoch  uint64 // of the coordinator that gave it
	search *search
	ctx    context.Context
	cancel context.CancelFunc

	countedUntil time.Time // the search's tally includes the busy time up to here
	unreported   uint64    // nodes
}

const noCoordinator = "no coordinator has been heard on the broker"

func newPlanState(header wire.Report, link *link, exchange *exchange, log *slog.Logger) *planState {
	return &planState{
		link: link, exchange: exchange, log: log, wake: make(chan struct{}, 1), header: header,
		results: map[uint64]wire.Result{}, searches: map[uint64]*search{}, reason: noCoordinator,
	}
}

// follow adopts a plan, unless a later one arrived first.
func (p *planState) follow(plan *wire.Plan) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.header.Leaving || plan.Epoch == p.header.Epoch && plan.Seq <= p.header.Ack {
		return
	}
	for _, root := range plan.Roots {
		if p.searches[root.Search] == nil {
			p.searches[root.Search] = &search{setup: root.Setup, tally: wire.Tally{Search: root.Search}}
		}
	}
	if slices.ContainsFunc(plan.Jobs, func(j wire.Job) bool { return p.searches[j.Search] == nil }) {
		return // the coordinator sees that it was not taken, and sends the set-up
	}
	maps.DeleteFunc(p.searches, func(id uint64, _ *search) bool {
		return !slices.Contains(plan.Searches, id) && !slices.ContainsFunc(plan.Jobs, func(j wire.Job) bool { return j.Search == id })
	})
	p.setEpoch(plan.Epoch)
	p.header.Ack, p.alive = plan.Seq, time.Now()
	p.exchange.storeSettled(plan.Settled)
	p.replace(plan.Jobs)
}

// setEpoch drops the jobs of any other coordinator: each numbers its own from one.
func (p *planState) setEpoch(epoch uint64) {
	if epoch != p.header.Epoch {
		p.header.Epoch, p.header.Ack = epoch, 0
		p.replace(nil)
	}
}

func (p *planState) replace(jobs []wire.Job) {
	p.jobs, p.reportDue = jobs, true
	maps.DeleteFunc(p.results, func(id uint64, _ wire.Result) bool {
		return !slices.ContainsFunc(jobs, func(j wire.Job) bool { return j.ID == id })
	})
	if next := p.unfinished(); p.running != nil && (next == nil || next.ID != p.running.ID) {
		p.running.cancel()
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *planState) unfinished() *wire.Job {
	for i := range p.jobs {
		if result, ok := p.results[p.jobs[i].ID]; !ok || result.Interim {
			return &p.jobs[i]
		}
	}
	return nil
}

// isEmpty reports whether the plan has no jobs.
func (p *planState) isEmpty() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.jobs) == 0
}

// next starts the plan's first unfinished job, if there is one.
func (p *planState) next(ctx context.Context) *runningJob {
	p.mu.Lock()
	defer p.mu.Unlock()
	next := p.unfinished()
	if next == nil {
		if p.reportDue {
			p.report(false)
		}
		return nil
	}
	p.running = &runningJob{Job: *next, epoch: p.header.Epoch, search: p.searches[next.Search], countedUntil: time.Now()}
	p.running.ctx, p.running.cancel = context.WithCancel(ctx)
	p.addEffort(wire.Effort{})
	p.latest = p.running.search
	p.addEffort(wire.Effort{Jobs: 1})
	return p.running
}

// finish ends the running job. One that was cut short has no result.
func (p *planState) finish(r *runningJob, result *wire.Result) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.cancel()
	p.addEffort(wire.Effort{})
	p.running, p.reportDue = nil, true
	if result != nil {
		p.storeResult(r, *result, true)
	}
}

// progress stores a running job's interim result, and reports it at once if urgent.
func (p *planState) progress(r *runningJob, result wire.Result, urgent bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	result.Interim = true
	p.storeResult(r, result, urgent)
}

func (p *planState) storeResult(r *runningJob, result wire.Result, urgent bool) {
	if r.epoch != p.header.Epoch {
		return
	}
	result.Job = r.ID
	p.results[r.ID] = result
	if urgent {
		p.report(false)
	}
}

// account adds a thread's work to the running job's search.
func (p *planState) account(r *runningJob, effort wire.Effort, rootMove game.Move) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.search.tally.Effort.Add(effort)
	p.total.Add(effort)
	if rootMove != game.NoMove {
		r.search.tally.RootMove = rootMove
	}
	r.unreported += effort.Nodes
	if r.ReportNodes > 0 && r.unreported >= r.ReportNodes {
		r.unreported = 0
		p.report(false)
	}
}

// addEffort adds effort, with the time and traffic since the last call, to the latest search.
func (p *planState) addEffort(effort wire.Effort) {
	effort.Traffic = p.link.take()
	if r := p.running; r != nil {
		now := time.Now()
		effort.Busy, r.countedUntil = now.Sub(r.countedUntil), now
	}
	p.total.Add(effort)
	if p.latest != nil {
		p.latest.tally.Effort.Add(effort)
	}
}

func (p *planState) report(withVitals bool) {
	p.addEffort(wire.Effort{})
	p.header.Seq++
	report := p.header
	report.Idle = p.running == nil && p.unfinished() == nil
	p.reportDue = p.reportDue && !report.Idle
	if !p.heard.IsZero() && p.beacon.Epoch == report.Epoch {
		report.Echo = p.beacon.Sent + time.Since(p.heard)
	}
	for _, j := range p.jobs {
		if result, ok := p.results[j.ID]; ok {
			report.Results = append(report.Results, result)
		}
	}
	for _, s := range p.searches {
		report.Tallies = append(report.Tallies, s.tally)
	}
	if withVitals {
		report.Vitals = new(p.exchange.vitals(p.total))
	}
	p.link.send(wire.ReportSubject, &report)
}

// reportRanking sends a ranking once. The coordinator asks again if it is lost.
func (p *planState) reportRanking(ranked *wire.RankResult) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.header.Ranked = ranked
	p.report(false)
	p.header.Ranked = nil
}

// warn passes another engine's warning on to the search's client.
func (p *planState) warn(r *runningJob, warning string, ignoresSearchMoves bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.search.tally.Warning, p.header.IgnoresSearchMoves = warning, ignoresSearchMoves
	p.report(false)
}

// heartbeat sends a worker report, after dropping the jobs of a coordinator that has gone silent. It
// returns whether the worker is busy.
func (p *planState) heartbeat() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.alive.IsZero() && time.Since(p.alive) > orphanTime {
		p.alive, p.header.Ack = time.Time{}, 0
		p.setWaitReason(noCoordinator)
		p.replace(nil)
	}
	p.report(true)
	return p.running != nil
}

// takeBeacon handles a beacon, and reports at once to a new coordinator.
func (p *planState) takeBeacon(beacon *wire.Beacon) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fresh := beacon.Epoch != p.beacon.Epoch
	p.beacon, p.heard, p.alive = *beacon, time.Now(), time.Now()
	p.setEpoch(beacon.Epoch)
	p.setWaitReason(wire.Mismatch(p.header.Version, p.header.Evaluator, beacon.Version, beacon.Evaluator))
	if fresh {
		p.report(true)
	}
}

func (p *planState) setWaitReason(reason string) {
	switch reason {
	case p.reason:
	case "":
		p.log.Info("ready for work")
	default:
		p.log.Warn("waiting aside", "reason", reason)
	}
	p.reason = reason
}

func (p *planState) leave() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.header.Leaving {
		p.header.Leaving = true
		p.replace(nil)
		p.report(true)
	}
}

func (p *planState) status() Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := Status{State: "idle", Vitals: p.exchange.vitals(p.total)}
	switch {
	case p.running != nil:
		status.State = "searching"
	case p.reason != "":
		status.State, status.Reason = "waiting", p.reason
	}
	return status
}
