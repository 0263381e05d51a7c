package schedule

import (
	"cmp"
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
	searches []*search // by priority, then arrival
	reserved int       // reservations in force
	lastJob  uint64
	totals   Totals
	out      Output
}

// Output is what the scheduler wants done.
type Output struct {
	Plans   []Addressed[string, *wire.Plan]
	Reports []Addressed[uint64, Report]
	Notes   []Note
	Wake    time.Duration // the time by which to call Flush again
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
	slices.SortStableFunc(s.searches, func(a, b *search) int { return cmp.Compare(b.Priority, a.Priority) })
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
	for _, q := range s.searches {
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

// allocate divides the workers among the searches, in order of priority. A worker stays with its search if
// it can, since its table has entries for that search.
func (s *Scheduler) allocate() {
	var free []*member
	for _, m := range s.members {
		if s.ready(m) {
			free = append(free, m)
		}
	}
	anyReady, place := len(free) > 0, 0
	for i, q := range s.searches {
		workers := q.choose(free, s.want(i, len(free)))
		free = slices.DeleteFunc(free, func(m *member) bool { return slices.Contains(workers, m) })
		q.workers = workers
		if len(workers) == 0 && q.phase == searching {
			if anyReady {
				place++
			}
			q.reportPlace(place)
		}
	}
	for _, m := range s.members {
		m.search = nil
	}
	for _, q := range s.searches {
		for _, m := range q.workers {
			m.search = q
			q.join(m)
		}
	}
	for _, m := range s.members {
		s.prunePlan(m)
	}
}

// want is how many of the free workers the search at index should get.
func (s *Scheduler) want(index, free int) int {
	q := s.searches[index]
	switch {
	case q.phase != searching, s.reserved > 0 && q.Priority < Trial:
		return 0
	case q.alone():
		return 1
	case q.Priority != Game:
		return free
	}
	games := 0
	for _, other := range s.searches[index:] {
		if other.Priority == Game && other.phase == searching {
			games++
		}
	}
	return (free + games - 1) / games
}

// choose picks up to count workers for the search: its own, then idle ones.
func (q *search) choose(free []*member, count int) []*member {
	if count == 0 {
		return nil
	}
	workers := slices.DeleteFunc(slices.Clone(free), func(m *member) bool { return !q.admits(m) })
	if len(workers) <= count {
		return workers
	}
	rank := func(m *member) int {
		switch {
		case m.search == q:
			return 0
		case m.search == nil || m.search.phase != searching:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(workers, func(a, b *member) int { return cmp.Compare(rank(a), rank(b)) })
	return workers[:count]
}

func (q *search) admits(m *member) bool {
	return !slices.Contains(q.excluded, m) && (len(q.Workers) == 0 || slices.Contains(q.Workers, m.Worker))
}
