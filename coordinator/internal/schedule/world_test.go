package schedule

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
	"brethren/internal/parallel/split"
	"brethren/internal/testkit/toy"
	"brethren/wire"
)

// world runs a scheduler and model workers in virtual time, over a network
// that delays, reorders, repeats and loses messages.
type world struct {
	*Scheduler
	t       testing.TB
	random  *rand.Rand
	network network
	events  []event
	wakeAt  time.Duration
	workers map[string]*modelWorker
	reports map[uint64][]Report
	lastID  uint64
}

type network struct {
	delay        time.Duration // at most
	loss, repeat float64
}

type event struct {
	at time.Duration
	do func()
}

func newWorld(t testing.TB, seed uint64, net network) *world {
	return &world{
		Scheduler: New(7, ""), t: t, random: rand.New(rand.NewPCG(seed, 0)), network: net,
		workers: map[string]*modelWorker{}, reports: map[uint64][]Report{},
	}
}

func (w *world) after(delay time.Duration, do func()) {
	at := w.now + delay
	i, _ := slices.BinarySearchFunc(w.events, at+1, func(e event, at time.Duration) int { return cmp.Compare(e.at, at) })
	w.events = slices.Insert(w.events, i, event{at, do})
}

// send passes a message through the codec and the network.
func send[M any](w *world, message *M, receive func(*M)) {
	data := wire.Encode(message)
	for again := true; again; again = w.random.Float64() < w.network.repeat {
		if w.random.Float64() >= w.network.loss {
			w.after(time.Duration(w.random.Int64N(int64(w.network.delay)+1)), func() {
				var decoded M
				if err := wire.Decode(data, &decoded); err != nil {
					w.t.Fatal(err)
				}
				receive(&decoded)
			})
		}
	}
}

func (w *world) flush() {
	output := w.Flush()
	w.wakeAt = output.Wake
	for _, plan := range output.Plans {
		if worker := w.workers[plan.To]; worker != nil {
			send(w, plan.Message, worker.follow)
		}
	}
	for _, request := range output.RankRequests {
		send(w, request.Message, w.workers[request.To].rank)
	}
	for _, report := range output.Reports {
		w.reports[report.To] = append(w.reports[report.To], report.Message)
	}
}

func (w *world) until(what string, condition func() bool) {
	w.t.Helper()
	for w.flush(); !condition(); {
		if len(w.events) == 0 || w.wakeAt < w.events[0].at {
			w.Advance(w.wakeAt)
			w.flush()
		} else {
			next := w.events[0]
			w.events = w.events[1:]
			w.Advance(next.at)
			next.do()
		}
		if w.now > time.Hour {
			w.t.Fatalf("never saw %s", what)
		}
	}
}

func (w *world) pass(duration time.Duration) {
	w.t.Helper()
	over := false
	w.after(duration, func() { over = true })
	w.until("the time pass", func() bool { return over })
}

func toyRequest(name string, limits game.Limits, priority Priority) Request {
	setup := game.Setup{FEN: name}
	return Request{Setup: setup, Moves: toy.Root(&setup).Moves(), Limits: limits, Priority: priority}
}

func (w *world) submit(request Request) uint64 {
	w.lastID++
	w.Submit(w.lastID, request)
	w.flush()
	return w.lastID
}

func (w *world) last(id uint64) Report {
	if reports := w.reports[id]; len(reports) > 0 {
		return reports[len(reports)-1]
	}
	return Report{Kind: Update}
}

func (w *world) result(id uint64) Report {
	w.t.Helper()
	w.until("the result", func() bool { return w.last(id).Kind == Result })
	return w.last(id)
}

// modelWorker follows plans as the real worker does, but works out each job at
// once and holds the answer back for as long as its nodes would take.
type modelWorker struct {
	world   *world
	report  wire.Report
	perNode time.Duration
	dead    bool

	ranking       split.Ranking // what its tablebases say of any root
	engineFailsAt game.Depth
	engineHangs   bool

	performer split.Performer
	jobs      []wire.Job
	results   map[uint64]wire.Result
	setups    map[uint64]*game.Setup
	nodes     map[uint64]uint64
	running   *wire.Job
}

func (w *world) addWorkers(count int, perNode time.Duration, evaluator string, changes ...func(*modelWorker)) (added []*modelWorker) {
	for range count {
		table, err := hashtable.New(16 << 10)
		if err != nil {
			w.t.Fatal(err)
		}
		w.t.Cleanup(table.Close)
		thread := share.NewThread(table)
		m := &modelWorker{
			world: w, perNode: perNode, performer: split.Performer{Searcher: toy.Engine(evaluator).NewSearcher(thread), Thread: thread},
			report:  wire.Report{Version: wire.Version, Worker: fmt.Sprint("w", len(w.workers)), Incarnation: w.random.Uint64(), Evaluator: evaluator, Threads: 1},
			results: map[uint64]wire.Result{}, setups: map[uint64]*game.Setup{}, nodes: map[uint64]uint64{},
		}
		for _, change := range changes {
			change(m)
		}
		w.workers[m.report.Worker] = m
		m.heartbeat()
		added = append(added, m)
	}
	return added
}

func (m *modelWorker) heartbeat() {
	m.sendReport()
	m.world.after(50*time.Millisecond, m.heartbeat)
}

func (m *modelWorker) sendReport() {
	if m.dead {
		return
	}
	m.report.Seq++
	report := m.report
	report.Idle = m.running == nil
	report.Vitals = &wire.Vitals{Effort: wire.Effort{Counts: game.Counts{Nodes: report.Seq * 100}, Busy: time.Duration(report.Seq) * 100 * m.perNode}}
	for _, j := range m.jobs {
		if result, ok := m.results[j.ID]; ok {
			report.Results = append(report.Results, result)
		}
	}
	for id := range m.world.lastID + 1 {
		if m.setups[id] != nil {
			report.Tallies = append(report.Tallies, wire.Tally{Search: id, Effort: wire.Effort{Counts: game.Counts{Nodes: m.nodes[id]}}})
		}
	}
	send(m.world, &report, func(report *wire.Report) {
		m.world.Receive(report)
		m.world.flush()
	})
}

func (m *modelWorker) rank(request *wire.RankRequest) {
	m.report.Ranked = &wire.RankResult{Search: request.Search, Ranking: m.ranking}
	m.sendReport()
	m.report.Ranked = nil
}

func (m *modelWorker) follow(plan *wire.Plan) {
	if m.dead || plan.Seq <= m.report.Ack {
		return
	}
	for _, root := range plan.Roots {
		m.setups[root.Search] = &root.Setup
	}
	m.report.Epoch, m.report.Ack, m.jobs = plan.Epoch, plan.Seq, plan.Jobs
	m.work()
}

func (m *modelWorker) work() {
	i := slices.IndexFunc(m.jobs, func(j wire.Job) bool { result, ok := m.results[j.ID]; return !ok || result.Interim })
	switch {
	case i < 0:
		m.running = nil
		m.sendReport()
	case m.running == nil || m.running.ID != m.jobs[i].ID:
		j := m.jobs[i]
		m.running = &j
		if j.Whole == nil {
			m.do(&j, nil, nil)
			return
		}
		if j.Whole.Delegate {
			m.delegate(&j, 1)
			return
		}
		task := &split.Task{Moves: j.Whole.Moves, MultiPV: j.Whole.MultiPV, Limits: j.Whole.Limits}
		m.do(&j, split.NewDeepening(task, j.Whole.From, split.Policy{}), split.NewBudget(task))
	}
}

// do works on a job until it has something to say: for a whole position, an iteration.
func (m *modelWorker) do(j *wire.Job, deepening *split.Deepening, budget *split.Budget) {
	result := wire.Result{Job: j.ID}
	m.performer.Thread.Begin(nil)
	perform := func(work *split.Work) (split.Outcome, error) { return m.performer.Perform(work, j.HelperIndex) }
	err := m.performer.Searcher.SetRoot(m.setups[j.Search])
	switch {
	case err != nil:
		result.Error = err.Error()
	case deepening == nil:
		outcome, _ := perform(j.Work)
		result.Outcome, result.Alpha, result.Beta = &outcome, j.Work.Node.Alpha, j.Work.Node.Beta
	default:
		if err := deepening.Run(perform, func(event split.Event) bool { return event != split.Deepened }); err != nil {
			m.world.t.Fatal(err)
		}
		result.Progress = new(deepening.Progress())
		result.Interim = !budget.EndIteration(*result.Progress, 0, 0)
	}
	nodes := m.performer.Thread.Nodes + 1
	m.world.after(time.Duration(nodes)*m.perNode, func() {
		if m.running != j || m.dead {
			return
		}
		m.results[j.ID] = result
		m.nodes[j.Search] += nodes
		m.sendReport()
		if result.Interim {
			m.do(j, deepening, budget)
		} else {
			m.work()
		}
	})
}
