package service_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"brethren/internal/analysis/service"
	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/testkit/testenv"
)

func toDepth(fen, moves string, depth, lines int) api.Request {
	return api.Request{Position: api.Position{FEN: fen, Moves: strings.Fields(moves)}, Limits: api.Limits{Depth: depth}, MultiPV: lines}
}

// recalled runs a search, and returns the kept result that it was shown first, if any.
func recalled(t *testing.T, cluster api.Cluster, request api.Request) (earlier api.Report) {
	testenv.Must(api.Run(t.Context(), cluster, request, func(report api.Report) {
		if report.Type == api.Earlier {
			earlier = report
		}
	}))
	return earlier
}

// firstIteration starts open-ended analysis, and stops it at its first iteration.
func firstIteration(t *testing.T, cluster api.Cluster, request api.Request) api.Report {
	request.Limits = api.Limits{Infinite: true}
	stream := testenv.Must(cluster.Start(t.Context(), request))
	defer stream.Close()
	return next(stream, deeperThan(0))
}

func TestAKeptResultServesOnlyItsOwnHistory(t *testing.T) {
	const pawn, rook = "8/8/1k6/8/2K5/1P6/8/8 w - - ", "8/8/8/4k3/8/8/8/R3K3 w - - "
	contempt, narrowed := toDepth("", "e4", 1, 1), toDepth("", "e4", 1, 1)
	contempt.Contempt, narrowed.SearchMoves = 30, []string{"a6"}
	for name, c := range map[string]struct {
		first, second api.Request
		serves        bool
	}{
		"repetitions, then none":       {toDepth(pawn+"0 1", "Kb4 Kc6 Kc4 Kb6 Kb4 Kc6 Kc4 Kb6", 6, 1), toDepth(pawn+"8 5", "", 1, 1), false},
		"none, then repetitions":       {toDepth(pawn+"4 3", "", 6, 1), toDepth(pawn+"0 1", "Kb4 Kc6 Kc4 Kb6", 1, 1), false},
		"the same repetitions":         {toDepth("", "Nf3 Nf6 Ng1 Ng8", 6, 1), toDepth("", "Nc3 Nc6 Nb1 Nb8", 1, 1), true},
		"a high clock, then a low one": {toDepth(rook+"98 90", "", 6, 1), toDepth(rook+"0 1", "", 1, 1), false},
		"a low clock, then a high one": {toDepth(rook+"0 1", "", 6, 1), toDepth(rook+"98 90", "", 1, 1), false},
		"a known win at another clock": {toDepth(rook+"0 1", "", 4, 1), toDepth(rook+"4 3", "", 1, 1), false},
		"the same high clock":          {toDepth(rook+"60 90", "", 6, 1), toDepth(rook+"60 70", "", 1, 1), true},
		"another order of moves":       {toDepth("", "Nf3 d5 d4", 6, 1), toDepth("", "d4 d5 Nf3", 1, 1), true},
		"another contempt":             {toDepth("", "e4", 6, 1), contempt, false},
		"one move, then all":           {narrowed, toDepth("", "e4", 1, 1), false},
	} {
		t.Run(name, func(t *testing.T) {
			s := starter(t, service.Config{})()
			result := testenv.Must(api.Run(t.Context(), s, c.first, nil))
			resumed := c.second
			resumed.Resume = &result
			if got := testenv.Must(api.Run(t.Context(), s, resumed, nil)); (got.Nodes == 0) != c.serves {
				t.Errorf("as resume, it gave depth %d in %d nodes", got.Depth, got.Nodes)
			}
			s = starter(t, service.Config{})()
			testenv.Must(api.Run(t.Context(), s, c.first, nil))
			if earlier := recalled(t, s, c.second); (earlier.Depth > 0) != c.serves {
				t.Errorf("the earlier result was %+v", earlier)
			}
		})
	}
}

func TestNothingReplacesAResultThatIsBetterInAnyRespect(t *testing.T) {
	s := starter(t, service.Config{})()
	five := testenv.Must(api.Run(t.Context(), s, toDepth("", "", 7, 5), nil))
	recalled(t, s, toDepth("", "", 8, 1))
	recalled(t, s, toDepth("", "", 7, 1))
	if got := recalled(t, s, toDepth("", "", 1, 5)); got.Depth != 7 || len(got.Lines) != 5 || got.Nodes != five.Nodes {
		t.Errorf("for five lines: %+v", got)
	}
	if got := recalled(t, s, toDepth("", "", 1, 1)); got.Depth != 8 {
		t.Errorf("for one line: %+v", got)
	}
	if kept := testenv.Must(s.Results(t.Context(), api.ResultQuery{})); len(kept) != 2 {
		t.Errorf("%d results are kept, want those two", len(kept))
	}
	recalled(t, s, toDepth("", "", 9, 5))
	if kept := testenv.Must(s.Results(t.Context(), api.ResultQuery{})); len(kept) != 1 || kept[0].Report.Depth != 9 {
		t.Errorf("after a search that is better in every respect: %+v", kept)
	}
}

func TestOnlyOpenEndedAnalysisGoesOnFromAKeptResult(t *testing.T) {
	start := starter(t, service.Config{})
	s := start()
	whole := toDepth("", "e4", 9, 2)
	whole.Whole = true // as a file's positions are searched
	testenv.Must(api.Run(t.Context(), s, whole, nil))
	s.Close()

	s = start()
	if got := testenv.Must(api.Run(t.Context(), s, toDepth("", "e4", 3, 2), nil)); got.Depth != 3 {
		t.Errorf("a search to depth 3 gave depth %d", got.Depth)
	}
	move := api.Request{Position: whole.Position, Limits: api.Limits{Depth: 3, Clock: &api.Clock{WhiteMS: 1e6, BlackMS: 1e6}}}
	if earlier := recalled(t, s, move); earlier.Depth != 0 {
		t.Errorf("a game was shown %+v", earlier)
	}
	if got := firstIteration(t, s, toDepth("", "e4", 0, 2)); got.Depth != 9 || len(got.Lines) != 2 {
		t.Errorf("open-ended analysis began with %+v", got)
	}
}

func TestARunningDetachedSearchServesItsPosition(t *testing.T) {
	s := starter(t, service.Config{})()
	detached := endless
	detached.Detach = true
	reached := next(testenv.Must(s.Start(t.Context(), detached)), deeperThan(8))
	if got := firstIteration(t, s, endless); got.Depth < reached.Depth {
		t.Errorf("it began at depth %d, and the detached search had %d", got.Depth, reached.Depth)
	}
}

func TestManyPrivateClustersShareAStateFolder(t *testing.T) {
	dir, moves := filepath.Join(t.TempDir(), "odd ?#% name"), strings.Fields("e4 d4 c4 Nf3")
	var running sync.WaitGroup
	for _, move := range moves {
		running.Go(func() {
			cluster := testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: 1 << 20, StateDir: dir}))
			defer cluster.Close()
			recalled(t, cluster, toDepth("", move, 4, 1))
		})
	}
	running.Wait()
	cluster := testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: 1 << 20, StateDir: dir}))
	defer cluster.Close()
	if kept := testenv.Must(cluster.Results(t.Context(), api.ResultQuery{})); len(kept) != len(moves) {
		t.Errorf("kept: %+v", kept)
	}
}

// The folder in testdata was written by the first release.
func TestAStateFolderOfVersion1OpensWhole(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/state-v1")); err != nil {
		t.Fatal(err)
	}
	damaged := filepath.Join(dir, "results", "damaged.json")
	if err := os.WriteFile(damaged, []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	start := starter(t, service.Config{StateDir: dir})
	start().Close()
	s := start()
	if left, _ := filepath.Glob(filepath.Join(dir, "*", "*.json")); len(left) != 1 || left[0] != damaged {
		t.Errorf("the files left are %v", left)
	}
	if done := testenv.Must(s.Latest(t.Context(), "done")); done.Type != api.Result || done.Depth != 3 || len(done.Lines) != 2 {
		t.Errorf("the finished search: %+v", done)
	}
	var output strings.Builder
	if err := s.Output(t.Context(), "file", &output); err != nil || !strings.Contains(output.String(), "Qh4#") {
		t.Errorf("the file: %q, %v", output.String(), err)
	}
	depth := 0
	next(testenv.Must(s.Attach(t.Context(), "running")), func(report api.Report) bool {
		if report.Type == api.Iteration {
			if report.Depth != depth+1 {
				t.Fatalf("the running search gave depth %d after %d", report.Depth, depth)
			}
			depth++
		}
		return depth == 10 // it was stopped at 9
	})

	// This position has a draw at depth 24, from a game whose repetitions spoiled the win.
	won := toDepth("8/8/1k6/8/2K5/1P6/8/8 w", "", 3, 1)
	if old := recalled(t, s, won); old.Depth != 24 || !strings.Contains(old.Message, "may not hold") {
		t.Errorf("the old result: %+v", old)
	}
	if got := recalled(t, s, won); got.Depth != 3 || got.Lines[0].SAN[0] != "Kb4" {
		t.Errorf("after a new search: %+v", got)
	}
	if kept := testenv.Must(s.Results(t.Context(), api.ResultQuery{FEN: won.FEN + " - -"})); len(kept) != 2 {
		t.Errorf("both should be listed: %+v", kept)
	}
	if got := firstIteration(t, s, toDepth("", "e4", 0, 1)); got.Depth != 1 {
		t.Errorf("analysis went on from an old result, at depth %d", got.Depth)
	}
}

func TestOnlyTheSameRequestJoinsByID(t *testing.T) {
	s := starter(t, service.Config{RunFile: func(context.Context, api.Cluster, api.Request, string, func(api.Progress)) error { return nil }})()
	position := toDepth("", "e4", 3, 1)
	position.ID = "position"
	deeper, repeated := position, position
	deeper.Depth, repeated.Moves = 4, strings.Fields("Nf3 Nf6 Ng1 Ng8 e4")
	file := func(text string) api.Request {
		return api.Request{ID: "file", Detach: true, File: &api.File{Name: "a.pgn", Content: []byte(text)}}
	}
	for i, c := range []struct {
		request  api.Request
		conflict bool
	}{{position, false}, {position, false}, {deeper, true}, {repeated, true}, {file("e4"), false}, {file("e4"), false}, {file("d4"), true}} {
		if _, err := api.Run(t.Context(), s, c.request, nil); (err != nil) != c.conflict || c.conflict && api.KindOf(err) != api.Conflict {
			t.Errorf("request %d: %v", i, err)
		}
	}
}

func TestAStoppedSearchGoesOn(t *testing.T) {
	start := starter(t, service.Config{})
	s := start()
	request := toDepth("", "c4", 6, 1)
	request.ID = "night"
	first := testenv.Must(api.Run(t.Context(), s, request, nil))
	if err := s.Resume(t.Context(), "night", api.Limits{}); api.KindOf(err) != api.Invalid {
		t.Errorf("with its limit reached: %v", err)
	}
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(s.Resume(t.Context(), "night", api.Limits{Infinite: true}))
	if err := s.Delete(t.Context(), "night"); api.KindOf(err) != api.Conflict {
		t.Errorf("deleting it while it runs: %v", err)
	}
	next(testenv.Must(s.Attach(t.Context(), "night")), deeperThan(7))
	check(s.Stop(t.Context(), "night"))
	s.Close()

	s = start()
	stopped := testenv.Must(s.Latest(t.Context(), "night"))
	check(s.Resume(t.Context(), "night", api.Limits{Depth: stopped.Depth + 1}))
	var depths []int
	result := testenv.Must(api.Follow(testenv.Must(s.Attach(t.Context(), "night")), func(report api.Report) {
		if report.Type == api.Iteration {
			depths = append(depths, report.Depth)
		}
	}))
	if fmt.Sprint(depths) != fmt.Sprint([]int{stopped.Depth, stopped.Depth + 1}) || result.Nodes <= stopped.Nodes || stopped.Nodes <= first.Nodes {
		t.Errorf("from depth %d it searched %v, and its nodes were %d, %d and %d", stopped.Depth, depths, first.Nodes, stopped.Nodes, result.Nodes)
	}
	check(s.Delete(t.Context(), "night"))
	s.Close()
	if list := testenv.Must(start().Searches(t.Context())); len(list) != 0 {
		t.Errorf("after deleting: %+v", list)
	}
}

func TestAFullDiskIsReportedAndLosesNothing(t *testing.T) {
	start, request := starter(t, service.Config{}), endless
	request.Detach = true
	s := start()
	stream := testenv.Must(s.Start(t.Context(), request))
	db := testenv.Must(s.Store()).DB
	testenv.Must(db.Exec("CREATE TRIGGER no_room BEFORE INSERT ON searches BEGIN SELECT RAISE(ABORT, 'disk is full'); END"))
	if warning := next(stream, func(report api.Report) bool { return report.Type == api.Warning }); !strings.Contains(warning.Message, "disk is full") {
		t.Errorf("the warning is %q", warning.Message)
	}
	if err := s.Stop(t.Context(), stream.ID()); err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("stopping gave %v", err)
	}
	if _, err := s.Start(t.Context(), request); err == nil {
		t.Error("a search that could not be kept was accepted")
	}
	result := testenv.Must(api.Follow(stream, nil))
	testenv.Must(db.Exec("DROP TRIGGER no_room"))
	testenv.Eventually(t, "the result to be written", func() bool { return testenv.Must(s.Latest(t.Context(), stream.ID())).Message == "" })
	s.Close()
	if list := testenv.Must(start().Searches(t.Context())); len(list) != 1 || list[0].State != api.Done || list[0].Nodes != result.Nodes {
		t.Errorf("after a restart: %+v", list)
	}
}

func TestNoDepthReplacesWhatTablebasesDecided(t *testing.T) {
	const fen = "8/1K3B1n/8/8/5B2/8/5k2/8 w - - 0 1"
	ranked := toDepth(fen, "", 2, 1)
	ranked.Ranking = []api.Tier{{Moves: []string{"b7a8"}}}
	for _, resumes := range []bool{false, true} {
		s := starter(t, service.Config{})()
		plain := testenv.Must(api.Run(t.Context(), s, toDepth(fen, "", 6, 1), nil))
		if resumes {
			ranked.Resume = &plain
		}
		recalled(t, s, ranked)
		recalled(t, s, toDepth(fen, "", 8, 1))
		testenv.Must(s.Results(t.Context(), api.ResultQuery{})) // which writes them
		if got := recalled(t, s, toDepth(fen, "", 1, 1)); got.Depth != 2 || got.Lines[0].Move != "b7a8" {
			t.Errorf("resumed %v: the earlier result was %+v", resumes, got)
		}
	}
}
