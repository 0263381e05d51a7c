package broker

import (
	"bufio"
	"context"
	"errors"
	"net"
	"sync"
	"time"
)

const (
	// maxDialWait is the longest that a dial blocks the NATS client.
	maxDialWait = 5 * time.Millisecond
	// unclaimedDialTimeout is how long a finished dial is kept for the client's next attempt.
	unclaimedDialTimeout = time.Second
)

var errDialing = errors.New("still dialing")

// dialer connects in the background. The NATS client holds its lock while it dials and waits for the
// server's INFO line, so a frozen or unreachable broker would block every Publish for seconds, and a game
// could be lost on time. Dial therefore fails unless the connection is ready, and a later attempt collects
// it.
type dialer struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	pending map[string]chan dialResult // by address
}

type dialResult struct {
	conn net.Conn
	err  error
}

func newDialer() *dialer {
	d := &dialer{pending: map[string]chan dialResult{}}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	return d
}

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	d.mu.Lock()
	result, ok := d.pending[address]
	if !ok && d.ctx.Err() == nil {
		result = make(chan dialResult)
		d.pending[address] = result
		d.running.Go(func() { d.offer(network, address, result) })
	}
	d.mu.Unlock()
	select {
	case r := <-result:
		return r.conn, r.err
	case <-time.After(maxDialWait):
		return nil, errDialing
	}
}

func (d *dialer) offer(network, address string, result chan<- dialResult) {
	conn, err := d.awaitGreeting(network, address)
	taken := false
	select {
	case result <- dialResult{conn, err}:
		taken = true
	case <-time.After(unclaimedDialTimeout):
	case <-d.ctx.Done():
	}
	if !taken && conn != nil {
		conn.Close()
	}
	d.mu.Lock()
	delete(d.pending, address)
	d.mu.Unlock()
}

func (d *dialer) awaitGreeting(network, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(d.ctx, dialTimeout)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	keep := context.AfterFunc(ctx, func() { conn.Close() })
	reader := bufio.NewReader(conn)
	_, err = reader.Peek(1)
	if !keep() {
		return nil, ctx.Err()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return peekedConn{conn, reader}, nil
}

func (d *dialer) close() {
	d.mu.Lock()
	d.cancel()
	d.mu.Unlock()
	d.running.Wait()
}

// peekedConn is a connection whose first bytes are already in a buffer.
type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (g peekedConn) Read(p []byte) (int, error) { return g.reader.Read(p) }
