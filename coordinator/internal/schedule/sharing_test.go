package schedule

import "testing"

func TestOnlyTwoThreadsInAllSendSeldom(t *testing.T) {
	for _, c := range []struct {
		workers, threads int
		early, late      uint64
	}{
		{2, 1, maxFlushNodes, pairFlushNodes},
		{2, 4, maxFlushNodes, maxFlushNodes},
		{8, 1, minFlushNodes, maxFlushNodes},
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
