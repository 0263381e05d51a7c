package daemon

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"
)

const (
	headerTimeout  = 10 * time.Second
	idleTimeout    = 2 * time.Minute
	maxHeaderBytes = 64 << 10
	// drainTimeout is how long requests in progress have to finish at shutdown.
	drainTimeout = 200 * time.Millisecond
)

// httpServer is a daemon's HTTP server. It answers probes from the start, so that a daemon that is still
// joining its cluster passes its liveness check.
type httpServer struct {
	addr   netip.AddrPort
	server *http.Server
	routes atomic.Pointer[http.Handler]
	done   chan struct{}
}

func listenHTTP(addr netip.AddrPort) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr.String())
	if err != nil {
		return nil, cannotListen("http", addr, err)
	}
	return listener, nil
}

func listenerAddr(listener net.Listener) netip.AddrPort {
	return listener.Addr().(*net.TCPAddr).AddrPort()
}

// probes answer /healthz and /readyz: nil, or the reason for failing.
type probes interface {
	healthy() error
	ready() error
}

// serveHTTP serves probes and metrics.
func serveHTTP(listener net.Listener, secure *tls.Config, probes probes, metrics http.Handler, logger *slog.Logger) *httpServer {
	w := &httpServer{addr: listenerAddr(listener), done: make(chan struct{})}
	mux := http.NewServeMux()
	for pattern, probe := range map[string]func() error{"GET /healthz": probes.healthy, "GET /readyz": probes.ready} {
		mux.HandleFunc(pattern, func(out http.ResponseWriter, _ *http.Request) {
			if err := probe(); err != nil {
				unavailable(out, err.Error())
				return
			}
			fmt.Fprintln(out, "ok")
		})
	}
	mux.Handle("GET /metrics", metrics)
	mux.HandleFunc("/", func(out http.ResponseWriter, request *http.Request) {
		if rest := w.routes.Load(); rest != nil {
			(*rest).ServeHTTP(out, request)
			return
		}
		unavailable(out, "starting")
	})
	w.server = &http.Server{
		Handler: mux, ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelDebug),
		ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
	}
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	go func() {
		defer close(w.done)
		_ = w.server.Serve(listener) // returns only after close
	}()
	return w
}

func unavailable(out http.ResponseWriter, cause string) {
	out.Header().Set("Content-Type", "application/json")
	out.WriteHeader(http.StatusServiceUnavailable)
	_ = json.NewEncoder(out).Encode(map[string]string{"error": cause})
}

// mount sets the handler for all other paths.
func (w *httpServer) mount(rest http.Handler) { w.routes.Store(&rest) }

func (w *httpServer) close() {
	ctx, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if w.server.Shutdown(ctx) != nil {
		w.server.Close()
	}
	<-w.done
}
