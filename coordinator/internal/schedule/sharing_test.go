package schedule

import (
	"math"
	"testing"
)

func TestLongSearchesAndLargeClustersSendSeldom(t *testing.T) {
	for _, c := range []struct {
		workers, threads int
		early, late      uint64
	}{
		{2, 1, flushNodes, lateFlushNodes},
		{2, 4, flushNodes, lateFlushNodes / 4},
		{8, 1, flushNodes, lateFlushNodes},
		{8, 8, flushNodes, flushNodes},
		{32, 1, 32 * flushNodesEach, lateFlushNodes},
	} {
		w, added := withWorkers(t, c.workers)
		for _, m := range added {
			m.report.Threads = c.threads
		}
		w.pass(100 * ms)
		id := w.submit(toyRequest("wide", infinite, Interactive))
		early := w.search(id).flushNodes()
		for _, m := range added {
			m.nodes[id] += 10_000_000
		}
		w.pass(100 * ms)
		if late := w.search(id).flushNodes(); early != c.early || late != c.late {
			t.Errorf("%+v: batches of %d nodes, then %d", c, early, late)
		}
	}
}

func TestPushesOfFastWorkersFitTheBrokersLink(t *testing.T) {
	const workers = 8
	for speed, want := range map[float64]float64{1e6: workers * 1e6 * pushBudget, 16e6: pushBandwidth} {
		w, _ := withWorkers(t, workers)
		q := w.search(w.submit(toyRequest("wide", infinite, Interactive)))
		for _, m := range q.workers {
			m.speed = speed
		}
		if got := q.sharing().PushBudget * speed * workers * (workers - 1); math.Abs(got-want) > 1 {
			t.Errorf("workers of %.0f nodes a second receive %.0f bytes a second, want %.0f", speed, got, want)
		}
	}
}
