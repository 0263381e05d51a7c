package batch_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"brethren/internal/analysis/batch"
	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/testkit/testenv"
)

// watched is a real cluster, with a hook that sees each request and may refuse it.
type watched struct {
	api.Cluster
	started atomic.Int64
	before  func(n int64, request api.Request) error
}

func (w *watched) Start(ctx context.Context, request api.Request) (api.Stream, error) {
	if n := w.started.Add(1); w.before != nil {
		if err := w.before(n, request); err != nil {
			return nil, err
		}
	}
	return w.Cluster.Start(ctx, request)
}

func startCluster(t *testing.T) *watched { return startWorkers(t, 2) }

func startWorkers(t testing.TB, workers int) *watched {
	t.Helper()
	backend := testenv.Must(private.Start(private.Config{Workers: workers, Threads: 1, Hash: 1 << 20}))
	t.Cleanup(backend.Close)
	return &watched{Cluster: backend}
}

func analysisOf(text string) *batch.Analysis {
	return &batch.Analysis{Name: "input", Input: strings.NewReader(text), Search: api.Request{Limits: api.Limits{Depth: 4}}}
}

func analyse(t testing.TB, on api.Cluster, file *batch.Analysis) string {
	t.Helper()
	var out strings.Builder
	if _, err := file.Stream(t.Context(), on, &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}
