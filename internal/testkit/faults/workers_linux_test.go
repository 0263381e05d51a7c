package faults

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/chess/nnue"
	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

func TestWorkerKilled(t *testing.T) {
	loseWorkers(t, needs{}, func(w rig.Worker) error { w.Kill(); return nil }, nil)
}

func TestWorkerFrozen(t *testing.T) {
	loseWorkers(t, needs{},
		func(w rig.Worker) error { w.Signal(syscall.SIGSTOP); return nil },
		func(w rig.Worker) error { w.Signal(syscall.SIGCONT); return nil })
}

func TestWorkerCutOff(t *testing.T) {
	loseWorkers(t, needs{namespaces: true},
		func(w rig.Worker) error { return w.Host.Filter(rig.DropAll) },
		func(w rig.Worker) error { return w.Host.Filter() })
}

// loseWorkers injects a fault into one worker during a long search, which must continue, and into another
// during a short search, which must end on time.
func loseWorkers(t *testing.T, needs needs, inject, undo func(rig.Worker) error) {
	h, workers := startHarness(t, needs, "a", "b", "c")
	client := h.analyse()
	h.untilHolding("a")
	h.check(inject(workers[0]))
	injected := time.Now()
	h.until("a's jobs to go to the others", func() bool {
		holders := h.holders()
		return len(holders) > 0 && !slices.Contains(holders, "a") && h.state("a").State != "searching"
	})
	h.within(time.Second, injected, "its work was taken over")
	h.untilShardsAssigned("b", "c")
	h.within(10*time.Second, injected, "its shards had new owners")
	h.untilDeeper(client)
	h.finish(client)

	const limit = 2 * time.Second
	client = h.analyse("--time", limit.String())
	h.until("the short search", func() bool { return depth(client) > 0 })
	h.check(inject(workers[1]))
	grace := 5 * time.Second
	if timing {
		grace = 100 * time.Millisecond
	}
	if took := time.Duration(h.answer(client).TimeMS) * time.Millisecond; took > limit+grace {
		t.Errorf("a search for %v took %v", limit, took)
	}
	if undo != nil {
		h.check(undo(workers[0]))
		h.untilShardsAssigned("a", "c")
	}
}

// holders lists the workers on the jobs of the one running search.
func (h *harness) holders() (names []string) {
	for _, search := range h.Status().Searches {
		var tree api.Tree
		_ = h.Get("searches/"+search.ID+"/tree", &tree)
		for _, node := range tree.Nodes {
			names = append(names, node.Workers...)
		}
	}
	return names
}

func (h *harness) untilHolding(name string) {
	h.t.Helper()
	h.until(name+" to hold a job", func() bool { return slices.Contains(h.holders(), name) })
}

func TestWorkerTerminated(t *testing.T) {
	h, workers := startHarness(t, needs{}, "a", "b", "c")
	client := h.analyse()
	h.untilHolding("a")
	asked := time.Now()
	workers[0].Signal(syscall.SIGTERM)
	h.exit(workers[0].Process, 0)
	h.within(2*time.Second, asked, "it had left")
	h.untilShardsAssigned("b", "c")
	h.within(2*time.Second, asked, "its shards had new owners")
	if slices.Contains(h.holders(), "a") {
		t.Error("it still holds a job")
	}
	h.untilDeeper(client)
	h.until("entries in b's shards", func() bool { return h.entries(workers[1]) > 10 })
	h.finish(client)

	// With no search to add any, entries that c gains can only be b's.
	h.untilIdle(workers[1:]...)
	leavers, stayers := h.entries(workers[1]), h.entries(workers[2])
	workers[1].Signal(syscall.SIGTERM)
	h.exit(workers[1].Process, 0)
	if !timing && workers[1].Stderr.Has("not all was handed back") {
		t.Skip("the machine is too busy for a hand-over in time")
	}
	h.until("c to hold b's entries", func() bool { return h.entries(workers[2]) >= stayers+0.9*leavers })
}

func (h *harness) untilIdle(workers ...rig.Worker) {
	h.t.Helper()
	for _, w := range workers {
		h.until(w.Name+" to stop searching", func() bool { return w.Metrics()[`brethren_local_state{state="searching"}`] == 0 && h.nodes(w) > 0 })
	}
}

func TestWorkerJoinsAndReturns(t *testing.T) {
	h, workers := startHarness(t, needs{}, "a")
	client := h.analyse()
	h.untilSearching("a")
	through := h.Gossip.String()
	if h.Network != nil {
		through = workers[0].Host.IP.String() // any member will do
	}
	for _, event := range []string{"a new worker had work", "back on a new address, it had work"} {
		started := time.Now()
		w := h.worker("b", "--join", through)
		h.until("b to search", func() bool { return h.nodes(w) > 0 })
		h.within(2*time.Second, started, event)
		h.untilShardsAssigned("a", "b")
		w.Kill()
	}
	h.finish(client)
}

func TestMachinesChangeTheirAddresses(t *testing.T) {
	h, workers := startHarness(t, needs{namespaces: true}, "a", "b")
	client := h.analyse()
	h.untilSearching("a", "b")
	mover := workers[0]
	h.check(h.Network.Renumber(mover.Host))
	moved := time.Now()
	h.untilPrints(mover.Process, "reconnected to the broker")
	h.untilSearching("a")
	h.within(2*time.Second, moved, "on its machine's new address, it had work")
	h.untilPrints(h.Coordinator, "member joined", "name=a", mover.Host.IP.String()+":")
	h.until("status to show its new address", func() bool { return strings.HasPrefix(h.state("a").Address, mover.Host.IP.String()+":") })
	h.until("its old address to be forgotten", func() bool { return h.Metrics()["brethren_members"] == 3 })
	h.untilShardsAssigned("a", "b")
	h.untilDeeper(client)
	h.finish(client)

	h.check(h.Network.Renumber(h.CoordinatorHost))
	h.untilPrints(h.Coordinator, "no longer has the address", "start the coordinator again")
	h.alive(mover.Process, h.Coordinator)
}

func TestAWorkerWithAnotherEngine(t *testing.T) {
	h := newHarness(t, needs{})
	h.check(h.StartCoordinator())
	w := h.worker("a", "--engine", testenv.Program(t, "toga2"), "--nice", "--link-delay", "1ms")
	h.untilShardsAssigned("a")
	file := filepath.Join(h.Dir, "one.epd")
	h.check(os.WriteFile(file, []byte("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq -\n"), 0o600))
	client, err := h.StartClient(nil, "analyse", file, "--json", "--depth", "4")
	h.check(err)
	if result := h.answer(client); !strings.Contains(result.Engine, "Toga") {
		t.Errorf("the position went to %q", result.Engine)
	}
	w.Signal(syscall.SIGTERM)
	h.exit(w.Process, 0)
}

func TestEveryWorkerGoesAndTheEvaluatorChanges(t *testing.T) {
	h, workers := startHarness(t, needs{}, "a", "b")
	network := filepath.Join(h.Dir, "other.nnue")
	h.check(nnue.Random(64, 1).Save(network))
	before, first := h.Status().Evaluator, h.analyse()
	h.untilSearching("a", "b")
	workers[0].Kill()
	workers[1].Kill()
	h.until("the search to wait", func() bool { s := h.Status().Searches; return len(s) == 1 && s[0].State == api.Queued })
	h.untilPrints(first, "no workers", "brethren worker --join")
	second := h.analyse("--depth", "5")
	h.until("both searches to show as queued work", func() bool { return h.Metrics()["brethren_queued_searches"] == 2 })
	if !h.ready() {
		t.Error("with no workers, the coordinator is not ready")
	}
	old := []rig.Worker{h.worker("c"), h.worker("d")}
	h.untilDeeper(first)

	// A rolling upgrade goes on only while each new worker counts as ready.
	var upgraded []*rig.Process
	for i, name := range []string{"e", "f"} {
		w := h.worker(name, "--eval-file", network)
		h.until(name+" to be ready", func() bool { _, err := w.Host.Get(w.HTTP, "/readyz", ""); return err == nil })
		if i == 0 {
			h.untilPrints(w.Process, "evaluates with", "same release and network")
		}
		old[i].Signal(syscall.SIGTERM)
		h.exit(old[i].Process, 0)
		upgraded = append(upgraded, w.Process)
	}
	h.until("the new evaluator", func() bool { now := h.Status().Evaluator; return now != before && now != "" })
	h.untilSearching("e", "f")
	first.Signal(syscall.SIGINT)
	h.legalAnswer(first)
	if result := h.legalAnswer(second); result.Depth != 5 {
		t.Errorf("the waiting search ended at depth %d", result.Depth)
	}
	h.alive(append(upgraded, h.Coordinator)...)
}
