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
	// dialPatience is the longest that a dial holds up the client.
	dialPatience = 5 * time.Millisecond
	// dialShelfLife is how long a finished dial waits to be picked up.
	dialShelfLife = time.Second
)

var errDialing = errors.New("still dialing")

// dialer connects in the background. The NATS client holds its lock while it
// dials and awaits the greeting, so a broker that is frozen or cut off would
// block every Publish, and with it a game's clock, for seconds at a time. A dial
// that is not done at once fails, and a later attempt picks it up.
type dialer struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	pending map[string]chan dialed // by address
}

type dialed struct {
	conn net.Conn
	err  error
}

func newDialer() *dialer {
	d := &dialer{pending: map[string]chan dialed{}}
	d.ctx, d.cancel = context.WithCancel(context.Background())
	return d
}

func (d *dialer) Dial(network, address string) (net.Conn, error) {
	d.mu.Lock()
	result, ok := d.pending[address]
	if !ok && d.ctx.Err() == nil {
		result = make(chan dialed)
		d.pending[address] = result
		d.running.Go(func() { d.offer(network, address, result) })
	}
	d.mu.Unlock()
	select {
	case r := <-result:
		return r.conn, r.err
	case <-time.After(dialPatience):
		return nil, errDialing
	}
}

func (d *dialer) offer(network, address string, result chan<- dialed) {
	conn, err := d.awaitGreeting(network, address)
	taken := false
	select {
	case result <- dialed{conn, err}:
		taken = true
	case <-time.After(dialShelfLife):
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
	return greeted{conn, reader}, nil
}

func (d *dialer) close() {
	d.mu.Lock()
	d.cancel()
	d.mu.Unlock()
	d.running.Wait()
}

// greeted is a connection whose first bytes have been read ahead.
type greeted struct {
	net.Conn
	reader *bufio.Reader
}

func (g greeted) Read(p []byte) (int, error) { return g.reader.Read(p) }
