package schedule

import (
	"slices"
	"strings"
	"testing"
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

const ms = time.Millisecond

var infinite = game.Limits{Infinite: true}

// withWorkers is a world with a sound network and slow workers that have joined.
func withWorkers(t *testing.T, workers int) (*world, []*modelWorker) {
	w := newWorld(t, 1, network{delay: ms / 10})
	splitFinely(w, 1)
	added := w.addWorkers(workers, ms, "toy")
	w.pass(2 * speedSample)
	return w, added
}

func (w *world) workerCount(id uint64) int { return len(w.search(id).workers) }

func TestOneWorkerIsNotSplit(t *testing.T) {
	w, _ := withWorkers(t, 1)
	request := toyRequest("wide", game.Limits{Depth: 7}, Interactive)
	checkLines(t, request, w.result(w.submit(request)))
	if w.totals.JobsIssued != 1 {
		t.Errorf("%d jobs, want one", w.totals.JobsIssued)
	}
}

func TestHigherPriorityPreemptsAndLowerResumes(t *testing.T) {
	w, _ := withWorkers(t, 3)
	low := toyRequest("wide", game.Limits{Depth: 7}, Background)
	lowID := w.submit(low)
	w.until("some depth", func() bool { return w.last(lowID).Depth >= 4 })
	highID, nextID := w.submit(toyRequest("wide", infinite, Trial)), w.submit(toyRequest("wide", infinite, Trial))
	if next, low := w.last(nextID), w.last(lowID); w.workerCount(highID) != 3 || next.Kind != Waiting || next.Place != 1 || low.Place != 2 {
		t.Fatalf("%d workers, places %d and %d", w.workerCount(highID), next.Place, low.Place)
	}
	paused := w.search(lowID).elapsed
	w.pass(time.Second)
	if w.search(lowID).elapsed != paused {
		t.Error("a waiting search's time ran")
	}
	w.Stop(highID)
	w.Stop(nextID)
	checkLines(t, low, w.result(lowID))
}

func TestGamesShareTheWorkers(t *testing.T) {
	w, _ := withWorkers(t, 5)
	first, second := w.submit(toyRequest("wide", infinite, Game)), w.submit(toyRequest("wide", infinite, Game))
	if w.workerCount(first) != 3 || w.workerCount(second) != 2 {
		t.Errorf("the games have %d and %d workers", w.workerCount(first), w.workerCount(second))
	}
}

func TestWholePositionsRunSideBySide(t *testing.T) {
	w, _ := withWorkers(t, 2)
	var requests []Request
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		request := toyRequest(name, game.Limits{Depth: 5}, Background)
		request.Whole = true
		w.submit(request)
		requests = append(requests, request)
	}
	if status := w.Status(); status.QueuedSearches != 3 {
		t.Errorf("%d searches wait, want 3", status.QueuedSearches)
	}
	for i, request := range requests {
		result := w.result(uint64(i + 1))
		checkLines(t, request, result)
		if len(result.Workers) != 1 {
			t.Errorf("position %d had %d workers", i, len(result.Workers))
		}
	}
}

func TestAGameEndsOnTimeWithNoWorkers(t *testing.T) {
	w := newWorld(t, 1, network{})
	request := toyRequest("wide", game.Limits{Clock: &game.Clock{Remaining: time.Second}}, Game)
	result := w.result(w.submit(request))
	if w.now > time.Second/2 || !slices.Contains(request.Moves, result.Lines[0].PV[0]) {
		t.Errorf("%v after %v", result.Lines, w.now)
	}
}

func TestTimeLimitCountsFromThePonderHit(t *testing.T) {
	w, _ := withWorkers(t, 2)
	id := w.submit(toyRequest("wide", game.Limits{Time: 100 * ms, Ponder: true}, Game))
	w.pass(time.Second)
	hit := w.now
	w.PonderHit(id)
	w.result(id)
	if w.now-hit != 100*ms {
		t.Errorf("ended %v after the hit", w.now-hit)
	}
}

func TestAnInfiniteSearchHoldsItsResult(t *testing.T) {
	w, _ := withWorkers(t, 2)
	id := w.submit(toyRequest("wide", game.Limits{Depth: 3, Infinite: true}, Interactive))
	w.pass(10 * time.Second)
	if w.last(id).Kind == Result || w.Status().Workers[0].State != "idle" {
		t.Fatalf("last report %+v, status %+v", w.last(id), w.Status())
	}
	w.Stop(id)
	if w.result(id).Depth != 3 {
		t.Errorf("depth %d", w.last(id).Depth)
	}
}

func TestALostJobIsReissuedWithinASecond(t *testing.T) {
	w, workers := withWorkers(t, 2)
	request := toyRequest("wide", game.Limits{Depth: 7}, Interactive)
	request.Method.NoHelp = true
	id := w.submit(request)
	w.until("a split job", func() bool { return workers[1].running != nil && workers[1].running.Work != nil })
	workers[1].dead = true
	died := w.now
	w.until("a re-issue", func() bool { return w.totals.JobsReissued > 0 })
	if w.now-died > time.Second {
		t.Errorf("took %v", w.now-died)
	}
	checkLines(t, request, w.result(id))
}

func TestANewcomerGetsWorkAtOnce(t *testing.T) {
	w, _ := withWorkers(t, 1)
	w.submit(toyRequest("wide", infinite, Interactive))
	w.pass(2 * time.Second)
	newcomer := w.addWorkers(1, ms, "toy")[0]
	w.pass(ms)
	if newcomer.running == nil {
		t.Error("it is idle")
	}
}

func TestOtherEvaluatorsAndVersionsWaitAside(t *testing.T) {
	w, old := withWorkers(t, 2)
	upgraded, foreign := w.addWorkers(1, ms, "new")[0], w.addWorkers(1, ms, "toy")[0]
	foreign.report.Version = wire.Version + 1
	w.pass(100 * ms)
	request := toyRequest("wide", game.Limits{Depth: 7}, Interactive)
	id := w.submit(request)
	w.pass(100 * ms)
	status := w.Status().Workers
	if upgraded.running != nil || !strings.Contains(status[2].Reason, "evaluates with new") || !strings.Contains(status[3].Reason, "wire version") {
		t.Fatalf("%+v", status)
	}
	old[0].dead, old[1].dead = true, true
	checkLines(t, request, w.result(id))
	if w.evaluator != "new" {
		t.Errorf("finished with %s", w.evaluator)
	}
}

func TestAJobThatEveryWorkerFailsEndsTheSearch(t *testing.T) {
	w, _ := withWorkers(t, 2)
	if err := w.result(w.submit(toyRequest("broken", infinite, Interactive))).Err; err == nil || !strings.Contains(err.Error(), "broken") {
		t.Errorf("error %v", err)
	}
}

func TestResumeGoesOnFromTheNextDepth(t *testing.T) {
	w, _ := withWorkers(t, 3)
	request := toyRequest("wide", game.Limits{Depth: 5}, Interactive)
	first := w.result(w.submit(request))
	request.Resume, request.Limits.Depth = &first.Progress, 7
	id := w.submit(request)
	checkLines(t, request, w.result(id))
	if w.reports[id][0].Depth < 5 {
		t.Errorf("started again at depth %d", w.reports[id][0].Depth)
	}
}

func TestAWholePositionEndsThoughItsLastResultIsShallower(t *testing.T) {
	w, workers := withWorkers(t, 1)
	request := toyRequest("wide", game.Limits{Time: time.Minute}, Background)
	request.Whole = true
	id, m := w.submit(request), workers[0]
	w.until("some depth", func() bool { return w.search(id).progress.Depth >= 4 })
	shallow := w.search(id).progress
	shallow.Depth = 2
	m.results[m.running.ID], m.running = wire.Result{Job: m.running.ID, Progress: &shallow}, nil
	w.pass(time.Second)
	if w.last(id).Kind != Result || w.last(id).Depth < 4 {
		t.Errorf("last report %+v", w.last(id))
	}
}

func TestAPlanThatWasNotTakenComesAgainWithItsSetup(t *testing.T) {
	w, workers := withWorkers(t, 1)
	id, m := w.submit(toyRequest("wide", infinite, Interactive)), workers[0]
	w.pass(100 * ms)
	clear(m.setups)
	m.running, m.jobs, m.report.Ack = nil, nil, 0
	w.pass(200 * ms)
	if m.setups[id] == nil || m.running == nil {
		t.Errorf("set-ups %v, job %+v", m.setups, m.running)
	}
}

func TestOneLineIsSplitLaterThanSeveral(t *testing.T) {
	for lines, early := range map[int]bool{1: false, 3: true} {
		w := newWorld(t, 1, network{delay: ms / 10})
		w.addWorkers(3, time.Microsecond, "toy")
		w.pass(2 * speedSample)
		request := toyRequest("wide", infinite, Interactive)
		request.MultiPV = lines
		q := w.search(w.submit(request))
		w.until("the split", func() bool { return q.deepening != nil })
		if (q.elapsed < oneLineTrips*defaultRoundTrip) != early {
			t.Errorf("%d lines were split after %v", lines, q.elapsed)
		}
	}
}

func TestALargeClusterSplitsOnlySeveralLines(t *testing.T) {
	for _, c := range []struct {
		workers, lines int
		split          bool
	}{{crowdWorkers, 1, true}, {crowdWorkers + 1, 1, false}, {crowdWorkers + 1, 3, true}} {
		w := newWorld(t, 1, network{delay: ms / 10})
		w.addWorkers(c.workers, 10*time.Microsecond, "toy")
		w.pass(2 * speedSample)
		request := toyRequest("wide", infinite, Interactive)
		request.MultiPV = c.lines
		q := w.search(w.submit(request))
		w.until("the split, or twice the wait for it", func() bool { return q.deepening != nil || q.elapsed > 2*oneLineTrips*defaultRoundTrip })
		if split := q.deepening != nil; split != c.split {
			t.Errorf("%d lines on %d workers: split is %v after %v", c.lines, c.workers, split, q.elapsed)
		}
	}
}

func TestAWorkerThatFindsABetterMoveTakesTheLead(t *testing.T) {
	w, _ := withWorkers(t, 2)
	request := toyRequest("wide", infinite, Interactive)
	request.Method.Scheme = Lazy
	q := w.search(w.submit(request))
	for i, step := range []struct {
		worker          int
		reported, shown game.Move
	}{{0, 1, 1}, {1, 2, 1}, {1, 3, 3}, {0, 1, 3}} {
		q.takeProgress(q.workers[step.worker], q.workers[step.worker].current, &wire.Result{Interim: true, Progress: &game.Progress{Depth: 5, Lines: []game.Line{{PV: []game.Move{step.reported}}}}})
		if got := q.progress.Lines[0].PV[0]; got != step.shown {
			t.Errorf("after report %d the best move is %d, want %d", i+1, got, step.shown)
		}
	}
}

func TestOnlyALargeClusterLeavesSpareWorkersIdle(t *testing.T) {
	for workers, want := range map[int]need{crowdWorkers: hasEnough, crowdWorkers + 1: useless} {
		w, _ := withWorkers(t, workers)
		r := w.search(w.submit(toyRequest("wide", infinite, Interactive))).ranker()
		job := func(nodes float64) *liveJob {
			return &liveJob{assignment: &split.Assignment{Cost: uint64(nodes), Urgent: true}}
		}
		if small, large := r.need(job(r.helpNodes/2), 1), r.need(job(2*r.helpNodes), 1); small != want || large != wantsHelp {
			t.Errorf("with %d workers, a small job has the need %d and a large one %d", workers, small, large)
		}
	}
}

func TestSpeculativeWorkGoesBeforeAJobsSecondHelper(t *testing.T) {
	w, _ := withWorkers(t, 4)
	r := w.search(w.submit(toyRequest("wide", infinite, Interactive))).ranker()
	large := &liveJob{assignment: &split.Assignment{Cost: uint64(100 * r.helpNodes), Urgent: true}}
	first, second, ahead := r.need(large, 1), r.need(large, 2), r.need(&liveJob{assignment: &split.Assignment{}}, 0)
	if first >= ahead || ahead >= second {
		t.Errorf("the needs are %d for a first helper, %d for work ahead and %d for a second helper", first, ahead, second)
	}
}

func TestAWorkerThatWasGoneMayStillReportItsProgress(t *testing.T) {
	w, _ := withWorkers(t, 2)
	q := w.search(w.submit(toyRequest("wide", infinite, Interactive)))
	report, job := q.workers[0].Report, q.workers[0].current
	w.Gone(report.Worker)
	progress := game.Progress{Depth: 5, Lines: []game.Line{{PV: q.Moves[:1], Bound: game.Exact}}, Order: q.Moves}
	report.Epoch, report.Results = w.epoch, []wire.Result{{Job: job.ID, Interim: true, Progress: &progress}}
	w.Receive(&report)
	if q.progress.Depth != progress.Depth {
		t.Errorf("the search is at depth %d", q.progress.Depth)
	}
}
