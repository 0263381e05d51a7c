package service_test

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"brethren/internal/analysis/service"
	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/testkit/testenv"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// starter returns a function that starts a service anew, on one cluster and state folder.
func starter(t *testing.T, config service.Config) func() *service.Service {
	cluster := testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: 2 << 20, Shard: 1 << 20}))
	config.Coordinator, config.StateDir = cluster.Coordinator, cmp.Or(config.StateDir, t.TempDir())
	t.Cleanup(cluster.Close)
	return func() *service.Service {
		s := testenv.Must(service.New(config))
		t.Cleanup(s.Close)
		return s
	}
}

func next(stream api.Stream, wanted func(api.Report) bool) api.Report {
	for {
		if report := testenv.Must(stream.Next()); wanted(report) {
			return report
		}
	}
}

func deeperThan(depth int) func(api.Report) bool {
	return func(report api.Report) bool { return report.Type == api.Iteration && report.Depth > depth }
}

func awaitResult(t *testing.T, s *service.Service, id string) {
	testenv.Eventually(t, "a result", func() bool { return testenv.Must(s.Latest(t.Context(), id)).Type == api.Result })
}

var endless = api.Request{Limits: api.Limits{Infinite: true}}

func TestASearchStopsWithItsLastClient(t *testing.T) {
	s := starter(t, service.Config{})()
	first := testenv.Must(s.Start(t.Context(), endless))
	ctx, vanish := context.WithCancel(t.Context())
	second := testenv.Must(s.Attach(ctx, first.ID()))
	first.Close()
	next(second, deeperThan(testenv.Must(s.Latest(ctx, first.ID())).Depth))
	vanish()
	awaitResult(t, s, first.ID())

	leased := endless
	leased.LeaseMS = 1
	if _, err := api.Follow(testenv.Must(s.Start(t.Context(), leased)), nil); api.KindOf(err) != api.Unreachable {
		t.Errorf("a stream whose lease ran out: %v", err)
	}
	unpolled := testenv.Must(s.Launch(endless, 1))
	testenv.Eventually(t, "an unpolled search to stop", func() bool { return len(testenv.Must(s.Status(t.Context())).Searches) == 0 })
	if report := testenv.Must(s.Latest(t.Context(), unpolled)); report.BestMove == nil {
		t.Errorf("it kept %+v", report)
	}
}

func TestAWaitingClientIsToldItsPlace(t *testing.T) {
	s := starter(t, service.Config{})()
	detached := endless
	detached.Detach = true
	background := testenv.Must(s.Start(t.Context(), detached))
	next(background, deeperThan(0))
	interactive := testenv.Must(s.Start(t.Context(), endless))
	waiting := next(background, func(report api.Report) bool { return report.Type == api.Waiting })
	if waiting.Place != 1 || !strings.Contains(waiting.Message, "place 1") {
		t.Errorf("pre-empted: %+v", waiting)
	}
	interactive.Close()
	next(background, deeperThan(waiting.Depth))
}

func TestADetachedSearchSurvivesARestartAndIsKeptByPosition(t *testing.T) {
	start, request := starter(t, service.Config{}), endless
	request.Detach, request.Moves = true, []string{"Nf3", "d5", "d4"}
	s := start()
	stream := testenv.Must(s.Start(t.Context(), request))
	before, id := next(stream, deeperThan(5)), stream.ID()
	s.Close()
	if _, err := api.Follow(stream, nil); api.KindOf(err) != api.Unreachable {
		t.Fatalf("at shutdown the stream got %v", err)
	}

	s = start()
	depth := testenv.Must(testenv.Must(s.Attach(t.Context(), id)).Next()).Depth - 1
	stream = testenv.Must(s.Attach(t.Context(), id))
	next(stream, func(report api.Report) bool {
		if report.Type == api.Iteration {
			if report.Depth <= depth {
				t.Fatalf("depth %d came after %d", report.Depth, depth)
			}
			depth = report.Depth
		}
		return depth > before.Depth+3
	})
	if err := s.Stop(t.Context(), id); err != nil {
		t.Fatal(err)
	}
	result := testenv.Must(api.Follow(stream, nil))
	s.Close()

	s = start()
	if list := testenv.Must(s.Searches(t.Context())); len(list) != 1 || list[0].State != api.Done || list[0].Nodes != result.Nodes {
		t.Errorf("after another restart: %+v", list)
	}
	transposed := api.Request{Position: api.Position{Moves: []string{"d4", "d5", "Nf3"}}, Limits: api.Limits{Depth: 2}}
	for range 2 { // the first, being shallower, must not replace it
		stream = testenv.Must(s.Start(t.Context(), transposed))
		if first := testenv.Must(stream.Next()); first.Type != api.Earlier || first.Depth != result.Depth {
			t.Errorf("asking again began with %+v", first)
		}
		testenv.Must(api.Follow(stream, nil))
	}
}

func TestADetachedFileGoesOnAfterARestart(t *testing.T) {
	start := starter(t, service.Config{RunFile: func(ctx context.Context, _ api.Cluster, request api.Request, dir string, progress func(api.Progress)) error {
		output := filepath.Join(dir, "output")
		if begun, err := os.ReadFile(output); err == nil {
			return os.WriteFile(output, append(begun, request.File.Content...), 0o600)
		}
		err := os.WriteFile(output, []byte("begun "), 0o600)
		progress(api.Progress{Done: 1, Total: 2})
		<-ctx.Done()
		return err
	}})
	s := start()
	stream := testenv.Must(s.Start(t.Context(), api.Request{Detach: true, File: &api.File{Name: "../a.pgn", Content: []byte("1. e4")}}))
	next(stream, func(report api.Report) bool { return report.File != nil })
	s.Close()
	s = start()
	awaitResult(t, s, stream.ID())
	var output strings.Builder
	if err := s.Output(t.Context(), stream.ID(), &output); err != nil || output.String() != "begun 1. e4" {
		t.Errorf("%q, %v", output.String(), err)
	}
}

func TestWholePositionsAreNotKept(t *testing.T) {
	s := starter(t, service.Config{})()
	stream := testenv.Must(s.Start(t.Context(), api.Request{Whole: true, Limits: api.Limits{Depth: 2}}))
	testenv.Must(api.Follow(stream, nil))
	if _, err := stream.Next(); err != io.EOF { //nolint:errorlint // the contract is EOF itself
		t.Errorf("after the result: %v", err)
	}
	testenv.Eventually(t, "it to be forgotten", func() bool { _, err := s.Latest(t.Context(), stream.ID()); return err != nil })
}

func TestLinesComeBestFirstWhereverASearchStops(t *testing.T) {
	s := starter(t, service.Config{})()
	for nodes := uint64(2000); nodes < 8000; nodes += 300 {
		result := testenv.Must(api.Run(t.Context(), s, api.Request{Limits: api.Limits{Nodes: nodes}, MultiPV: 3}, nil))
		if len(result.Lines) != 3 || !slices.IsSortedFunc(result.Lines, func(a, b api.Line) int { return b.Score.Value - a.Score.Value }) {
			t.Errorf("after %d nodes: %+v", nodes, result.Lines)
		}
	}
}
