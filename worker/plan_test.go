package worker

import (
	"testing"

	"brethren/internal/testkit/testenv"
	"brethren/internal/testkit/toy"
	"brethren/wire"
)

func (r *rig) newPlanState() *planState {
	return newPlanState(wire.Report{}, r.link, r.exchange, quiet)
}

func planOf(epoch, seq uint64, jobs ...uint64) *wire.Plan {
	plan := &wire.Plan{Epoch: epoch, Seq: seq, Roots: []wire.Root{{Search: epoch}}}
	for _, id := range jobs {
		plan.Jobs = append(plan.Jobs, wire.Job{ID: id, Search: epoch})
	}
	return plan
}

func TestOnlyTheLatestPlanIsFollowed(t *testing.T) {
	r := newRig(t)
	a := r.newPlanState()
	a.follow(planOf(1, 2, 5, 6))
	a.follow(planOf(1, 1, 4))
	first := a.next(t.Context())
	a.follow(planOf(1, 3, 5, 7))
	if first.ID != 5 || first.ctx.Err() != nil {
		t.Fatalf("job %d runs, with %v", first.ID, first.ctx.Err())
	}
	a.finish(first, &wire.Result{})
	var report wire.Report
	r.expect(wire.ReportSubject, &report)
	if report.Ack != 3 || len(report.Results) != 1 || report.Results[0].Job != 5 || report.Idle {
		t.Errorf("reported %+v", report)
	}
	second := a.next(t.Context())
	a.follow(planOf(1, 4))
	if second.ID != 7 || second.ctx.Err() == nil {
		t.Errorf("job %d outlived its plan", second.ID)
	}
}

func TestAPlanWithoutItsSetupIsNotTaken(t *testing.T) {
	a, plan := newRig(t).newPlanState(), planOf(1, 1, 1)
	plan.Roots = nil
	a.follow(plan)
	if a.header.Ack != 0 || a.next(t.Context()) != nil {
		t.Error("it was taken")
	}
}

func TestANewCoordinatorGetsNoResultOfTheOld(t *testing.T) {
	a := newRig(t).newPlanState()
	a.follow(planOf(1, 1, 1))
	old := a.next(t.Context())
	a.progress(old, wire.Result{}, false)
	a.follow(planOf(2, 1, 1))
	if old.ctx.Err() == nil { // before its beacon, and with the same number
		t.Error("the old job runs on")
	}
	a.finish(old, &wire.Result{})
	if len(a.results) > 0 {
		t.Errorf("results %+v", a.results)
	}
	if next := a.next(t.Context()); next == nil || next.Search != 2 {
		t.Errorf("next is %+v", next)
	}
}

func TestAClosedWorkerStillHasAStatus(t *testing.T) {
	w := testenv.Must(Start(Config{Conn: connect(t, serve(t)), Name: "near", Engine: toy.Engine("toy"), Hash: 1 << 16, Shard: 1 << 16}))
	w.Close()
	if w.Status().State != "waiting" {
		t.Errorf("status %+v", w.Status())
	}
}
