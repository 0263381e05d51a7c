package faults

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"brethren/internal/testkit/rig"
)

func TestBrokerRestarts(t *testing.T) {
	b, workers := startBed(t, needs{broker: true}, "a", "b")
	client := b.analyse()
	b.untilSearching("a", "b")
	b.Outside.Kill()
	b.untilSays(b.Coordinator, "cannot use the broker", "refused")
	if b.ready() {
		t.Error("with no broker, the coordinator says that it is ready")
	}
	b.check(b.StartBroker())
	restarted := time.Now()
	for _, w := range workers {
		b.untilSays(w.Process, "reconnected to the broker")
	}
	b.untilSearching("a", "b")
	b.within(2*time.Second, restarted, "both searched again")
	b.untilDeeper(client)
	b.finish(client)
}

func TestBrokerFreezes(t *testing.T) {
	b, workers := startBed(t, needs{broker: true}, "a")
	client := b.analyse()
	b.untilDeeper(client)
	b.Outside.Signal(syscall.SIGSTOP)
	frozen := time.Now()
	b.untilSays(workers[0].Process, "lost the broker")
	b.within(5*time.Second, frozen, "the silence was noticed")
	b.finish(client) // the coordinator's clock does not wait for the broker
	b.Outside.Signal(syscall.SIGCONT)
	b.answer(b.analyse("--depth", "4"))
}

func TestPacketsAreLost(t *testing.T) {
	b, workers := startBed(t, needs{namespaces: true}, "a", "b")
	client := b.analyse()
	b.untilSearching("a", "b")
	hosts := []*rig.Host{b.Home, workers[0].Host, workers[1].Host, client.Host}
	for _, host := range hosts {
		b.check(host.Filter(rig.Lose5))
	}
	b.untilDeeper(client)
	b.untilDeeper(client)
	b.until("ten lost packets", func() bool {
		rules, err := b.Home.Rules()
		_, counted, _ := strings.Cut(rules, "packets ")
		return err == nil && strings.Index(counted, " ") >= len("10")
	})
	b.untilSearching("a", "b")
	for _, host := range hosts {
		b.check(host.Filter()) // Ctrl-C waits only so long for a connection
	}
	b.finish(client)
}

func TestCoordinatorKilled(t *testing.T)     { restartCoordinator(t, syscall.SIGKILL) }
func TestCoordinatorTerminated(t *testing.T) { restartCoordinator(t, syscall.SIGTERM) }

func restartCoordinator(t *testing.T, signal syscall.Signal) {
	b, workers := startBed(t, needs{}, "a", "b")
	client := b.analyse()
	b.until("entries in the shards", func() bool { return b.entries(workers[0]) > 0 && b.entries(workers[1]) > 0 })
	b.untilSearching("a", "b")
	b.Coordinator.Signal(signal)
	b.until("the coordinator to end", b.Coordinator.Ended)
	gone := time.Now()
	b.untilIdle(workers...)
	b.within(4*time.Second, gone, "orphaned jobs had stopped")
	b.checkAtRest(workers[0])
	reached, held := depth(client), b.entries(workers[0])+b.entries(workers[1])

	client.Signal(syscall.SIGSTOP) // so that the shards are seen before any search refills them
	b.check(b.StartCoordinator())
	restarted := time.Now()
	b.untilSharing("a", "b")
	b.within(2*time.Second, restarted, "the workers were back")
	b.until("the shards to hold what they did", func() bool { return b.entries(workers[0])+b.entries(workers[1]) >= 0.9*held })
	client.Signal(syscall.SIGCONT)
	printed := len(client.Reports())
	b.untilDeeper(client)
	if next := client.Reports()[printed]; next.Depth < reached {
		t.Errorf("after depth %d, the search went on from depth %d", reached, next.Depth)
	}
	b.finish(client)
	b.alive(workers[0].Process, workers[1].Process)
}

// checkAtRest measures a worker's processor time over a while.
func (b *bed) checkAtRest(w rig.Worker) {
	b.t.Helper()
	nodes, start := b.nodes(w), time.Now()
	before, err := rig.UsageOf(w.PID())
	b.check(err)
	time.Sleep(time.Second)
	after, err := rig.UsageOf(w.PID())
	b.check(err)
	used := after.CPU - before.CPU
	b.t.Logf("measured: an idle worker used %v of processor time in a second", used)
	if b.nodes(w) != nodes || used > time.Since(start)/5 || timing && used > 20*time.Millisecond {
		b.t.Errorf("an idle worker used %v, and searched %v nodes", used, b.nodes(w)-nodes)
	}
}
