package broker

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxDialWait is the longest that a dial blocks the NATS client.
	maxDialWait = 5 * time.Millisecond
	// unclaimedDialTimeout is how long a finished dial is kept for the client's next attempt.
	unclaimedDialTimeout = time.Second
	// greetingTimeout is how long a server has to send its INFO line.
	greetingTimeout = 1500 * time.Millisecond
)

var errDialing = errors.New("still dialing")

// ErrSilent says that the broker's port accepted a connection, and then sent nothing.
var ErrSilent = errors.New("the broker sends nothing")

// dialer connects in the background. The NATS client holds its lock while it dials and waits for the
// server's INFO line, so a frozen or unreachable broker would block every Publish for seconds, and a game
// could be lost on time. Dial therefore fails unless the connection is ready, and a later attempt collects
// it.
type dialer struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	tlsConfig func(host string) (*tls.Config, error)
	tlsFirst  atomic.Bool // the last server to answer wanted TLS before its INFO line
	hasTLS    atomic.Bool // see SkipTLSHandshake

	mu      sync.Mutex
	pending map[string]chan dialResult // by address
}

type dialResult struct {
	conn net.Conn
	err  error
}

func newDialer(tlsConfig func(host string) (*tls.Config, error)) *dialer {
	d := &dialer{tlsConfig: tlsConfig, pending: map[string]chan dialResult{}}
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
		if conn, ok := r.conn.(peekedConn); ok {
			_, hasTLS := conn.Conn.(*tls.Conn)
			d.hasTLS.Store(hasTLS)
		}
		return r.conn, r.err
	case <-time.After(maxDialWait):
		return nil, errDialing
	}
}

func (d *dialer) offer(network, address string, result chan<- dialResult) {
	conn, err := d.connect(network, address)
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

// connect returns a connection on which the server has sent its INFO line. A server with handshake_first
// stays silent until the client starts TLS, and nothing in its URL tells, so connect tries both orders.
// It begins with the one that last worked.
func (d *dialer) connect(network, address string) (net.Conn, error) {
	tlsFirst := d.tlsFirst.Load()
	conn, err := d.awaitGreeting(network, address, tlsFirst)
	if _, notTLS := errors.AsType[tls.RecordHeaderError](err); notTLS || errors.Is(err, ErrSilent) {
		conn, err = d.awaitGreeting(network, address, !tlsFirst)
		if _, notTLS := errors.AsType[tls.RecordHeaderError](err); notTLS {
			return nil, ErrSilent // a plain server that has only now begun to answer
		}
		if !errors.Is(err, ErrSilent) {
			d.tlsFirst.Store(!tlsFirst)
		}
	}
	return conn, err
}

func (d *dialer) awaitGreeting(network, address string, tlsFirst bool) (_ net.Conn, err error) {
	raw, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(d.ctx, network, address)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(d.ctx, func() { raw.Close() })()
	defer func() {
		if err != nil {
			raw.Close()
		}
	}()
	conn := raw
	if tlsFirst {
		host, _, _ := net.SplitHostPort(address)
		config, err := d.tlsConfig(host)
		if err != nil {
			return nil, err
		}
		conn = tls.Client(raw, config)
	}
	_ = raw.SetDeadline(time.Now().Add(greetingTimeout))
	reader := bufio.NewReader(conn)
	_, err = reader.Peek(1)
	if errors.Is(err, os.ErrDeadlineExceeded) || errors.Is(err, io.EOF) {
		return nil, ErrSilent
	}
	if err != nil {
		return nil, err
	}
	return peekedConn{conn, reader}, raw.SetDeadline(time.Time{})
}

// SkipTLSHandshake tells the NATS library that the connection that Dial last returned already has TLS.
func (d *dialer) SkipTLSHandshake() bool { return d.hasTLS.Load() }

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
