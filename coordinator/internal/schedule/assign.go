package schedule

import (
	"cmp"
	"slices"
	"time"

	"brethren/internal/parallel/split"
)

// need ranks what one more worker would do for a job: less is better.
type need uint8

const (
	unmanned    need = iota // the search waits for it, and nobody is on it
	shorthanded             // the search waits for it, and it is large enough for another
	speculative             // it may be wanted later, and nobody is on it
	crowded                 // better than waiting
	useless
)

// assign gives each of the search's workers a job, and one to go on with.
func (q *search) assign() {
	q.restless = false
	if q.deepening == nil && q.worthSplitting() {
		q.dropTickets()
		q.deepening = split.NewDeepening(&q.task, q.progress, q.policy())
		q.syncTickets()
		for _, m := range q.crew {
			q.scheduler.unseat(m)
		}
	}
	if q.deepening == nil {
		q.assignWhole()
	} else if len(q.crew) > 0 {
		q.deepening.Policy = q.policy()
		q.assignFirst()
		q.assignNext()
	}
}

func (q *search) worthSplitting() bool {
	return len(q.crew) > 1 && q.Method.Scheme != Lazy && q.progress.Depth > 0 &&
		float64(q.effort().Nodes) >= splitTrips*q.trip()
}

// assignWhole gives every worker a job of its own, which starts from the latest progress.
func (q *search) assignWhole() {
	q.kill(func(t *ticket) bool { return len(t.crew) == 0 })
	for lane, m := range q.crew {
		if m.seat == nil {
			t := q.issueWhole()
			t.lanes = lane
			q.scheduler.seat(m, t)
		}
	}
}

// weigher compares jobs at one moment.
type weigher struct {
	now       time.Duration
	speed     float64 // of one worker
	helpNodes float64
	noHelp    bool
}

func (q *search) weigher() weigher {
	return weigher{q.scheduler.now, q.speed(), helpTrips * q.trip(), q.Method.NoHelp}
}

// cost is the nodes that a job was expected to take, or has taken if that is more.
func (w weigher) cost(t *ticket) float64 {
	return max(float64(t.job.Cost), float64(len(t.crew))*w.speed*(w.now-t.started).Seconds())
}

// need ranks a job for a worker that would find others on it.
func (w weigher) need(t *ticket, others int) need {
	switch {
	case others == 0 && t.job.Urgent:
		return unmanned
	case others == 0:
		return speculative
	case w.noHelp || !t.job.Urgent:
		return useless
	case w.cost(t) > float64(others)*w.helpNodes:
		return shorthanded
	}
	return crowded
}

// best picks a job for m, given how many others each would have. Of jobs that
// nobody is on, it prefers m's own, then those nearest the foot of the spine.
// Otherwise it takes the most work for each worker.
func (w weigher) best(tickets []*ticket, m *member, others func(*ticket) int) (best *ticket, least need) {
	least = useless
	var most float64
	for _, t := range tickets {
		if t == m.seat {
			continue
		}
		count := others(t)
		need, worth := w.need(t, count), w.cost(t)/float64(count+1)
		if count == 0 {
			worth = float64(t.job.Ply)
			if t.job.Home == m.Worker {
				worth += 0.5
			}
		}
		if need < least || need == least && need != useless && worth > most {
			best, least, most = t, need, worth
		}
	}
	return best, least
}

// assignFirst moves workers to jobs that need them more than their own do,
// those that are needed least first.
func (q *search) assignFirst() {
	w := q.weigher()
	current := func(m *member) need {
		if m.seat == nil {
			return useless
		}
		return w.need(m.seat, slices.Index(m.seat.crew, m))
	}
	crew := slices.Clone(q.crew)
	for _, t := range q.tickets {
		if i := slices.IndexFunc(crew, func(m *member) bool { return m.Worker == t.job.Home }); i >= 0 &&
			w.need(t, len(t.crew)) == unmanned && current(crew[i]) > unmanned {
			q.scheduler.seat(crew[i], t)
		}
	}
	slices.SortStableFunc(crew, func(a, b *member) int {
		return cmp.Or(cmp.Compare(current(b), current(a)), cmp.Compare(b.lane, a.lane))
	})
	for _, m := range crew {
		have := current(m)
		if have == unmanned {
			continue
		}
		if t, need := w.best(q.tickets, m, func(t *ticket) int { return len(t.crew) }); need < have {
			q.scheduler.seat(m, t)
			have = need
		}
		q.restless = q.restless || have == speculative && !w.noHelp
	}
}

// assignNext gives each worker a second job, and keeps it while it lives: a new
// plan costs a message.
func (q *search) assignNext() {
	w := q.weigher()
	for _, t := range q.tickets {
		t.queued = 0
	}
	for _, m := range q.crew {
		if len(m.plan) > 1 {
			m.plan[1].queued++
		}
	}
	for _, m := range q.crew {
		if len(m.plan) != 1 {
			continue
		}
		if t, _ := w.best(q.tickets, m, func(t *ticket) int { return len(t.crew) + t.queued }); t != nil {
			m.plan = append(m.plan, t)
			t.queued++
		}
	}
}

func (q *search) policy() split.Policy {
	policy := split.Policy{Hands: len(q.crew) + spareHands, Grain: uint64(grainTrips * q.trip()), Early: q.Method.Scheme == YBWC}
	if q.Method.Scheme != RootSplit {
		// A split node orders and prunes worse, so a long search keeps a short spine.
		policy.Spine = uint64(max(spineTrips*q.trip(), q.scheduler.scale*float64(q.effort().Nodes)/float64(len(q.crew))))
	}
	return policy
}

// trip is the nodes that a worker searches in a round trip.
func (q *search) trip() float64 {
	return q.scheduler.scale * max(q.speed()*q.roundTrip().Seconds(), minTrip)
}

func (q *search) speed() float64 {
	return q.mean(usualSpeed, func(m *member) float64 { return m.speed })
}

func (q *search) roundTrip() time.Duration {
	return time.Duration(q.mean(float64(usualRoundTrip), func(m *member) float64 { return float64(m.roundTrip) }))
}

// mean averages a figure over the workers for which it has been measured.
func (q *search) mean(otherwise float64, figure func(*member) float64) float64 {
	var sum, count float64
	for _, m := range q.crew {
		if value := figure(m); value > 0 {
			sum, count = sum+value, count+1
		}
	}
	if count == 0 {
		return otherwise
	}
	return sum / count
}

func (q *search) slowestTrip() (slowest time.Duration) {
	for _, p := range q.parts {
		slowest = max(slowest, p.member.roundTrip)
	}
	return slowest
}
