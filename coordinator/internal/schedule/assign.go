package schedule

import (
	"cmp"
	"slices"
	"time"

	"brethren/internal/parallel/split"
)

// need says how much a job needs one more worker. The lowest value is the most pressing.
type need uint8

const (
	unassigned  need = iota // the search waits for the job, and no worker has it
	wantsHelp               // the search waits for the job, and it is large enough for its first helper
	speculative             // its result may be needed later, and no worker has it
	wantsMore               // the search waits for the job, and it is large enough for a further helper
	hasEnough               // a further helper gains little, but more than staying idle
	useless
)

// assign gives each of the search's workers a current job and a next one.
func (q *search) assign() {
	q.reassignSoon = false
	if len(q.workers) == 0 && len(q.jobs) == 0 {
		return // as for most of a long queue
	}
	if q.followsWorker() && len(q.workers) > 0 {
		q.useEngine(q.workers[0].engine())
		q.scheduler.prunePlan(q.workers[0])
	}
	if q.otherEngine() && !q.alone() {
		q.assignParts()
		return
	}
	if q.deepening == nil && q.worthSplitting() {
		q.cancelJobs()
		q.deepening = split.NewDeepening(&q.task, q.progress, q.policy())
		q.syncJobs()
		for _, m := range q.workers {
			q.scheduler.prunePlan(m)
		}
	}
	if q.deepening == nil {
		q.assignWhole()
	} else if len(q.workers) > 0 {
		q.deepening.Policy = q.policy()
		q.assignFirst()
		q.assignNext()
	}
}

// worthSplitting reports that the coordinator should take over the iterative deepening. Several lines gain
// from that early, since they are then searched side by side.
func (q *search) worthSplitting() bool {
	return len(q.workers) > 1 && q.Method.Scheme != Lazy && q.progress.Depth > 0 &&
		float64(q.effort().Nodes) >= splitTrips*q.tripNodes() && (q.task.Lines() > 1 || q.oneLineGains())
}

// oneLineGains reports that a single line gains from being split. It loses in a short search, and in a large cluster.
func (q *search) oneLineGains() bool {
	wait := q.scheduler.scale * oneLineTrips * float64(max(q.roundTrip(), defaultRoundTrip))
	return float64(q.elapsed) >= wait && len(q.workers) <= crowdWorkers
}

// assignWhole gives every worker a job of its own, which starts from the latest progress.
func (q *search) assignWhole() {
	q.cancelWhere(func(j *liveJob) bool { return len(j.workers) == 0 })
	for index, m := range q.workers {
		if m.current == nil {
			j := q.issueWhole()
			j.joined = index
			q.scheduler.startJob(m, j)
		}
	}
}

// ranker compares jobs at one moment.
type ranker struct {
	now       time.Duration
	speed     float64 // of one worker
	helpNodes float64
	noHelp    bool
	crowded   bool
}

func (q *search) ranker() ranker {
	return ranker{q.scheduler.now, q.speed(), helpTrips * q.tripNodes(), q.Method.NoHelp, len(q.workers) > crowdWorkers}
}

// cost is a job's expected nodes, or the nodes that it has taken so far if that is more.
func (r ranker) cost(j *liveJob) float64 {
	return max(float64(j.assignment.Cost), float64(len(j.workers))*r.speed*(r.now-j.started).Seconds())
}

// need ranks a job for a worker, given how many other workers are on it.
func (r ranker) need(j *liveJob, others int) need {
	switch {
	case others == 0 && j.assignment.Urgent:
		return unassigned
	case others == 0:
		return speculative
	case r.noHelp || !j.assignment.Urgent:
		return useless
	case others == 1 && r.cost(j) > r.helpNodes:
		return wantsHelp
	case r.cost(j) > float64(others)*r.helpNodes:
		return wantsMore
	case r.crowded:
		return useless
	}
	return hasEnough
}

// best picks a job for m; others counts the other workers on each job. Among unassigned jobs it prefers
// those deepest on the spine, and then those that m had in the last iteration. Among the rest it takes the
// one with the most nodes per worker.
func (r ranker) best(jobs []*liveJob, m *member, others func(*liveJob) int) (best *liveJob, least need) {
	least = useless
	var most float64
	for _, j := range jobs {
		if j == m.current {
			continue
		}
		count := others(j)
		need, value := r.need(j, count), r.cost(j)/float64(count+1)
		if count == 0 {
			value = float64(j.assignment.Ply)
			if j.assignment.LastWorker == m.Worker {
				value += 0.5
			}
		}
		if need < least || need == least && need != useless && value > most {
			best, least, most = j, need, value
		}
	}
	return best, least
}

// assignFirst moves workers to jobs that need them more than their current ones do. The least needed
// workers move first.
func (q *search) assignFirst() {
	r := q.ranker()
	current := func(m *member) need {
		if m.current == nil {
			return useless
		}
		return r.need(m.current, slices.Index(m.current.workers, m))
	}
	workers := slices.Clone(q.workers)
	for _, j := range q.jobs {
		if i := slices.IndexFunc(workers, func(m *member) bool { return m.Worker == j.assignment.LastWorker }); i >= 0 &&
			r.need(j, len(j.workers)) == unassigned && current(workers[i]) > unassigned {
			q.scheduler.startJob(workers[i], j)
		}
	}
	slices.SortStableFunc(workers, func(a, b *member) int {
		return cmp.Or(cmp.Compare(current(b), current(a)), cmp.Compare(b.helperIndex, a.helperIndex))
	})
	for _, m := range workers {
		have := current(m)
		if have == unassigned {
			continue
		}
		if j, need := r.best(q.jobs, m, func(j *liveJob) int { return len(j.workers) }); need < have {
			q.scheduler.startJob(m, j)
			have = need
		}
		q.reassignSoon = q.reassignSoon || (have == speculative || have == useless && r.crowded) && !r.noHelp
	}
}

// assignNext gives each worker a second job. That choice stands until the job ends, since a new plan costs
// a message.
func (q *search) assignNext() {
	r := q.ranker()
	for _, j := range q.jobs {
		j.queued = 0
	}
	for _, m := range q.workers {
		if len(m.plan) > 1 {
			m.plan[1].queued++
		}
	}
	for _, m := range q.workers {
		if len(m.plan) != 1 {
			continue
		}
		if j, _ := r.best(q.jobs, m, func(j *liveJob) int { return len(j.workers) + j.queued }); j != nil {
			m.plan = append(m.plan, j)
			j.queued++
		}
	}
}

func (q *search) policy() split.Policy {
	policy := split.Policy{MaxBatches: len(q.workers) + spareBatches, BatchNodes: uint64(batchTrips * q.tripNodes())}
	if q.Method.Scheme != RootSplit {
		// A split node orders and prunes worse, so a long search keeps a short spine.
		policy.SpineNodes = uint64(max(spineTrips*q.tripNodes(), q.scheduler.scale*float64(q.effort().Nodes)/float64(len(q.workers))))
	}
	return policy
}

// tripNodes is the nodes that a worker searches in a round trip. In a large cluster, that is mostly spent
// waiting for the coordinator to serve the other workers.
func (q *search) tripNodes() float64 {
	trip := max(q.roundTrip(), time.Duration(len(q.workers))*messageTime)
	return q.scheduler.scale * max(q.speed()*trip.Seconds(), minTrip)
}

func (q *search) speed() float64 {
	return q.mean(defaultSpeed, func(m *member) float64 { return m.speed })
}

func (q *search) roundTrip() time.Duration {
	return time.Duration(q.mean(float64(defaultRoundTrip), func(m *member) float64 { return float64(m.roundTrip) }))
}

// mean averages a figure over the workers for which it has been measured.
func (q *search) mean(otherwise float64, figure func(*member) float64) float64 {
	var sum, count float64
	for _, m := range q.workers {
		if value := figure(m); value > 0 {
			sum, count = sum+value, count+1
		}
	}
	if count == 0 {
		return otherwise
	}
	return sum / count
}

func (q *search) slowestRoundTrip() (slowest time.Duration) {
	for _, p := range q.participants {
		slowest = max(slowest, p.member.roundTrip)
	}
	return slowest
}
