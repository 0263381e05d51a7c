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
	b, workers := startBed(t, needs{}, "a")
	client := b.analyse()
	b.untilDeeper(client)
	client.Kill()
	killed := time.Now()
	b.untilNoSearch()
	b.within(time.Second, killed, "its search had stopped")
	b.untilIdle(workers...)

	b.exit(b.analyse("--detach"), 0)
	id := b.Status().Searches[0].ID
	watcher, err := b.StartClient(nil, "searches", "attach", id, "--json")
	b.check(err)
	b.untilDeeper(watcher)
	watcher.Kill()
	b.untilDetachedDeepens(id)
	b.Coordinator.Kill()
	b.check(b.StartCoordinator())
	b.untilSearching("a")
	b.untilDetachedDeepens(id)
}

func (b *bed) untilNoSearch() {
	b.t.Helper()
	b.until("the search to stop", func() bool { s := b.Status(); return len(s.Workers) > 0 && len(s.Searches) == 0 })
}

func (b *bed) untilDetachedDeepens(id string) {
	b.t.Helper()
	var from, now api.Report
	b.check(b.Get("searches/"+id, &from))
	b.until("the detached search to deepen", func() bool { return b.Get("searches/"+id, &now) == nil && now.Depth > from.Depth })
}

func TestClientCutOff(t *testing.T) {
	b, workers := startBed(t, needs{namespaces: true}, "a")
	client := b.analyse()
	b.untilDeeper(client)
	b.check(client.Host.Filter(rig.DropAll))
	cut := time.Now()
	b.untilNoSearch()
	b.within(12*time.Second, cut, "its search had stopped")
	b.untilIdle(workers...)
}

func TestSeveralClients(t *testing.T) {
	b, _ := startBed(t, needs{}, "a", "b")
	states := func(want ...api.State) func() bool {
		return func() bool {
			return slices.EqualFunc(b.Status().Searches, want, func(s api.Summary, state api.State) bool { return s.State == state })
		}
	}
	background := b.analyse("--priority", "background")
	b.untilDeeper(background)
	first := b.analyse()
	b.until("the interactive search to pre-empt the other", states(api.Queued, api.Running))
	second := b.analyse("--depth", "4")
	b.until("an equal to wait its turn", states(api.Queued, api.Running, api.Queued))
	b.untilSays(second, "place 1")

	gui := b.gui()
	b.until("a game's move from the cluster", func() bool {
		warnings := gui.count(local)
		result := gui.move(nil)
		return gui.onCluster() && gui.count(local) == warnings && len(result.Lines) > 0 && result.Lines[0].Depth > 1
	})
	b.finish(first)
	b.answer(second)
	b.until("the background search to resume", states(api.Running))
	b.untilDeeper(background)
	b.finish(background)
}

// What the UCI engine says of its cluster.
const local, connected = "searching locally", "connected to the cluster"

// gui plays both sides of a game through the UCI engine.
type gui struct {
	*bed
	*uciclient.Process
	desktop *rig.Host
	moves   []string

	mu   sync.Mutex
	said []string
}

func (b *bed) gui() *gui {
	b.t.Helper()
	g := &gui{bed: b, desktop: b.host()}
	var err error
	g.Process, err = b.StartEngine(b.t.Context(), g.desktop, nil, "--hash", "4", "--shard", "4")
	b.check(err)
	b.t.Cleanup(g.Close)
	return g
}

func (g *gui) hear(info uciclient.Info) {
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
	result, err := g.Go(g.t.Context(), uciclient.Search{Moves: g.moves, Clocks: clocks, Timeout: patience, OnInfo: func(info uciclient.Info) {
		g.hear(info)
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
	b, workers := startBed(t, needs{}, "a")
	b.playThrough(func() { b.Coordinator.Kill(); workers[0].Kill() }, func() { b.check(b.StartCoordinator()); b.worker("a") })
}

func TestClusterCutOffInAGame(t *testing.T) {
	b, _ := startBed(t, needs{namespaces: true}, "a")
	b.playThrough(func() { b.check(b.Home.Filter(rig.DropAll)) }, func() { b.check(b.Home.Filter()) })
}

func (b *bed) playThrough(vanish, reappear func()) {
	g := b.gui()
	g.playUntilOnCluster()
	result := g.move(vanish)
	b.t.Logf("measured: the move during which the cluster vanished took %v", result.Elapsed.Round(time.Millisecond))
	result = g.move(nil)
	if g.onCluster() || len(result.Lines) == 0 {
		b.t.Fatalf("want a warning and a local search; it said %q, and found %+v", g.said, result)
	}
	reappear()
	b.untilSharing("a")
	g.playUntilOnCluster()
}

func TestClusterKilledInAnalysis(t *testing.T) {
	b, _ := startBed(t, needs{}, "a")
	g := b.gui()
	ctx, stop := context.WithCancel(t.Context())
	var result uciclient.Result
	var err error
	var analysing sync.WaitGroup
	defer analysing.Wait()
	defer stop()
	analysing.Go(func() {
		result, err = g.Go(ctx, uciclient.Search{Moves: []string{"e2e4", "e7e5", "g1f3", "d8h4"}, Infinite: true, OnInfo: g.hear})
	})
	b.untilSearching("a")
	warnings := g.count(local)
	b.Coordinator.Kill()
	b.until("a warning, and another later", func() bool { return g.count(local) >= warnings+3 })
	b.check(b.StartCoordinator())
	b.untilSearching("a")
	stop()
	analysing.Wait()
	if err != nil || result.BestMove != soundMove {
		t.Errorf("got %s, %v; want %s", result.BestMove, err, soundMove)
	}
}
