package schedule

import (
	"testing"
	"time"

	"brethren/internal/game"
)

func TestARunningClockGoesBeforePondering(t *testing.T) {
	w, _ := withWorkers(t, 2)
	clock := &game.Clock{Remaining: time.Minute}
	var pondering []uint64
	for range 3 {
		pondering = append(pondering, w.submit(toyRequest("wide", game.Limits{Clock: clock, Ponder: true}, Game)))
	}
	w.pass(time.Minute)
	moving := w.submit(toyRequest("wide", game.Limits{Time: time.Hour}, Game))
	if w.workerCount(moving) != 2 {
		t.Fatalf("the game on the clock has %d workers", w.workerCount(moving))
	}
	starved := pondering[2]
	w.PonderHit(starved)
	w.PonderHit(pondering[0]) // which has pondered for long enough
	w.pass(100 * ms)
	if w.workerCount(starved) != 1 || w.last(starved).Depth == 0 || w.last(pondering[0]).Kind != Result {
		t.Errorf("after the ponder hits: %+v and %+v", w.last(starved), w.last(pondering[0]))
	}
}

func TestAPonderHitTakesNoWorkerFromARunningClock(t *testing.T) {
	w, _ := withWorkers(t, 1)
	pondering := w.submit(toyRequest("wide", game.Limits{Time: time.Hour, Ponder: true}, Game))
	moving := w.submit(toyRequest("wide", game.Limits{Time: time.Hour}, Game))
	w.PonderHit(pondering)
	w.pass(100 * ms)
	if w.workerCount(moving) != 1 {
		t.Error("the game lost its worker in the middle of a move")
	}
}

func TestASearchThatGetsWorkersAgainSaysSoAtOnce(t *testing.T) {
	w, _ := withWorkers(t, 1)
	id := w.submit(toyRequest("wide", game.Limits{Time: time.Hour, Ponder: true}, Game))
	w.pass(time.Second)
	w.result(w.submit(toyRequest("wide", game.Limits{Time: time.Second}, Game)))
	if w.last(id).Kind != Update {
		t.Errorf("its last report is %+v", w.last(id))
	}
}

func TestInteractiveSearchesShareTheWorkers(t *testing.T) {
	w, _ := withWorkers(t, 5)
	first, second := w.submit(toyRequest("wide", infinite, Interactive)), w.submit(toyRequest("wide", infinite, Interactive))
	if w.workerCount(first) != 3 || w.workerCount(second) != 2 {
		t.Errorf("they have %d and %d workers", w.workerCount(first), w.workerCount(second))
	}
}

func TestInteractiveSearchesTakeTurnsOnOneWorker(t *testing.T) {
	w, _ := withWorkers(t, 1)
	first := w.submit(toyRequest("wide", infinite, Interactive))
	w.pass(time.Minute)
	second := w.submit(toyRequest("wide", infinite, Interactive))
	w.pass(100 * ms)
	if w.last(second).Depth == 0 {
		t.Fatalf("the second still waits: %+v", w.last(second))
	}
	jobs := w.totals.JobsIssued
	w.pass(2 * time.Minute)
	a, b := w.search(first).elapsed-time.Minute, w.search(second).elapsed
	if min(a, b) < 50*time.Second || w.totals.JobsIssued-jobs > 40 {
		t.Errorf("they had %v and %v, in %d turns", a, b, w.totals.JobsIssued-jobs)
	}
}

func TestWorkersThatOneSearchCannotUseGoToTheOthers(t *testing.T) {
	w, _ := withWorkers(t, 3)
	w.addEngines(1, otherName, ms)
	own, other := toyRequest("wide", infinite, Interactive), toyRequest("wide", infinite, Interactive)
	own.Engine, other.Engine = OwnEngine, otherName
	first, second := w.submit(own), w.submit(other)
	if w.workerCount(first) != 3 || w.workerCount(second) != 1 {
		t.Errorf("they have %d and %d workers", w.workerCount(first), w.workerCount(second))
	}
}
