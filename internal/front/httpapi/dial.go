package httpapi

import (
	"context"
	"net"
	"sync/atomic"
	"time"
)

// firstPortTimeout is short because a firewall may drop connections to the port that is not in use.
const firstPortTimeout = time.Second

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// eitherPort dials for an https://HOST that names no port. That is 443 behind a reverse proxy, and the
// default port for a coordinator that serves TLS itself. It begins with 443, and then with whichever last worked.
func eitherPort(dial dialFunc) dialFunc {
	var direct atomic.Bool
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		wasDirect := direct.Load()
		first, second := address, net.JoinHostPort(hostOf(address), defaultPort)
		if wasDirect {
			first, second = second, first
		}
		limited, cancel := context.WithTimeout(ctx, firstPortTimeout)
		defer cancel()
		if conn, err := dial(limited, network, first); err == nil {
			return conn, nil
		}
		conn, err := dial(ctx, network, second)
		if err == nil {
			direct.Store(!wasDirect)
		}
		return conn, err
	}
}
