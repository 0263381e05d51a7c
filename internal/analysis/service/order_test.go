package service_test

import (
	"context"
	"testing"

	"brethren/internal/analysis/service"
	"brethren/internal/api"
	"brethren/internal/testkit/testenv"
)

// searchPosition searches as a file does, and fails if it gets no worker.
func searchPosition(ctx context.Context, cluster api.Cluster) error {
	position := toDepth("", "e4", 2, 1)
	position.Whole = true
	stream, err := cluster.Start(ctx, position)
	if err != nil {
		return err
	}
	defer stream.Close()
	for {
		switch report, err := stream.Next(); {
		case err != nil || report.Type == api.Result:
			return err
		case report.Type == api.Waiting && report.Place > 0:
			return api.Errorf(api.Busy, "%s", report.Message)
		}
	}
}

var overnight = api.Request{ID: "overnight", Detach: true, Limits: api.Limits{Infinite: true}}

func TestALaterSearchDoesNotStopAClientsFile(t *testing.T) {
	s := starter(t, service.Config{})()
	announce := func() {
		if err := s.Announce(t.Context(), api.Demand{ID: "file", Positions: 9}); err != nil {
			t.Fatal(err)
		}
	}
	announce()
	next(testenv.Must(s.Start(t.Context(), overnight)), deeperThan(0))
	announce()
	if err := searchPosition(t.Context(), s); err != nil {
		t.Error(err)
	}
}

func TestADetachedFileKeepsItsPlaceAfterARestart(t *testing.T) {
	goOn := make(chan struct{})
	start := starter(t, service.Config{RunFile: func(ctx context.Context, cluster api.Cluster, _ api.Request, _ string, _ func(api.Progress)) error {
		select {
		case <-goOn:
			return searchPosition(ctx, cluster)
		case <-ctx.Done():
			return nil
		}
	}})
	s := start()
	testenv.Must(s.Start(t.Context(), api.Request{ID: "file", Detach: true, File: &api.File{Name: "a.pgn", Content: []byte("e4")}}))
	next(testenv.Must(s.Start(t.Context(), overnight)), deeperThan(1))
	s.Close()

	s = start()
	stream := testenv.Must(s.Start(t.Context(), overnight)) // the same request still joins
	next(stream, deeperThan(testenv.Must(s.Latest(t.Context(), overnight.ID)).Depth+1))
	close(goOn)
	if _, err := api.Follow(testenv.Must(s.Attach(t.Context(), "file")), nil); err != nil {
		t.Error(err)
	}
}
