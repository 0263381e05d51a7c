package gossip

import (
	"context"
	"log"
	"net"
	"net/netip"
	"time"

	"github.com/hashicorp/memberlist"
)

// freePortTries is how many free TCP ports to try, to find one that is free for UDP too.
const freePortTries = 10

// transport is memberlist's transport with streams that can be cancelled, so that shutdown does not wait
// for a silent peer.
type transport struct {
	*memberlist.NetTransport
	ctx    context.Context
	cancel context.CancelFunc
}

func listen(bind netip.AddrPort, logger *log.Logger) (*transport, error) {
	for try := 1; ; try++ {
		inner, err := memberlist.NewNetTransport(&memberlist.NetTransportConfig{
			BindAddrs: []string{bind.Addr().String()}, BindPort: int(bind.Port()), Logger: logger,
		})
		if err == nil {
			t := &transport{NetTransport: inner}
			t.ctx, t.cancel = context.WithCancel(context.Background())
			return t, nil
		}
		if bind.Port() != 0 || try == freePortTries {
			return nil, err
		}
	}
}

func (t *transport) DialAddressTimeout(to memberlist.Address, timeout time.Duration) (net.Conn, error) {
	return dial(t.ctx, to.Addr, timeout)
}

// dial returns a connection that closes when the context ends.
func dial(ctx context.Context, address string, timeout time.Duration) (net.Conn, error) {
	conn, err := (&net.Dialer{Timeout: timeout}).DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return stream{conn, context.AfterFunc(ctx, func() { conn.Close() })}, nil
}

type stream struct {
	net.Conn
	release func() bool
}

func (s stream) Close() error {
	s.release()
	return s.Conn.Close()
}
