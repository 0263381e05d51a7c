package schedule

import (
	"slices"
	"time"

	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Scheduler is the coordinator's state. Call Advance with the time, then give it events, then call Flush.
// Repeat that no later than the Wake time that Flush returns.
type Scheduler struct {
	OnRoundTrip func(time.Duration) // if set, receives each measured round trip

	epoch     uint64
	preferred string // evaluator
	evaluator string
	now       time.Duration
	scale     float64 // scales the least sizes that are worth splitting; 1 except in tests

	members  []*member // by name
	engines  []knownEngine
	searches []*search // by class, then turn
	lastTurn uint64
	reserved int // reservations in force
	lastJob  uint64
	totals   Totals
	out      Output
}

// Output is what the scheduler wants done.
type Output struct {
	Plans        []Addressed[string, *wire.Plan]
	RankRequests []Addressed[string, *wire.RankRequest]
	Reports      []Addressed[uint64, Report]
	Notes        []Note
	Wake         time.Duration // the time by which to call Flush again
}

// Addressed is a message for a worker or for a search's client.
type Addressed[To, Message any] struct {
	To      To
	Message Message
}

// Note is something to log about a worker.
type Note struct {
	Worker, Text string
	Bad          bool
}

// New returns a scheduler for one run of a coordinator, which epoch names.
func New(epoch uint64, preferredEvaluator string) *Scheduler {
	return &Scheduler{epoch: epoch, preferred: preferredEvaluator, scale: 1}
}

// Advance sets the time, from any fixed moment.
func (s *Scheduler) Advance(now time.Duration) {
	passed := now - s.now
	s.now = now
	for _, q := range s.searches {
		q.addTime(passed)
	}
	if passed > lease/2 {
		// The coordinator itself was stalled, so this time does not count as the workers' silence.
		for _, m := range s.members {
			m.heard = min(m.heard+passed, now)
		}
	}
}

// Beacon returns the message that tells workers that the coordinator is alive.
func (s *Scheduler) Beacon() *wire.Beacon {
	return &wire.Beacon{Version: wire.Version, Epoch: s.epoch, Evaluator: s.evaluator, Sent: s.now}
}

// Submit queues a search under an id that is greater than all before it.
func (s *Scheduler) Submit(id uint64, request Request) {
	s.searches = append(s.searches, newSearch(s, id, request))
	s.sortSearches()
	s.totals.Searches++
}

func (s *Scheduler) search(id uint64) *search {
	for _, q := range s.searches {
		if q.id == id {
			return q
		}
	}
	return nil
}

// Stop ends a search with the best lines found so far.
func (s *Scheduler) Stop(id uint64) {
	if q := s.search(id); q != nil {
		q.stop()
	}
}

// PonderHit puts a pondering search on the clock.
func (s *Scheduler) PonderHit(id uint64) {
	if q := s.search(id); q != nil {
		q.ponderHit()
		s.sortSearches()
	}
}

// Reserve keeps all workers from searches below a Trial, until as many calls of Release.
func (s *Scheduler) Reserve() { s.reserved++ }

// Release ends a reservation.
func (s *Scheduler) Release() { s.reserved-- }

// Abort ends every search at once, with its best lines so far and the given error.
func (s *Scheduler) Abort(cause error) {
	for _, q := range s.searches {
		q.fail(cause)
	}
}

// Receive handles a worker report.
func (s *Scheduler) Receive(report *wire.Report) {
	m := s.updateMember(report)
	if m == nil {
		return
	}
	for _, tally := range report.Tallies {
		if q := s.search(tally.Search); q != nil {
			q.takeTally(m, tally)
		}
	}
	if ranked := report.Ranked; ranked != nil {
		if q := s.search(ranked.Search); q != nil {
			q.takeRanking(m, ranked.Ranking)
		}
	}
	for i := range report.Results {
		if report.Epoch == s.epoch {
			s.takeResult(m, &report.Results[i])
		}
	}
}

func (s *Scheduler) takeResult(m *member, result *wire.Result) {
	for _, q := range s.searches {
		if i := slices.IndexFunc(q.jobs, func(j *liveJob) bool { return j.ID == result.Job }); i >= 0 {
			q.takeResult(m, q.jobs[i], result)
			return
		}
	}
}

// Flush brings every plan up to date with the events so far.
func (s *Scheduler) Flush() Output {
	s.expire()
	s.chooseEvaluator()
	s.requestRankings()
	engine, _ := s.Engine("") // only a name can be wrong
	for _, q := range s.searches {
		q.chooseEngine(engine)
		q.checkResumed()
		q.checkLimits()
	}
	s.allocate()
	s.out.Wake = s.now + tickTime
	for _, q := range s.searches {
		q.assign()
	}
	for _, m := range s.members {
		s.sendPlan(m)
	}
	s.searches = slices.DeleteFunc(s.searches, func(q *search) bool { return q.close() })
	for _, q := range s.searches {
		q.update()
		s.out.Wake = min(s.out.Wake, q.wake())
	}
	if len(s.searches) == 0 {
		s.out.Wake = split.Forever
	}
	out := s.out
	s.out = Output{}
	return out
}
