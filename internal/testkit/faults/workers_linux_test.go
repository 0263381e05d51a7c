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

// loseWorkers harms one worker in a long search, which must go on, and another
// in a short one, which must end on time.
func loseWorkers(t *testing.T, needs needs, harm, heal func(rig.Worker) error) {
	b, workers := startBed(t, needs, "a", "b", "c")
	client := b.analyse()
	b.untilHolding("a")
	b.check(harm(workers[0]))
	harmed := time.Now()
	b.until("a's jobs to go to the others", func() bool {
		holders := b.holders()
		return len(holders) > 0 && !slices.Contains(holders, "a") && b.state("a").State != "searching"
	})
	b.within(time.Second, harmed, "its work was taken over")
	b.untilSharing("b", "c")
	b.within(10*time.Second, harmed, "its shards had new owners")
	b.untilDeeper(client)
	b.finish(client)

	const limit = 2 * time.Second
	client = b.analyse("--time", limit.String())
	b.until("the short search", func() bool { return depth(client) > 0 })
	b.check(harm(workers[1]))
	grace := 5 * time.Second
	if timing {
		grace = 100 * time.Millisecond
	}
	if took := time.Duration(b.answer(client).TimeMS) * time.Millisecond; took > limit+grace {
		t.Errorf("a search for %v took %v", limit, took)
	}
	if heal != nil {
		b.check(heal(workers[0]))
		b.untilSharing("a", "c")
	}
}

// holders lists the workers on the jobs of the one running search.
func (b *bed) holders() (names []string) {
	for _, search := range b.Status().Searches {
		var tree api.Tree
		_ = b.Get("searches/"+search.ID+"/tree", &tree)
		for _, node := range tree.Nodes {
			names = append(names, node.Workers...)
		}
	}
	return names
}

func (b *bed) untilHolding(name string) {
	b.t.Helper()
	b.until(name+" to hold a job", func() bool { return slices.Contains(b.holders(), name) })
}

func TestWorkerTerminated(t *testing.T) {
	b, workers := startBed(t, needs{}, "a", "b", "c")
	client := b.analyse()
	b.untilHolding("a")
	asked := time.Now()
	workers[0].Signal(syscall.SIGTERM)
	b.exit(workers[0].Process, 0)
	b.within(2*time.Second, asked, "it had left")
	b.untilSharing("b", "c")
	b.within(2*time.Second, asked, "its shards had new owners")
	if slices.Contains(b.holders(), "a") {
		t.Error("it still holds a job")
	}
	b.untilDeeper(client)
	b.until("entries in b's shards", func() bool { return b.entries(workers[1]) > 10 })
	b.finish(client)

	// With no search to add any, entries that c gains can only be b's.
	b.untilIdle(workers[1:]...)
	leavers, stayers := b.entries(workers[1]), b.entries(workers[2])
	workers[1].Signal(syscall.SIGTERM)
	b.exit(workers[1].Process, 0)
	if !timing && workers[1].Stderr.Has("not all was handed back") {
		t.Skip("the machine is too busy for a hand-over in time")
	}
	b.until("c to hold b's entries", func() bool { return b.entries(workers[2]) >= stayers+0.9*leavers })
}

func (b *bed) untilIdle(workers ...rig.Worker) {
	b.t.Helper()
	for _, w := range workers {
		b.until(w.Name+" to stop searching", func() bool { return w.Metrics()[`brethren_local_state{state="searching"}`] == 0 && b.nodes(w) > 0 })
	}
}

func TestWorkerJoinsAndReturns(t *testing.T) {
	b, workers := startBed(t, needs{}, "a")
	client := b.analyse()
	b.untilSearching("a")
	through := b.Gossip.String()
	if b.Network != nil {
		through = workers[0].Host.IP.String() // any member will do
	}
	for _, event := range []string{"a new worker had work", "back on a new address, it had work"} {
		started := time.Now()
		w := b.worker("b", "--join", through)
		b.until("b to search", func() bool { return b.nodes(w) > 0 })
		b.within(2*time.Second, started, event)
		b.untilSharing("a", "b")
		w.Kill()
	}
	b.finish(client)
}

func TestMachinesChangeTheirAddresses(t *testing.T) {
	b, workers := startBed(t, needs{namespaces: true}, "a", "b")
	client := b.analyse()
	b.untilSearching("a", "b")
	mover := workers[0]
	b.check(b.Network.Renumber(mover.Host))
	moved := time.Now()
	b.untilSays(mover.Process, "reconnected to the broker")
	b.untilSearching("a")
	b.within(2*time.Second, moved, "on its machine's new address, it had work")
	b.untilSays(b.Coordinator, "member joined", "name=a", mover.Host.IP.String()+":")
	b.until("its former self to be forgotten", func() bool { return b.Metrics()["brethren_members"] == 3 })
	b.untilSharing("a", "b")
	b.untilDeeper(client)
	b.finish(client)

	b.check(b.Network.Renumber(b.Home))
	b.untilSays(b.Coordinator, "no longer has the address", "start the coordinator again")
	b.alive(mover.Process, b.Coordinator)
}

func TestAWorkerWithAnotherEngine(t *testing.T) {
	b := newBed(t, needs{})
	b.check(b.StartCoordinator())
	w := b.worker("a", "--engine", testenv.Program(t, "toga2"), "--nice", "--link-delay", "1ms")
	b.untilSharing("a")
	file := filepath.Join(b.Dir, "one.epd")
	b.check(os.WriteFile(file, []byte("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq -\n"), 0o600))
	client, err := b.StartClient(nil, "analyse", file, "--json", "--depth", "4")
	b.check(err)
	if result := b.answer(client); !strings.Contains(result.Engine, "Toga") {
		t.Errorf("the position went to %q", result.Engine)
	}
	w.Signal(syscall.SIGTERM)
	b.exit(w.Process, 0)
}

func TestEveryWorkerGoesAndTheEvaluatorChanges(t *testing.T) {
	b, workers := startBed(t, needs{}, "a", "b")
	network := filepath.Join(b.Dir, "other.nnue")
	b.check(nnue.Random(64, 1).Save(network))
	before, first := b.Status().Evaluator, b.analyse()
	b.untilSearching("a", "b")
	workers[0].Kill()
	workers[1].Kill()
	b.until("the search to wait", func() bool { s := b.Status().Searches; return len(s) == 1 && s[0].State == api.Queued })
	b.untilSays(first, "no workers", "brethren worker --join")
	second := b.analyse("--depth", "5")
	b.until("both searches to show as queued work", func() bool { return b.Metrics()["brethren_queued_searches"] == 2 })
	if !b.ready() {
		t.Error("with no workers, the coordinator is not ready")
	}
	old := []rig.Worker{b.worker("c"), b.worker("d")}
	b.untilDeeper(first)

	// A rolling upgrade goes on only while each new worker counts as ready.
	var upgraded []*rig.Process
	for i, name := range []string{"e", "f"} {
		w := b.worker(name, "--eval-file", network)
		b.until(name+" to be ready", func() bool { _, err := w.Host.Get(w.HTTP, "/readyz", ""); return err == nil })
		if i == 0 {
			b.untilSays(w.Process, "evaluates with", "same release and network")
		}
		old[i].Signal(syscall.SIGTERM)
		b.exit(old[i].Process, 0)
		upgraded = append(upgraded, w.Process)
	}
	b.until("the new evaluator", func() bool { now := b.Status().Evaluator; return now != before && now != "" })
	b.untilSearching("e", "f")
	first.Signal(syscall.SIGINT)
	b.legalAnswer(first)
	if result := b.legalAnswer(second); result.Depth != 5 {
		t.Errorf("the waiting search ended at depth %d", result.Depth)
	}
	b.alive(append(upgraded, b.Coordinator)...)
}
