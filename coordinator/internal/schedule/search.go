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

// search is a Request in progress. While it is shallow, or has one worker, its
// workers deepen the whole position themselves; otherwise the coordinator does,
// in deepening. Either way progress is all that it needs to go on, so it can
// change between the two, or lose all its workers, at any time.
type search struct {
	Request
	scheduler *Scheduler
	id        uint64
	task      split.Task
	phase     phase

	progress  game.Progress
	failure   *game.Line
	deepening *split.Deepening
	tickets   []*ticket
	crew      []*member
	refused   []*member
	parts     []*part
	leader    *member // whose whole search is deepest
	restless  bool    // a worker may be wanted elsewhere as jobs grow older

	budget  *split.Budget
	meter   split.Meter
	arrived time.Duration
	elapsed time.Duration // of searching
	onClock time.Duration // of that, since any ponder hit
	stopped bool
	giveUp  time.Duration // the time at which to stop waiting, for a line or for tallies

	updated time.Duration // elapsed at the last report
	place   int           // that the client was last told; -1 if none
	result  Report
}

type phase uint8

const (
	searching phase = iota
	holding         // done, but infinite or pondering
	closing         // waiting for the last tallies
)

// part is a worker's tally for a search.
type part struct {
	member   *member
	tally    wire.Tally
	informed bool // of the set-up
}

func newSearch(s *Scheduler, id uint64, request Request) *search {
	q := &search{Request: request, scheduler: s, id: id, place: -1, arrived: s.now}
	q.task = split.Task{Setup: &q.Setup, Moves: q.Moves, MultiPV: q.MultiPV, Limits: q.Limits}
	q.budget = split.NewBudget(&q.task)
	if from := request.Resume; from != nil && len(from.Lines) > 0 {
		q.progress = *from
		q.budget.Note(q.progress)
		if q.budget.Reached() {
			q.end()
		}
	}
	return q
}

// alone reports that one worker does it all, and applies the limits itself.
func (q *search) alone() bool { return q.Whole || q.Question != nil }

func (q *search) pass(duration time.Duration) {
	if q.phase == searching && (len(q.crew) > 0 || q.Priority == Game) {
		q.elapsed += duration
		if !q.Limits.Ponder {
			q.onClock += duration
		}
	}
}

func (q *search) partOf(m *member) *part {
	for _, p := range q.parts {
		if p.member == m {
			return p
		}
	}
	return nil
}

func (q *search) enrol(m *member) {
	q.place = -1
	if q.partOf(m) == nil {
		q.parts = append(q.parts, &part{member: m})
	}
}

func (q *search) tally(m *member, tally wire.Tally) {
	// A worker that was forgotten and came back goes on with its old tally.
	q.parts = slices.DeleteFunc(q.parts, func(p *part) bool { return p.member != m && p.member.Incarnation == m.Incarnation })
	if p := q.partOf(m); p != nil {
		p.tally, p.informed = tally, true
	}
}

func (q *search) effort() (total wire.Effort) {
	for _, p := range q.parts {
		total.Add(p.tally.Effort)
	}
	return total
}

// answer takes in a result for a live ticket. The first one wins.
func (q *search) answer(m *member, t *ticket, result *wire.Result) {
	if !q.scheduler.ready(m) || slices.Contains(q.refused, m) {
		return
	}
	if err := t.check(result); err != nil {
		q.refuse(m, err)
		return
	}
	if !result.Interim {
		q.scheduler.totals.JobsFinished++
	}
	switch {
	case t.job != nil:
		q.takeOutcome(m, t, result.Outcome)
	case t.Whole != nil:
		q.takeProgress(m, result)
	default:
		q.result.Answer = result.Answer
		q.end()
	}
}

// refuse takes a worker that failed a job off the search.
func (q *search) refuse(m *member, cause error) {
	s := q.scheduler
	s.note(m.Worker, fmt.Sprintf("a worker failed a job: %v", cause), true)
	q.refused = append(q.refused, m)
	if len(q.refused) >= maxRefusals || !slices.ContainsFunc(s.members, func(m *member) bool { return s.ready(m) && q.admits(m) }) {
		q.fail(fmt.Errorf("worker %s: %w", m.Worker, cause))
	}
}

func (q *search) takeOutcome(m *member, t *ticket, outcome *split.Outcome) {
	shared := t.scaled(outcome)
	event, settled := q.deepening.Finish(t.job, &shared, m.Worker)
	for _, m := range q.crew {
		m.inform(settled)
	}
	q.syncTickets()
	q.progress, q.failure = q.deepening.Progress(), q.deepening.Failure()
	q.announce(event)
	if event == split.Deepened && len(q.crew) < 2 {
		q.dropTickets()
	}
}

// takeProgress follows a worker that deepens the whole position. Of several,
// the first to reach a depth leads.
func (q *search) takeProgress(m *member, result *wire.Result) {
	progress, event := *result.Progress, split.Quiet
	switch {
	case progress.Depth > q.progress.Depth:
		event = split.Deepened
		q.leader = m
	case progress.Depth < q.progress.Depth || q.leader != m && len(q.crew) > 1:
		if !result.Interim && len(q.crew) == 1 {
			q.end() // it began again, and met its limits short of what is known
		}
		return
	case len(q.progress.Lines) == 0 || progress.Lines[0].PV[0] != q.progress.Lines[0].PV[0] || !sameBound(result.Failure, q.failure):
		event = split.Changed
	}
	q.progress, q.failure, q.result.Engine = progress, result.Failure, result.Engine
	q.announce(event)
	if !result.Interim && q.phase == searching {
		q.end()
	}
}

func sameBound(a, b *game.Line) bool { return a == b || a != nil && b != nil && a.Score == b.Score }

// announce tells the client of an event at the root, and ends the search if
// that was the last iteration.
func (q *search) announce(event split.Event) {
	switch {
	case q.alone():
	case event == split.Changed && q.elapsed >= updateTime:
		q.emit(Update)
	case event == split.Deepened:
		q.meter.Note(q.progress.Depth, q.effort().Nodes)
		q.budget.Note(q.progress)
		q.emit(Iteration)
		if q.budget.Reached() || !q.Limits.Ponder && q.budget.Enough(q.elapsed) {
			q.end()
		}
	}
}

// checkLimits ends a search that is stopped or spent. One with no line yet gets
// a little longer, or as long as it takes if nobody is waiting on a clock.
func (q *search) checkLimits() {
	if q.phase != searching || !q.stopped && (q.alone() || !q.budget.Spent(q.clock(), q.effort().Nodes)) {
		return
	}
	now := q.scheduler.now
	if q.giveUp == 0 && (q.stopped || q.Priority == Game) {
		q.giveUp = now + lineGrace
		if clock := q.Limits.Clock; clock != nil && !q.Limits.Ponder {
			q.giveUp = now + min(max((clock.Remaining-clock.Overhead-q.onClock)/2, minLineGrace), lineGrace)
		}
	}
	hopeless := q.stopped && (q.alone() || len(q.crew) == 0 && q.place >= 0)
	if len(q.progress.Lines) > 0 && (q.progress.Depth > 0 || q.stopped) || hopeless || q.giveUp != 0 && now >= q.giveUp {
		q.end()
	}
}

// clock is the time that counts against the limits: none while pondering.
func (q *search) clock() time.Duration {
	if q.Limits.Ponder {
		return -1
	}
	return q.onClock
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
	if q.phase == holding || q.phase == searching && q.progress.Depth > 0 && q.budget.Enough(q.elapsed) {
		q.end()
	}
}

// ErrStopped is the result of a Question that was stopped before its answer.
var ErrStopped = errors.New("stopped before there was an answer")

// end stops the work. The result follows when it is allowed to, and counted.
func (q *search) end() {
	q.dropTickets()
	if (q.Limits.Infinite || q.Limits.Ponder) && !q.stopped && !q.alone() {
		q.phase = holding
		return
	}
	if q.Question != nil && q.stopped && q.result.Answer == nil {
		q.result.Err = cmp.Or(q.result.Err, ErrStopped)
	}
	q.phase, q.giveUp = closing, q.scheduler.now
	if q.Priority != Game && !q.alone() && q.result.Err == nil {
		q.giveUp += tallyGrace + 3*q.slowestTrip()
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
	if q.phase != closing || s.now < q.giveUp && slices.ContainsFunc(q.parts, func(p *part) bool {
		return p.member.present() && (!s.acked(p.member) || !p.member.Idle)
	}) {
		return false
	}
	if len(q.progress.Lines) == 0 && len(q.Moves) > 0 {
		q.progress = game.Progress{Lines: []game.Line{{PV: q.Moves[:1]}}, Order: q.Moves}
	}
	q.emit(Result)
	return true
}

// wake is when the search next needs a look, if no message comes first.
func (q *search) wake() time.Duration {
	now, wake := q.scheduler.now, split.Forever
	if q.giveUp > now {
		wake = q.giveUp
	}
	if q.phase != searching || q.alone() {
		return wake
	}
	if left := q.budget.Deadline() - q.onClock; left > 0 && left < tickTime && !q.Limits.Ponder {
		wake = min(wake, now+left)
	}
	if q.restless {
		wake = min(wake, now+max(time.Duration(helpTrips*float64(q.roundTrip())), time.Millisecond))
	}
	return wake
}
