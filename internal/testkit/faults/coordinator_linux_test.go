package faults

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"brethren/internal/testkit/rig"
)

func TestBrokerRestarts(t *testing.T) {
	h, workers := startHarness(t, needs{broker: true}, "a", "b")
	client := h.analyse()
	h.untilSearching("a", "b")
	h.ExternalBroker.Kill()
	h.untilPrints(h.Coordinator, "cannot use the broker", "refused")
	if h.ready() {
		t.Error("with no broker, the coordinator says that it is ready")
	}
	h.check(h.StartBroker())
	restarted := time.Now()
	for _, w := range workers {
		h.untilPrints(w.Process, "reconnected to the broker")
	}
	h.untilSearching("a", "b")
	h.within(2*time.Second, restarted, "both searched again")
	h.untilDeeper(client)
	h.finish(client)
}

func TestBrokerFreezes(t *testing.T) {
	h, workers := startHarness(t, needs{broker: true}, "a")
	client := h.analyse()
	h.untilDeeper(client)
	h.ExternalBroker.Signal(syscall.SIGSTOP)
	frozen := time.Now()
	h.untilPrints(workers[0].Process, "lost the broker")
	h.within(5*time.Second, frozen, "the silence was noticed")
	h.finish(client) // the coordinator's clock does not wait for the broker
	h.ExternalBroker.Signal(syscall.SIGCONT)
	h.answer(h.analyse("--depth", "4"))
}

func TestPacketsAreLost(t *testing.T) {
	h, workers := startHarness(t, needs{namespaces: true}, "a", "b")
	client := h.analyse()
	h.untilSearching("a", "b")
	hosts := []*rig.Host{h.CoordinatorHost, workers[0].Host, workers[1].Host, client.Host}
	for _, host := range hosts {
		h.check(host.Filter(rig.LoseFivePercent))
	}
	h.untilDeeper(client)
	h.untilDeeper(client)
	h.until("ten lost packets", func() bool {
		rules, err := h.CoordinatorHost.Rules()
		_, counted, _ := strings.Cut(rules, "packets ")
		return err == nil && strings.Index(counted, " ") >= len("10")
	})
	h.untilSearching("a", "b")
	for _, host := range hosts {
		h.check(host.Filter()) // Ctrl-C waits only so long for a connection
	}
	h.finish(client)
}

func TestCoordinatorKilled(t *testing.T)     { restartCoordinator(t, syscall.SIGKILL) }
func TestCoordinatorTerminated(t *testing.T) { restartCoordinator(t, syscall.SIGTERM) }

func restartCoordinator(t *testing.T, signal syscall.Signal) {
	h, workers := startHarness(t, needs{}, "a", "b")
	client := h.analyse()
	h.until("entries in the shards", func() bool { return h.entries(workers[0]) > 0 && h.entries(workers[1]) > 0 })
	h.untilSearching("a", "b")
	h.Coordinator.Signal(signal)
	h.until("the coordinator to end", h.Coordinator.Ended)
	gone := time.Now()
	h.untilIdle(workers...)
	h.within(4*time.Second, gone, "orphaned jobs had stopped")
	h.checkIdleCPU(workers[0])
	reached, held := depth(client), h.entries(workers[0])+h.entries(workers[1])

	client.Signal(syscall.SIGSTOP) // so that the shards are seen before any search refills them
	h.check(h.StartCoordinator())
	restarted := time.Now()
	h.untilShardsAssigned("a", "b")
	h.within(2*time.Second, restarted, "the workers were back")
	h.until("the shards to hold what they did", func() bool { return h.entries(workers[0])+h.entries(workers[1]) >= 0.9*held })
	client.Signal(syscall.SIGCONT)
	printed := len(client.Reports())
	h.untilDeeper(client)
	if next := client.Reports()[printed]; next.Depth < reached {
		t.Errorf("after depth %d, the search went on from depth %d", reached, next.Depth)
	}
	h.finish(client)
	h.alive(workers[0].Process, workers[1].Process)
}

// checkIdleCPU measures a worker's processor time over a while.
func (h *harness) checkIdleCPU(w rig.Worker) {
	h.t.Helper()
	nodes, start := h.nodes(w), time.Now()
	before, err := rig.UsageOf(w.PID())
	h.check(err)
	time.Sleep(time.Second)
	after, err := rig.UsageOf(w.PID())
	h.check(err)
	used := after.CPU - before.CPU
	h.t.Logf("measured: an idle worker used %v of processor time in a second", used)
	if h.nodes(w) != nodes || used > time.Since(start)/5 || timing && used > 20*time.Millisecond {
		h.t.Errorf("an idle worker used %v, and searched %v nodes", used, h.nodes(w)-nodes)
	}
}
