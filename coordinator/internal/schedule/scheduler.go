package schedule

import (
	"cmp"
	"slices"
	"time"

	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Scheduler is the coordinator's state. Call Advance with the time, then give
// it events, then Flush; and do so again by the time that Flush returns.
type Scheduler struct {
	epoch     uint64
	preferred string // evaluator
	evaluator string
	now       time.Duration
	scale     float64 // of the sizes that are worth splitting; tests lower it from 1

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
		q.pass(passed)
	}
	if passed > lease/2 {
		// The coordinator itself was held up: that is no fault of the workers.
		for _, m := range s.members {
			m.heard = min(m.heard+passed, now)
		}
	}
}

// Beacon is the message that keeps workers at their jobs.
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

// Stop ends a search with the best that it has.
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

// Abort ends every search at once, with the best that it has and the cause.
func (s *Scheduler) Abort(cause error) {
	for _, q := range s.searches {
		q.fail(cause)
	}
}

// Receive takes in a worker's report.
func (s *Scheduler) Receive(report *wire.Report) {
	m := s.admit(report)
	if m == nil {
		return
	}
	for _, tally := range report.Tallies {
		if q := s.search(tally.Search); q != nil {
			q.tally(m, tally)
		}
	}
	for i := range report.Results {
		if report.Epoch == s.epoch {
			s.answer(m, &report.Results[i])
		}
	}
}

func (s *Scheduler) answer(m *member, result *wire.Result) {
	for _, q := range s.searches {
		if i := slices.IndexFunc(q.tickets, func(t *ticket) bool { return t.ID == result.Job }); i >= 0 {
			q.answer(m, q.tickets[i], result)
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
	s.allot()
	s.out.Wake = s.now + tickTime
	for _, q := range s.searches {
		q.assign()
	}
	for _, m := range s.members {
		s.post(m)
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

// allot shares the workers among the searches, in order. A worker stays with
// its search if it can, since its table is warm for it.
func (s *Scheduler) allot() {
	var free []*member
	for _, m := range s.members {
		if s.ready(m) {
			free = append(free, m)
		}
	}
	staffed, place := len(free) > 0, 0
	for i, q := range s.searches {
		crew := q.choose(free, s.want(i, len(free)))
		free = slices.DeleteFunc(free, func(m *member) bool { return slices.Contains(crew, m) })
		q.crew = crew
		if len(crew) == 0 && q.phase == searching {
			if staffed {
				place++
			}
			q.wait(place)
		}
	}
	for _, m := range s.members {
		m.search = nil
	}
	for _, q := range s.searches {
		for _, m := range q.crew {
			m.search = q
			q.enrol(m)
		}
	}
	for _, m := range s.members {
		s.unseat(m)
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
	crew := slices.DeleteFunc(slices.Clone(free), func(m *member) bool { return !q.admits(m) })
	if len(crew) <= count {
		return crew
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
	slices.SortStableFunc(crew, func(a, b *member) int { return cmp.Compare(rank(a), rank(b)) })
	return crew[:count]
}

func (q *search) admits(m *member) bool {
	return !slices.Contains(q.refused, m) && (len(q.Workers) == 0 || slices.Contains(q.Workers, m.Worker))
}
