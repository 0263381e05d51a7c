package faults

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/engines/uciclient"
	"brethren/internal/testkit/rig"
)

func TestClientKilled(t *testing.T) {
	h, workers := startHarness(t, needs{}, "a")
	client := h.analyse()
	h.untilDeeper(client)
	client.Kill()
	killed := time.Now()
	h.untilNoSearch()
	h.within(time.Second, killed, "its search had stopped")
	h.untilIdle(workers...)

	h.exit(h.analyse("--detach"), 0)
	id := h.Status().Searches[0].ID
	watcher, err := h.StartClient(nil, "searches", "attach", id, "--json")
	h.check(err)
	h.untilDeeper(watcher)
	watcher.Kill()
	h.untilDetachedDeepens(id)
	h.Coordinator.Kill()
	h.check(h.StartCoordinator())
	h.untilSearching("a")
	h.untilDetachedDeepens(id)
}

func (h *harness) untilNoSearch() {
	h.t.Helper()
	h.until("the search to stop", func() bool { s := h.Status(); return len(s.Workers) > 0 && len(s.Searches) == 0 })
}

func (h *harness) untilDetachedDeepens(id string) {
	h.t.Helper()
	var from, now api.Report
	h.check(h.Get("searches/"+id, &from))
	h.until("the detached search to deepen", func() bool { return h.Get("searches/"+id, &now) == nil && now.Depth > from.Depth })
}

func TestClientCutOff(t *testing.T) {
	h, workers := startHarness(t, needs{namespaces: true}, "a")
	client := h.analyse()
	h.untilDeeper(client)
	h.check(client.Host.Filter(rig.DropAll))
	cut := time.Now()
	h.untilNoSearch()
	h.within(12*time.Second, cut, "its search had stopped")
	h.untilIdle(workers...)
}

func TestSeveralClients(t *testing.T) {
	h, _ := startHarness(t, needs{}, "a", "b")
	states := func(want ...api.State) func() bool {
		return func() bool {
			return slices.EqualFunc(h.Status().Searches, want, func(s api.Summary, state api.State) bool { return s.State == state })
		}
	}
	background := h.analyse("--priority", "background")
	h.untilDeeper(background)
	first := h.analyse()
	h.until("the interactive search to pre-empt the other", states(api.Queued, api.Running))
	h.untilPrints(background, "place 1")
	second := h.analyse()
	h.until("an equal to share the workers", states(api.Queued, api.Running, api.Running))
	h.untilDeeper(second)

	h.gui().moveOnCluster()
	h.finish(first)
	h.finish(second)
	h.until("the background search to resume", states(api.Running))
	h.untilDeeper(background)
	h.finish(background)
}

// What the UCI engine says of its cluster.
const local, connected = "searching locally", "connected to the cluster"

// gui plays both sides of a game through the UCI engine.
type gui struct {
	*harness
	*uciclient.Process
	desktop *rig.Host
	moves   []string

	mu   sync.Mutex
	said []string
}

func (h *harness) gui() *gui {
	h.t.Helper()
	g := &gui{harness: h, desktop: h.host()}
	var err error
	g.Process, err = h.StartEngine(h.t.Context(), g.desktop, nil, "--hash", "4", "--shard", "4")
	h.check(err)
	h.t.Cleanup(g.Close)
	return g
}

func (g *gui) onInfo(info uciclient.Info) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if strings.Contains(info.Text, local) || strings.Contains(info.Text, connected) {
		g.said = append(g.said, info.Text)
	}
}

func (g *gui) count(text string) int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return strings.Count(strings.Join(g.said, "\n"), text)
}

func (g *gui) onCluster() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.said) == 0 || strings.Contains(g.said[len(g.said)-1], connected)
}

// move plays a legal move in time. If midway is set, it runs once the search has begun.
func (g *gui) move(midway func()) uciclient.Result {
	g.t.Helper()
	// The clock is long for a busy machine's sake, and the move is still short.
	clocks := &uciclient.Clocks{White: 20 * time.Second, Black: 20 * time.Second, MovesToGo: 50}
	if timing {
		clocks = &uciclient.Clocks{White: time.Second, Black: time.Second, MovesToGo: 3}
	}
	result, err := g.Go(g.t.Context(), uciclient.Search{Moves: g.moves, Clocks: clocks, Timeout: waitLimit, OnInfo: func(info uciclient.Info) {
		g.onInfo(info)
		if midway != nil && info.HasScore {
			midway()
			midway = nil
		}
	}})
	g.check(err)
	if result.Elapsed > clocks.White {
		g.t.Errorf("it lost on time: %v of %v", result.Elapsed, clocks.White)
	}
	g.moves = append(g.moves, result.BestMove)
	g.replay(g.moves)
	if len(g.moves) == 12 {
		g.moves = nil // long before the game could end
	}
	return result
}

func (g *gui) playUntilOnCluster() {
	g.t.Helper()
	g.until("a move from the cluster", func() bool {
		before := g.Metrics()["brethren_searches_total"]
		g.move(nil)
		return g.onCluster() && g.Metrics()["brethren_searches_total"] > before
	})
}

func TestClusterKilledInAGame(t *testing.T) {
	h, workers := startHarness(t, needs{}, "a")
	h.playThrough(func() { h.Coordinator.Kill(); workers[0].Kill() }, func() { h.check(h.StartCoordinator()); h.worker("a") })
}

func TestClusterCutOffInAGame(t *testing.T) {
	h, _ := startHarness(t, needs{namespaces: true}, "a")
	h.playThrough(func() { h.check(h.CoordinatorHost.Filter(rig.DropAll)) }, func() { h.check(h.CoordinatorHost.Filter()) })
}

func (h *harness) playThrough(vanish, reappear func()) {
	g := h.gui()
	g.playUntilOnCluster()
	result := g.move(vanish)
	h.t.Logf("measured: the move during which the cluster vanished took %v", result.Elapsed.Round(time.Millisecond))
	result = g.move(nil)
	if g.onCluster() || len(result.Lines) == 0 {
		h.t.Fatalf("want a warning and a local search; it said %q, and found %+v", g.said, result)
	}
	reappear()
	h.untilShardsAssigned("a")
	g.playUntilOnCluster()
}

func TestClusterKilledInAnalysis(t *testing.T) {
	h, _ := startHarness(t, needs{}, "a")
	g := h.gui()
	ctx, stop := context.WithCancel(t.Context())
	var result uciclient.Result
	var err error
	var analysing sync.WaitGroup
	defer analysing.Wait()
	defer stop()
	analysing.Go(func() {
		result, err = g.Go(ctx, uciclient.Search{Moves: []string{"e2e4", "e7e5", "g1f3", "d8h4"}, Infinite: true, OnInfo: g.onInfo})
	})
	h.untilSearching("a")
	warnings := g.count(local)
	h.Coordinator.Kill()
	h.until("a warning, and another later", func() bool { return g.count(local) >= warnings+3 })
	h.check(h.StartCoordinator())
	h.untilSearching("a")
	stop()
	analysing.Wait()
	if err != nil || result.BestMove != bestMove {
		t.Errorf("got %s, %v; want %s", result.BestMove, err, bestMove)
	}
}
