package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// search is a Request in progress. While it is shallow, or has one worker, each worker runs iterative
// deepening on the whole position. After that the coordinator runs it, in deepening, and sends out split
// jobs. Either way it can continue from progress alone, so it can switch between the two, or lose all its
// workers, at any time.
type search struct {
	Request
	scheduler *Scheduler
	id        uint64
	task      split.Task
	phase     phase

	limitChecked bool // against the progress that it resumes from
	rankingState

	engine      string // that progress is by; "" until it is known
	engineFixed bool
	division    *split.Division // of the root's moves among other engines

	progress     game.Progress
	failure      *game.Line
	deepening    *split.Deepening
	jobs         []*liveJob
	workers      []*member
	excluded     []*member
	participants []*participant
	leader       *member // whose whole search is deepest
	reassignSoon bool    // a running job may soon be large enough to want a helper

	budget  *split.Budget
	meter   split.Meter
	arrived time.Duration
	elapsed time.Duration // of searching
	stopped bool
	giveUp  time.Duration // when to stop waiting for a first line, or for the last tallies

	turn      uint64 // orders the searches of one class
	turnStart time.Duration

	waitReason string // why no worker could take it, however idle
	warned     []string
	updated    time.Duration // elapsed at the last report
	place      int           // that the client was last told; -1 if none
	result     Report
}

type phase uint8

const (
	searching phase = iota
	holding         // finished, but an infinite or pondering search holds its result back
	closing         // waiting for the last tallies
)

// participant is a worker that has taken part in a search, with its counts.
type participant struct {
	member   *member
	tally    wire.Tally
	hasSetup bool
}

func newSearch(s *Scheduler, id uint64, request Request) *search {
	q := &search{Request: request, scheduler: s, id: id, place: -1, arrived: s.now}
	q.task = split.Task{Setup: &q.Setup, Moves: q.Moves, MultiPV: q.MultiPV, Limits: q.Limits}
	q.budget = split.NewBudget(&q.task)
	if q.Limits.Ponder {
		q.budget.StartClock(split.Forever)
	}
	if from := request.Resume; from != nil && len(from.Lines) > 0 {
		q.progress, q.engine = *from, cmp.Or(q.ResumeEngine, OwnEngine)
	}
	if len(q.Ranking) > 0 {
		q.useRanking(q.Ranking)
	}
	q.enqueue()
	return q
}

// checkResumed ends a search whose earlier progress already meets its limits, once that progress is known to stand.
func (q *search) checkResumed() {
	if q.limitChecked || q.phase != searching || q.awaitsRanking || q.Engine != "" && !q.engineFixed {
		return
	}
	q.limitChecked = true
	if len(q.progress.Lines) > 0 && q.budget.EndIteration(q.progress, -1, 0) { // no time counts here
		q.end()
	}
}

// alone reports that one worker does it all, and applies the limits itself.
func (q *search) alone() bool { return q.Whole || q.Question != nil }

func (q *search) addTime(duration time.Duration) {
	if q.phase == searching && (len(q.workers) > 0 || q.clockRuns()) {
		q.elapsed += duration
	}
}

func (q *search) participant(m *member) *participant {
	for _, p := range q.participants {
		if p.member == m {
			return p
		}
	}
	return nil
}

func (q *search) join(m *member) {
	if q.participant(m) == nil {
		q.participants = append(q.participants, &participant{member: m})
	}
	if q.place >= 0 {
		q.place, q.turnStart = -1, q.scheduler.now
		if !q.alone() && len(q.progress.Lines) > 0 {
			q.emit(Update) // the next iteration may be far off, and the client thinks that it still waits
		}
	}
}

func (q *search) takeTally(m *member, tally wire.Tally) {
	// A worker that was forgotten and came back goes on with its old tally.
	q.participants = slices.DeleteFunc(q.participants, func(p *participant) bool { return p.member != m && p.member.Incarnation == m.Incarnation })
	if p := q.participant(m); p != nil {
		p.tally, p.hasSetup = tally, true
		q.warn(tally.Warning)
	}
}

func (q *search) effort() (total wire.Effort) {
	for _, p := range q.participants {
		total.Add(p.tally.Effort)
	}
	return total
}

// takeResult handles the result of a live job. If several workers have the job, the first result wins.
func (q *search) takeResult(m *member, j *liveJob, result *wire.Result) {
	if !q.scheduler.ready(m) || slices.Contains(q.excluded, m) || j.finished {
		return
	}
	if err := j.check(result); err != nil {
		q.exclude(m, err)
		return
	}
	if !result.Interim {
		q.scheduler.totals.JobsFinished++
	}
	switch {
	case j.assignment != nil:
		q.takeOutcome(m, j, result.Outcome)
	case j.part != nil:
		q.takePart(j, result)
	case j.Whole != nil:
		q.takeProgress(m, j, result)
	default:
		q.result.Answer = result.Answer
		q.end()
	}
}

// exclude takes a worker that failed a job off the search.
func (q *search) exclude(m *member, cause error) {
	s := q.scheduler
	s.note(m.Worker, fmt.Sprintf("a worker failed a job: %v", cause), true)
	q.excluded = append(q.excluded, m)
	cause = fmt.Errorf("worker %s: %w", m.Worker, cause)
	othersLeft := len(q.excluded) < maxFailures && slices.ContainsFunc(s.members, func(m *member) bool { return s.ready(m) && q.admits(m) })
	switch {
	case q.otherEngine() && othersLeft:
		q.warn(cause.Error() + ": the other workers go on")
	case q.otherEngine():
		q.engineFailed(cause)
	case !othersLeft:
		q.fail(cause)
	}
}

func (q *search) takeOutcome(m *member, j *liveJob, outcome *split.Outcome) {
	shared := j.scaled(outcome)
	event, settled := q.deepening.Finish(j.assignment, &shared, m.Worker)
	for _, m := range q.workers {
		m.queueEntries(settled)
	}
	q.syncJobs()
	q.progress, q.failure = q.deepening.Progress(), q.deepening.Failure()
	q.rootChanged(event)
	if event == split.Deepened && len(q.workers) < 2 {
		q.cancelJobs()
	}
}

// takeProgress handles the progress of a worker that deepens the whole position. If there are several, the
// first to reach a depth is the leader, whose lines are reported. Another takes the lead if it finds a better
// move in the next iteration.
func (q *search) takeProgress(m *member, j *liveJob, result *wire.Result) {
	progress, event := *result.Progress, split.Quiet
	sole := len(q.workers) == 1 || q.otherEngine()
	q.engineFixed = !q.followsWorker()
	foundBetter := j.depth == progress.Depth && j.best != progress.Lines[0].PV[0]
	j.depth, j.best = progress.Depth, progress.Lines[0].PV[0]
	switch {
	case progress.Depth > q.progress.Depth:
		event = split.Deepened
		q.leader = m
	case progress.Depth == q.progress.Depth && foundBetter && q.leader != m && !sole:
		q.leader, event = m, split.Changed
	case progress.Depth < q.progress.Depth || q.leader != m && !sole:
		if !result.Interim && sole {
			q.end() // it restarted, and reached its limits at a lower depth than is already known
		}
		return
	case len(q.progress.Lines) == 0 || progress.Lines[0].PV[0] != q.progress.Lines[0].PV[0] || !sameBound(result.Failure, q.failure):
		event = split.Changed
	}
	q.progress, q.failure = progress, result.Failure
	q.rootChanged(event)
	if !result.Interim && q.phase == searching {
		q.end()
	}
}

func sameBound(a, b *game.Line) bool { return a == b || a != nil && b != nil && a.Score == b.Score }

// rootChanged reports an event at the root to the client, and ends the search after its last iteration.
func (q *search) rootChanged(event split.Event) {
	switch {
	case q.alone():
	case event == split.Changed && q.elapsed >= updateTime:
		q.emit(Update)
	case event == split.Deepened:
		q.meter.Note(q.progress.Depth, q.effort().Nodes)
		q.emit(Iteration)
		if q.budget.EndIteration(q.progress, q.elapsed, q.effort().Nodes) {
			q.end()
		}
	}
}

// checkLimits ends a search that was stopped, or has used up its time or nodes. If it has no line yet, it
// waits for one: briefly in a game or after a stop, otherwise as long as that takes.
func (q *search) checkLimits() {
	if q.phase != searching || !q.stopped && (q.alone() || !q.budget.Spent(q.elapsed, q.effort().Nodes)) {
		return
	}
	now := q.scheduler.now
	if q.giveUp == 0 && (q.stopped || q.Priority == Game) {
		q.giveUp = now + lineGrace
		if clock := q.Limits.Clock; clock != nil && !q.Limits.Ponder {
			q.giveUp = now + min(max((clock.Remaining-clock.Overhead-q.budget.OnClock(q.elapsed))/2, minLineGrace), lineGrace)
		}
	}
	hopeless := q.stopped && (q.alone() || len(q.workers) == 0 && q.place >= 0)
	if len(q.progress.Lines) > 0 && (q.progress.Depth > 0 || q.stopped) && !q.awaitsRanking || hopeless || q.giveUp != 0 && now >= q.giveUp {
		q.end()
	}
}

func (q *search) stop() {
	q.stopped = true
	if q.phase == holding {
		q.end()
	}
}

func (q *search) ponderHit() {
	if !q.Limits.Ponder {
		return
	}
	q.Limits.Ponder = false
	q.enqueue() // behind the clocks that run already
	q.budget.StartClock(q.elapsed)
	if q.phase == holding || q.phase == searching && q.progress.Depth > 0 && q.budget.Enough(q.elapsed) {
		q.end()
	}
}

// ErrStopped is the result of a Question that was stopped before its answer.
var ErrStopped = errors.New("stopped before there was an answer")

// end cancels the jobs. The result is sent once the workers' counts are in, but an infinite or pondering
// search first waits to be stopped.
func (q *search) end() {
	q.cancelJobs()
	if (q.Limits.Infinite || q.Limits.Ponder) && !q.stopped && !q.alone() {
		q.phase = holding
		return
	}
	if q.Question != nil && q.stopped && q.result.Answer == nil {
		q.result.Err = cmp.Or(q.result.Err, ErrStopped)
	}
	q.phase, q.giveUp = closing, q.scheduler.now
	if q.Priority != Game && !q.alone() && q.result.Err == nil {
		q.giveUp += tallyGrace + 3*q.slowestRoundTrip()
	}
}

func (q *search) fail(cause error) {
	if q.phase != closing {
		q.stopped, q.result.Err = true, cause
		q.end()
	}
	q.giveUp = q.scheduler.now
}

// close sends the result, and reports true, once the workers' counts are in.
func (q *search) close() bool {
	s := q.scheduler
	if q.phase != closing || s.now < q.giveUp && slices.ContainsFunc(q.participants, func(p *participant) bool {
		return p.member.present() && (!s.acked(p.member) || !p.member.Idle)
	}) {
		return false
	}
	if moves := q.task.Moves; len(q.progress.Lines) == 0 && len(moves) > 0 {
		q.progress = game.Progress{Lines: []game.Line{{PV: moves[:1]}}, Order: moves}
	}
	q.emit(Result)
	return true
}

// wake is the time by which Flush must run again for this search.
func (q *search) wake() time.Duration {
	now, wake := q.scheduler.now, split.Forever
	if q.giveUp > now {
		wake = q.giveUp
	}
	if q.awaitsRanking && q.rankDeadline > now {
		wake = min(wake, q.rankDeadline)
	}
	if q.phase != searching || q.alone() {
		return wake
	}
	if left := q.budget.Deadline() - q.budget.OnClock(q.elapsed); left > 0 && left < tickTime && !q.Limits.Ponder {
		wake = min(wake, now+left)
	}
	if q.reassignSoon {
		wake = min(wake, now+max(time.Duration(helpTrips*float64(q.roundTrip())), time.Millisecond))
	}
	return wake
}
