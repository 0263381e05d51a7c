package schedule

import (
	"cmp"
	"math"
	"slices"
)

// class orders the searches: by priority, and among games a running clock before pondering.
func (q *search) class() int {
	if q.clockRuns() {
		return int(Game) + 1
	}
	return int(q.Priority)
}

func (q *search) clockRuns() bool { return q.Priority == Game && !q.Limits.Ponder }

func (s *Scheduler) sortSearches() {
	slices.SortFunc(s.searches, func(a, b *search) int {
		if a.Priority == Background && b.Priority == Background && a.Order != b.Order {
			return cmp.Compare(a.Order, b.Order)
		}
		return cmp.Or(cmp.Compare(b.class(), a.class()), cmp.Compare(a.turn, b.turn))
	})
}

// enqueue puts a search behind all others of its class. sortSearches must follow.
func (q *search) enqueue() {
	q.scheduler.lastTurn++
	q.turn, q.turnStart = q.scheduler.lastTurn, q.scheduler.now
}

// rotate lets interactive searches take turns where they outnumber the workers. A turn grows with the
// searches, since each switch restarts an iteration.
func (s *Scheduler) rotate() {
	i := slices.IndexFunc(s.searches, func(q *search) bool {
		return q.Priority == Interactive && q.phase == searching && q.place > 0 && q.waitReason == ""
	})
	if i < 0 {
		return
	}
	waiting, rotated := s.searches[i], false
	for _, q := range s.searches[:i] {
		turn := maxTurn
		if q.Limits.Infinite {
			turn = min(max(min(q.elapsed, waiting.elapsed)/2, minTurn), maxTurn)
		}
		if q.Priority == Interactive && !q.alone() && s.now-q.turnStart >= turn && slices.ContainsFunc(q.workers, waiting.admits) {
			q.enqueue()
			rotated = true
		}
	}
	if rotated {
		s.sortSearches()
	}
}

// allocate divides the workers among the searches, class by class. A worker stays with its search if it
// can, since its table has entries for that search.
func (s *Scheduler) allocate() {
	s.rotate()
	free := slices.DeleteFunc(slices.Clone(s.members), func(m *member) bool { return !s.ready(m) })
	anyReady := len(free) > 0
	for rest := s.searches; len(rest) > 0; {
		size := slices.IndexFunc(rest, func(q *search) bool { return q.class() != rest[0].class() })
		if size < 0 {
			size = len(rest)
		}
		free, rest = allocateClass(rest[:size], free), rest[size:]
	}
	for _, m := range s.members {
		m.search = nil
	}
	place := 0
	for _, q := range s.searches {
		for _, m := range q.workers {
			m.search = q
			q.join(m)
		}
		if len(q.workers) == 0 && q.phase == searching && !q.awaitsRanking {
			if anyReady {
				place++
			}
			q.reportPlace(place)
		}
	}
	for _, m := range s.members {
		s.prunePlan(m)
	}
}

// allocateClass gives workers to searches of one class, and returns those that are left. Games and
// interactive searches first get an even share each. Then each search in turn takes all that it can use.
func allocateClass(searches []*search, free []*member) []*member {
	take := func(q *search, count int) {
		chosen := q.choose(free, min(count, q.maxWorkers()-len(q.workers)))
		q.workers = append(q.workers, chosen...)
		free = slices.DeleteFunc(free, func(m *member) bool { return slices.Contains(chosen, m) })
	}
	sharers := 0
	for _, q := range searches {
		q.workers = nil
		if q.shares() {
			sharers++
		}
	}
	for _, q := range searches {
		if len(free) > 0 && q.shares() {
			take(q, (len(free)+sharers-1)/sharers)
			sharers--
		}
	}
	for _, q := range searches {
		if len(free) > 0 {
			take(q, len(free))
		}
	}
	return free
}

func (q *search) shares() bool {
	return (q.Priority == Game || q.Priority == Interactive) && q.maxWorkers() > 0
}

// maxWorkers is how many workers the search can use now.
func (q *search) maxWorkers() int {
	switch {
	case q.phase != searching, q.awaitsRanking, q.scheduler.reserved > 0 && q.Priority < Trial:
		return 0
	case q.alone():
		return 1
	case q.otherEngine():
		return q.maxEngines()
	}
	return math.MaxInt
}

// choose picks up to count workers for the search: its own, then idle ones. Those that were started with
// another engine than the search's come last, since other searches may need them.
func (q *search) choose(free []*member, count int) []*member {
	if count <= 0 {
		return nil
	}
	workers := slices.DeleteFunc(slices.Clone(free), func(m *member) bool { return !q.admits(m) })
	if len(workers) <= count {
		return workers
	}
	rank := func(m *member) (rank int) {
		if !q.alone() && m.engine() != q.engine {
			rank = 3
		}
		switch {
		case m.search == q:
			return rank
		case m.search == nil || m.search.phase != searching:
			return rank + 1
		}
		return rank + 2
	}
	slices.SortStableFunc(workers, func(a, b *member) int { return cmp.Compare(rank(a), rank(b)) })
	return workers[:count]
}

func (q *search) admits(m *member) bool {
	preferred := func(m *member) bool { return q.scheduler.ready(m) && slices.Contains(q.Prefer, m.Worker) }
	return q.hasEngine(m) && !slices.Contains(q.excluded, m) &&
		(len(q.Workers) == 0 || slices.Contains(q.Workers, m.Worker)) &&
		(len(q.Prefer) == 0 || preferred(m) || !slices.ContainsFunc(q.scheduler.members, preferred))
}
