package worker

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"brethren/wire"
)

// link is a worker's connection. It counts traffic, and a search never waits for
// it: what cannot be sent is dropped.
type link struct {
	conn    atomic.Pointer[nats.Conn]
	log     *slog.Logger
	in, out *delayLine

	mu            sync.Mutex
	traffic       wire.Traffic // since it was last taken
	subscriptions []*nats.Subscription
	dropped       int

	gate   sync.RWMutex // held by handlers, so that none outlives close
	closed bool
}

func newLink(conn *nats.Conn, delay time.Duration, log *slog.Logger) *link {
	l := &link{log: log, in: newDelayLine(delay), out: newDelayLine(delay)}
	l.conn.Store(conn)
	return l
}

// replace switches to a new connection, and forgets the subscriptions of the closed one.
func (l *link) replace(conn *nats.Conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.conn.Store(conn)
	l.subscriptions, l.dropped = nil, 0
}

// listen decodes a subject's messages for handle, which also gets their reply subject.
func listen[M any](l *link, subject string, handle func(message *M, reply string)) error {
	subscription, err := l.conn.Load().Subscribe(subject, func(raw *nats.Msg) {
		passed := l.in.pass(func() {
			l.gate.RLock()
			defer l.gate.RUnlock()
			if l.closed {
				return
			}
			var message M
			if err := wire.Decode(raw.Data, &message); err != nil {
				l.log.Debug("dropped a message", "subject", subject, "error", err)
				l.count(func(t *wire.Traffic) { t.Drops++ })
				return
			}
			handle(&message, raw.Reply)
		})
		l.count(func(t *wire.Traffic) {
			t.MessagesIn++
			t.BytesIn += uint64(len(raw.Data))
			if !passed {
				t.Drops++
			}
		})
	})
	if err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.subscriptions = append(l.subscriptions, subscription)
	return subscription.SetPendingLimits(-1, pendingBytes)
}

func (l *link) send(subject string, message any) {
	data := wire.Encode(message)
	passed := l.out.pass(func() {
		if err := l.conn.Load().Publish(subject, data); err != nil {
			l.count(func(t *wire.Traffic) { t.Drops++ })
		}
	})
	l.count(func(t *wire.Traffic) {
		t.MessagesOut++
		t.BytesOut += uint64(len(data))
		if !passed {
			t.Drops++
		}
	})
}

// batchBytes bounds the entries in one message.
func (l *link) batchBytes() int { return wire.BatchBytes(l.conn.Load().MaxPayload()) }

// deliver sends a message, and waits for its receipt.
func (l *link) deliver(ctx context.Context, subject string, message any) error {
	ctx, cancel := context.WithTimeout(ctx, receiptTime)
	defer cancel()
	_, err := l.conn.Load().RequestWithContext(ctx, subject, wire.Encode(message))
	return err
}

func (l *link) count(change func(*wire.Traffic)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.traffic)
}

// countDrops counts the messages that the NATS client dropped because its buffers were full.
func (l *link) countDrops() {
	l.mu.Lock()
	defer l.mu.Unlock()
	total := 0
	for _, subscription := range l.subscriptions {
		if dropped, err := subscription.Dropped(); err == nil {
			total += dropped
		}
	}
	if total > l.dropped {
		l.traffic.Drops += uint64(total - l.dropped)
		l.dropped = total
	}
}

// take returns the traffic since the last call.
func (l *link) take() wire.Traffic {
	l.mu.Lock()
	defer l.mu.Unlock()
	traffic := l.traffic
	l.traffic = wire.Traffic{}
	return traffic
}

// flush waits until the broker has all that was sent.
func (l *link) flush(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, orphanTime)
	defer cancel()
	sent := make(chan struct{})
	if l.out.pass(func() { close(sent) }) {
		select {
		case <-sent:
		case <-ctx.Done():
		}
	}
	return l.conn.Load().FlushWithContext(ctx)
}

func (l *link) close() {
	l.gate.Lock()
	l.closed = true
	l.gate.Unlock()
	for _, subscription := range l.subscriptions {
		_ = subscription.Unsubscribe() // fails only on a closed connection
	}
	l.in.close()
	l.out.close()
}
