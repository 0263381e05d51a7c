package httpapi

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"testing"
)

func TestEitherPortFindsTheOneWithTLS(t *testing.T) {
	secure, plain := serve(t, http.NotFoundHandler(), true), serve(t, http.NotFoundHandler(), false)
	withTLS, withoutTLS, closed := secure.Listener.Addr().String(), plain.Listener.Addr().String(), closedPort(t, plain)

	dialer := tls.Dialer{Config: &tls.Config{RootCAs: x509.NewCertPool()}}
	dialer.Config.RootCAs.AddCert(secure.Certificate())
	var servers map[string]string
	slow := false
	dial := eitherPort(func(ctx context.Context, network, address string) (net.Conn, error) {
		if _, limited := ctx.Deadline(); limited && slow {
			return nil, context.DeadlineExceeded
		}
		return dialer.DialContext(ctx, network, servers[address])
	})
	for _, step := range []struct {
		what, proxy, own string
		slow, connects   bool
	}{
		{"behind a proxy", withTLS, withoutTLS, false, true},
		{"while the proxy restarts", closed, withoutTLS, false, false},
		{"when it is back", withTLS, withoutTLS, false, true},
		{"when it is slow", withTLS, withoutTLS, true, true},
		{"with TLS of its own", closed, withTLS, false, true},
		{"behind a proxy again", withTLS, withoutTLS, false, true},
	} {
		servers, slow = map[string]string{"box:443": step.proxy, "box:" + defaultPort: step.own}, step.slow
		conn, err := dial(t.Context(), "tcp", "box:443")
		if (err == nil) != step.connects {
			t.Errorf("%s: %v", step.what, err)
		}
		if err == nil {
			conn.Close()
		}
	}

	dialer.Config.RootCAs, servers["box:"+defaultPort] = x509.NewCertPool(), closed
	if _, err := dial(t.Context(), "tcp", "box:443"); !isUntrusted(err) {
		t.Errorf("with an unknown authority: %v", err)
	}
}
