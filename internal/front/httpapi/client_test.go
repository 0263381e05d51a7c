package httpapi

import (
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/testkit/testenv"
)

func serve(t *testing.T, handler http.Handler, secure bool) *httptest.Server {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	t.Cleanup(server.Close)
	if secure {
		server.StartTLS()
	} else {
		server.Start()
	}
	return server
}

// closedPort returns an address of ours on which nothing listens. An outgoing connection to the server holds its port.
func closedPort(t *testing.T, server *httptest.Server) string {
	outgoing := testenv.Must(net.Dial("tcp", server.Listener.Addr().String()))
	t.Cleanup(func() { outgoing.Close() })
	return outgoing.LocalAddr().String()
}

// greeter is a server of another protocol, which says its piece and hangs up.
func greeter(t *testing.T, greeting string) string {
	return serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(conn, greeting)
		conn.Close()
	}), false).URL
}

func TestErrorsNameTheCauseAndTheCure(t *testing.T) {
	handler := NewHandler(newBackend(t), ServerConfig{Token: "hush"})
	plain, secure := serve(t, handler, false), serve(t, handler, true)
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	newer := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Header().Set(versionHeader, "2") }), false)
	for says, config := range map[string]ClientConfig{
		"":                  {Address: secure.Listener.Addr().String(), Secret: "hush", CAFile: authority},
		"brethren login":    {Address: plain.URL},
		"it is wrong":       {Address: plain.URL, Secret: "loud"},
		"--tls-ca":          {Address: secure.URL},
		"uses TLS":          {Address: secure.Listener.Addr().String()},
		"does not use TLS":  {Address: "https://" + plain.Listener.Addr().String()},
		"--lan":             {Address: closedPort(t, plain)},
		"gossip port":       {Address: greeter(t, "")},
		"NATS port":         {Address: greeter(t, "INFO {\"server_id\":\"N\"} \r\n")},
		"not a Brethren":    {Address: serve(t, http.NotFoundHandler(), false).URL},
		"run the same rele": {Address: newer.URL},
	} {
		client := testenv.Must(NewClient(config))
		if _, err := client.Status(t.Context()); (err == nil) != (says == "") || err != nil && !strings.Contains(err.Error(), says) {
			t.Errorf("wanted %q, got %v", says, err)
		}
		client.Close()
	}
}

func TestAddresses(t *testing.T) {
	for address, want := range map[string]string{
		"box": "http://box:7940", " box:80 ": "http://box:80", ":8000": "http://localhost:8000", "::1": "http://[::1]:7940",
		"https://box/chess/": "https://box/chess",
	} {
		if got := testenv.Must(parseAddress(address, false)).String(); got != want {
			t.Errorf("%q is %s", address, got)
		}
	}
}

func TestASearchResumesOnARestartedCoordinator(t *testing.T) {
	var handler atomic.Value
	first := newBackend(t)
	handler.Store(NewHandler(first, ServerConfig{}))
	server := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.Load().(http.Handler).ServeHTTP(w, r) }), false)
	client := testenv.Must(NewClient(ClientConfig{Address: server.URL, Reconnect: time.Hour}))
	defer client.Close()
	stream := testenv.Must(client.Start(t.Context(), api.Request{Limits: api.Limits{Infinite: true}}))
	defer stream.Close()
	var last api.Report
	restarted, back := false, false
	result := testenv.Must(api.Follow(stream, func(report api.Report) {
		switch {
		case report.Type == api.Warning && !restarted:
			restarted = true
			handler.Store(NewHandler(newBackend(t), ServerConfig{}))
		case report.Type == api.Warning:
			back = strings.Contains(report.Message, "is back")
		case report.Type != api.Iteration:
		case report.Depth <= last.Depth || report.Nodes < last.Nodes:
			t.Errorf("%+v came after %+v", report, last)
		case back:
			last = report
			_ = client.Stop(t.Context(), stream.ID()) // a failure would leave the test waiting
		default:
			last = report
			if report.Depth >= 5 {
				first.Close()
			}
		}
	}))
	if !back || result.Depth < 6 {
		t.Errorf("back %v, with %+v", back, result)
	}
}

func TestTheTableCrossesToAnotherCluster(t *testing.T) {
	var clients [2]*Client
	for i := range clients {
		clients[i] = testenv.Must(NewClient(ClientConfig{Address: serve(t, NewHandler(newBackend(t), ServerConfig{}), false).URL}))
		defer clients[i].Close()
	}
	request := api.Request{Limits: api.Limits{Depth: 12}}
	cold := testenv.Must(api.Run(t.Context(), clients[0], request, nil))
	moved, arrived := 0, 0
	if err := clients[0].Dump(t.Context(), func(packed []byte) error {
		moved += len(packed)
		return clients[1].Load(t.Context(), packed)
	}); err != nil {
		t.Fatal(err)
	}
	if err := clients[1].Dump(t.Context(), func(packed []byte) error { arrived += len(packed); return nil }); err != nil || moved == 0 || arrived != moved {
		t.Errorf("after %d nodes, %d bytes left and %d arrived: %v", cold.Nodes, moved, arrived, err)
	}
}
