package faults

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"brethren/internal/api"
	"brethren/internal/engines/uciclient"
)

// moveOnCluster plays until a move needs no local search, which a busy machine can force at any time.
func (g *gui) moveOnCluster() {
	g.t.Helper()
	g.until("a game's move from the cluster", func() bool {
		warnings := g.count(local)
		result := g.move(nil)
		return g.onCluster() && g.count(local) == warnings && len(result.Lines) > 0 && result.Lines[0].Depth > 1
	})
}

func TestARunningClockGoesBeforeThreePonderingEngines(t *testing.T) {
	h, _ := startHarness(t, needs{}, "a")
	for range 3 {
		h.check(h.gui().Send("go ponder wtime 3600000 btime 3600000"))
	}
	h.until("three engines to ponder", func() bool {
		return len(slices.DeleteFunc(h.Status().Searches, func(s api.Summary) bool { return s.Priority != api.Game })) == 3
	})
	h.gui().moveOnCluster()
}

func TestAGameCanBeExplainedAfterwards(t *testing.T) {
	h, _ := startHarness(t, needs{}, "a")
	g, path := h.gui(), filepath.Join(h.Dir, "game.log")
	h.check(g.SetOption("Debug Log File", path))
	g.moveOnCluster()
	h.untilPrints(h.Coordinator, "a search ended", "client=", "priority=game", "clock=", "used=", "depth=", "workers=a")
	listing, err := h.StartClient(nil, "searches")
	h.check(err)
	h.exit(listing, 0)
	if table := listing.Stdout.String(); !regexp.MustCompile(`game +[^- ].* \d+\.\d\+0`).MatchString(table) {
		t.Errorf("no game is listed with its client and clock:\n%s", table)
	}
	g.Close()
	log, err := os.ReadFile(path)
	h.check(err)
	if !regexp.MustCompile(`(?s)>> go [^\n]*wtime.*-- search \w+ on \S+ took [^\n]*a \d+ nodes.*<< bestmove`).Match(log) {
		t.Errorf("the debug log is\n%s", log)
	}
}

func TestAnAnalysisGoesOnWhenTheLastWorkerHasGone(t *testing.T) {
	h, workers := startHarness(t, needs{}, "a")
	g := h.gui()
	g.moveOnCluster()
	workers[0].Kill()
	result, err := g.Go(t.Context(), uciclient.Search{Depth: 5, Timeout: waitLimit, OnInfo: g.onInfo})
	h.check(err)
	if g.onCluster() || len(result.Lines) == 0 || result.Lines[0].Depth < 5 {
		t.Errorf("want a warning and a local search; it said %q, and found %+v", g.said, result)
	}
}
