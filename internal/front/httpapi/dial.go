package httpapi

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// firstPortTimeout is short because a firewall may drop connections to the port that is not in use.
const firstPortTimeout = time.Second

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// eitherPort dials for an https://HOST that names no port. That is 443 behind a reverse proxy, and the
// default port for a coordinator that serves TLS itself. It begins with 443, and then with whichever last worked.
// dialTLS must finish the handshake, since a coordinator behind a proxy has its own port open for plain HTTP.
func eitherPort(dialTLS dialFunc) dialFunc {
	var direct atomic.Bool
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		wasDirect := direct.Load()
		first, second := address, net.JoinHostPort(hostOf(address), defaultPort)
		if wasDirect {
			first, second = second, first
		}
		limited, cancel := context.WithTimeout(ctx, firstPortTimeout)
		defer cancel()
		conn, firstErr := dialTLS(limited, network, first)
		if firstErr == nil {
			return conn, nil
		}
		conn, err := dialTLS(ctx, network, second)
		switch {
		case err == nil:
			direct.Store(!wasDirect)
		case isUntrusted(err):
		case isUntrusted(firstErr):
			err = firstErr
		case os.IsTimeout(firstErr): // the first port may only be slow
			return dialTLS(ctx, network, first)
		}
		return conn, err
	}
}

func isUntrusted(err error) bool {
	_, is := errors.AsType[*tls.CertificateVerificationError](err)
	return is
}
