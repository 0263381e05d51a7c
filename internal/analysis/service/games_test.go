package service_test

import (
	"bytes"
	"log/slog"
	"regexp"
	"slices"
	"testing"

	"brethren/internal/analysis/service"
	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/testkit/testenv"
)

func TestAFullQueueStillTakesAGame(t *testing.T) {
	s := testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: 2 << 20}))
	defer s.Close()
	defer s.Coordinator.Close() // first, which ends the whole queue in one step
	s.Coordinator.Reserve()     // so that the queue stands still
	queued := api.Request{Limits: api.Limits{Infinite: true}, Priority: api.Background, Whole: true}
	for range api.MaxSearches {
		testenv.Must(s.Start(t.Context(), queued))
	}
	if _, err := s.Start(t.Context(), queued); api.KindOf(err) != api.Busy {
		t.Errorf("one analysis too many gives %v", err)
	}
	game := api.Request{Limits: api.Limits{Depth: 2, Clock: &api.Clock{WhiteMS: 3_600_000}}}
	if result, err := api.Run(t.Context(), s, game, nil); err != nil || result.Depth != 2 {
		t.Errorf("a game gives %+v, %v", result, err)
	}
}

func TestAGameIsListedAndLoggedWithItsClientAndClock(t *testing.T) {
	var log bytes.Buffer
	s := starter(t, service.Config{Logger: slog.New(slog.NewTextHandler(&log, nil))})()
	request := api.Request{
		Limits: api.Limits{Depth: 3, Clock: &api.Clock{WhiteMS: 3_600_000, BlackMS: 1500, WhiteIncrementMS: 500}},
		Client: "a bot\nlevel=ERROR", Fallback: "it was silent",
	}
	testenv.Must(api.Run(t.Context(), s, request, nil))
	if !slices.ContainsFunc(testenv.Must(s.Searches(t.Context())), func(listed api.Summary) bool {
		return listed.Client == request.Client && *listed.Clock == *request.Clock && listed.Engine == api.OwnEngine
	}) {
		t.Error("it is not listed so")
	}
	s.Close()
	want := `client="a bot\\nlevel=ERROR" priority=game .* clock="3600.0\+0.5, 1.5\+0" used=\S+ depth=3 nodes=\d+ workers=local-1 engine=Brethren move=.* earlier_fallback="it was silent"\n`
	if !regexp.MustCompile(want).Match(log.Bytes()) || bytes.Count(log.Bytes(), []byte("a search ended")) != 1 {
		t.Error(log.String())
	}
}
