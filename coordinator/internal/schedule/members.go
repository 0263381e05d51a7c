package schedule

import (
	"cmp"
	"slices"
	"time"

	"brethren/hashtable"
	"brethren/wire"
)

// member is the scheduler's record of one run of a worker process.
type member struct {
	wire.Report // the latest worker report
	vitals      wire.Vitals
	heard       time.Duration
	lost        bool
	roundTrip   time.Duration
	speed       float64 // nodes per busy second
	load        float64 // the fraction of recent time in which it was busy
	sampled     time.Duration
	sample      wire.Effort

	search       *search
	plan         []*liveJob
	current      *liveJob // the first job of the plan, which the worker is assumed to be running
	helperIndex  int
	currentSince time.Duration

	seq     uint64
	sent    []uint64 // the jobs of plan seq
	sentAt  time.Duration
	settled []byte // table entries to send with its next plan
}

// speedSample is the least time over which a worker's speed is measured.
const speedSample = 150 * time.Millisecond

func (s *Scheduler) find(name string) (int, bool) {
	return slices.BinarySearchFunc(s.members, name, func(m *member, name string) int { return cmp.Compare(m.Worker, name) })
}

// updateMember records a worker report. It returns the member, or nil if the report is to be ignored.
func (s *Scheduler) updateMember(report *wire.Report) *member {
	i, known := s.find(report.Worker)
	if known && s.members[i].Incarnation != report.Incarnation {
		// Two live workers with one name must not take turns: the newcomer waits
		// until the other has missed its heartbeats.
		if old := s.members[i]; !old.Leaving && s.now-old.heard < lease/2 {
			return nil
		}
		s.Gone(report.Worker)
		known = false
	}
	if !known {
		if report.Leaving || report.Worker == "" {
			return nil
		}
		m := &member{sampled: s.now}
		if report.Epoch == s.epoch {
			m.seq, m.sent = report.Ack, []uint64{0} // it may still follow an old plan of ours
		}
		s.members = slices.Insert(s.members, i, m)
		s.note(report.Worker, "a worker joined", false)
	}
	m := s.members[i]
	if known && report.Seq <= m.Seq {
		return nil
	}
	if m.lost {
		s.note(m.Worker, "a worker is back", false)
	}
	if report.Leaving && !m.Leaving {
		s.note(report.Worker, "a worker is leaving", false)
	}
	m.Report, m.heard, m.lost = *report, s.now, false
	m.Results, m.Tallies, m.Ranked = nil, nil, nil
	s.noteEngine(m)
	if report.Epoch == s.epoch {
		m.seq = max(m.seq, report.Ack)
		s.measureTrip(m, s.now-report.Echo)
	}
	if report.Vitals != nil {
		s.measureSpeed(m, report.Vitals, known)
	}
	return m
}

// measureTrip updates the estimate of the round trip. It falls fast and rises slowly, because noise only
// ever adds to a round trip.
func (s *Scheduler) measureTrip(m *member, trip time.Duration) {
	if m.Echo == 0 || trip <= 0 {
		return
	}
	if s.OnRoundTrip != nil {
		s.OnRoundTrip(trip)
	}
	switch {
	case m.roundTrip == 0:
		m.roundTrip = trip
	case trip < m.roundTrip:
		m.roundTrip = (m.roundTrip + trip) / 2
	default:
		m.roundTrip += min(trip-m.roundTrip, m.roundTrip) / 256
	}
}

func (s *Scheduler) measureSpeed(m *member, vitals *wire.Vitals, known bool) {
	now := vitals.Effort
	if known {
		s.totals.Effort.Add(now.Since(m.vitals.Effort))
	} else {
		m.sample = now
	}
	m.vitals = *vitals
	if passed := s.now - m.sampled; passed >= speedSample {
		recent := now.Since(m.sample)
		if recent.Busy > speedSample/10 && recent.Nodes > 0 {
			m.speed = float64(recent.Nodes) / recent.Busy.Seconds()
		}
		m.load = min(1, float64(recent.Busy)/float64(passed))
		m.sample, m.sampled = now, s.now
	}
}

func (s *Scheduler) note(worker, text string, bad bool) {
	s.out.Notes = append(s.out.Notes, Note{worker, text, bad})
}

// Gone forgets a worker, until it reports again.
func (s *Scheduler) Gone(name string) {
	if i, known := s.find(name); known {
		m := s.members[i]
		m.lost, m.search = true, nil
		s.prunePlan(m)
		s.members = slices.Delete(s.members, i, i+1)
	}
}

// expire marks silent workers as lost, and later forgets them.
func (s *Scheduler) expire() {
	for _, m := range slices.Clone(s.members) {
		switch silence := s.now - m.heard; {
		case silence > forgetTime || m.Leaving && silence > lease:
			s.Gone(m.Worker)
		case silence > lease+2*m.roundTrip && !m.lost:
			m.lost = true
			s.note(m.Worker, "a worker is silent: its jobs go to the others", true)
		}
	}
}

func (m *member) present() bool { return !m.lost && !m.Leaving && m.Version == wire.Version }

func (s *Scheduler) ready(m *member) bool { return m.present() && m.Evaluator == s.evaluator }

// chooseEvaluator takes the preferred evaluator if a worker has it, else the one with the most threads.
// Scores of two evaluators must not be mixed, so a change restarts the running iterations.
func (s *Scheduler) chooseEvaluator() {
	if !slices.ContainsFunc(s.members, func(m *member) bool { return m.present() && !s.ready(m) }) {
		return
	}
	threads, best := map[string]int{}, s.evaluator
	for _, m := range s.members {
		if m.present() {
			threads[m.Evaluator] += max(m.Threads, 1)
			if threads[m.Evaluator] > threads[best] {
				best = m.Evaluator
			}
		}
	}
	if threads[s.evaluator] >= threads[best] {
		best = s.evaluator
	}
	if threads[s.preferred] > 0 {
		best = s.preferred
	}
	if best != s.evaluator {
		s.evaluator = best
		for _, q := range s.searches {
			q.cancelJobs()
		}
	}
}

// maxSettled bounds the entries that wait for a worker's next plan.
const maxSettled = 256 * hashtable.PackedSize

func (m *member) queueEntries(settled []hashtable.Entry) {
	for i := range settled {
		if len(m.settled) < maxSettled {
			m.settled = hashtable.Pack(m.settled, &settled[i])
		}
	}
}

func (s *Scheduler) acked(m *member) bool { return m.Epoch == s.epoch && m.Ack == m.seq }

// sendPlan sends a worker its plan if that has changed, or seems not to have arrived.
func (s *Scheduler) sendPlan(m *member) {
	same := slices.EqualFunc(m.plan, m.sent, func(j *liveJob, id uint64) bool { return j.ID == id })
	missed := !s.acked(m) && m.seq > 0 && m.heard > m.sentAt+resendTime+2*m.roundTrip
	if same && !missed || m.Version != wire.Version {
		return
	}
	m.seq++
	m.sent, m.sentAt = m.sent[:0], s.now
	plan := &wire.Plan{Epoch: s.epoch, Seq: m.seq, Settled: m.settled}
	m.settled = nil
	for _, j := range m.plan {
		m.sent = append(m.sent, j.ID)
		plan.Jobs = append(plan.Jobs, j.jobFor(m))
	}
	for _, q := range s.searches {
		if p := q.participant(m); p != nil {
			plan.Searches = append(plan.Searches, q.id)
			if (missed || !p.hasSetup) && q == m.search {
				plan.Roots = append(plan.Roots, wire.Root{Search: q.id, Setup: q.Setup})
			}
		}
	}
	s.out.Plans = append(s.out.Plans, Addressed[string, *wire.Plan]{m.Worker, plan})
}
