package daemon

import (
	"log/slog"
	"net/http"
	"net/netip"
	"testing"

	"brethren/internal/cluster/broker"
	"brethren/internal/testkit/testenv"
)

func TestHealthFailsWhileTheBrokerConnectionIsClosed(t *testing.T) {
	quiet := slog.New(slog.DiscardHandler)
	embedded := testenv.Must(broker.Start(broker.ServerConfig{Logger: quiet}))
	defer embedded.Close()
	client := testenv.Must(broker.Dial(broker.ClientConfig{InProcess: embedded, Logger: quiet}))
	d := &workerDaemon{}
	d.client.Store(client)
	server := serveHTTP(testenv.Must(listenHTTP(netip.AddrPortFrom(loopback, 0))), nil, d, http.NotFoundHandler(), quiet)
	defer server.close()
	for _, want := range []int{http.StatusOK, http.StatusServiceUnavailable} {
		response := testenv.Must(http.Get("http://" + server.addr.String() + "/healthz")) //nolint:bodyclose // the linter cannot see through Must
		response.Body.Close()
		if response.StatusCode != want {
			t.Errorf("got %s, want %d", response.Status, want)
		}
		client.Close()
	}
}
