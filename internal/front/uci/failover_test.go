package uci

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"brethren/internal/cluster/private"
	"brethren/internal/front/httpapi"
	"brethren/internal/testkit/testenv"
)

// remote is a coordinator that can vanish or freeze.
type remote struct {
	*private.Cluster
	server       *httptest.Server
	address      string
	gone, frozen atomic.Bool
}

// freezable holds back what a frozen coordinator would have written.
type freezable struct {
	http.ResponseWriter
	wait func()
}

func (f freezable) Write(data []byte) (int, error) {
	f.wait()
	return f.ResponseWriter.Write(data)
}

func (f freezable) Unwrap() http.ResponseWriter { return f.ResponseWriter }

func newRemote(t *testing.T) *remote {
	r := &remote{Cluster: testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: small.Hash}))}
	handler := httpapi.NewHandler(r.Cluster, httpapi.ServerConfig{})
	r.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		wait := func() {
			if r.frozen.Load() {
				_, _ = io.Copy(io.Discard, request.Body) // or the server misses the client's leaving
				<-request.Context().Done()
			}
			if r.gone.Load() {
				panic(http.ErrAbortHandler)
			}
		}
		wait()
		handler.ServeHTTP(freezable{w, wait}, request)
	}))
	r.address = r.server.Listener.Addr().String()
	t.Cleanup(func() { r.Close(); r.server.Close() })
	return r
}

func (r *remote) awaitSearch(t *testing.T) {
	testenv.Eventually(t, "a search on the cluster", func() bool {
		status, _ := r.Status(t.Context())
		return len(status.Searches) > 0
	})
}

func TestOptionsLeaveASharedClusterAlone(t *testing.T) {
	r := newRemote(t)
	g := newGUI(t, "")
	g.send("setoption name Connect value " + r.address)
	g.until("connected to the cluster")
	for command, name := range map[string]string{
		"setoption name Hash value 4": "Hash", "setoption name Threads value 2": "Threads", "ucinewgame": "ucinewgame",
		"setoption name EvalFile value <empty>": "EvalFile", "setoption name SyzygyPath value <empty>": "SyzygyPath",
	} {
		g.send(command)
		g.until("info string " + name + " leaves the shared cluster")
	}
	g.send("go infinite")
	r.awaitSearch(t)
}

func TestAGameGoesOnWhenTheClusterFreezes(t *testing.T) {
	r := newRemote(t)
	g := newGUI(t, r.address)
	g.send("isready;go ponder wtime 1000 btime 1000")
	g.until("info depth 2")
	r.frozen.Store(true)
	g.send("ponderhit")
	g.expect(g.move(), "searching locally")
	g.send("position startpos moves e2e4;go depth 3")
	g.expect(g.move("e2e4"), "info depth 3")
	r.frozen.Store(false)
	g.until("connected to the cluster")
}

func TestAnalysisLeavesAVanishedClusterAndReturns(t *testing.T) {
	r := newRemote(t)
	g := newGUI(t, r.address)
	g.send("isready;go infinite")
	g.until("info depth 3")
	r.gone.Store(true)
	r.server.CloseClientConnections()
	g.until("searching locally")
	if output := g.until("info depth"); strings.Contains(output, "info depth 1 ") {
		t.Error("the search began again")
	}
	testenv.Eventually(t, "the abandoned search to end", func() bool {
		status, _ := r.Status(t.Context())
		return len(status.Searches) == 0
	})
	r.gone.Store(false)
	g.until("connected to the cluster")
	r.awaitSearch(t)
	r.frozen.Store(true)
	g.send("stop")
	g.move()
}
