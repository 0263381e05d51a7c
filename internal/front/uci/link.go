package uci

import (
	"context"
	"fmt"
	"sync"
	"time"

	"brethren/internal/api"
	"brethren/internal/front/httpapi"
)

const (
	probePause    = 300 * time.Millisecond
	probePatience = 2 * time.Second
)

// link knows whether the shared cluster is fit to search, and gets it back
// when it is not. A nil link is no cluster.
type link struct {
	client *httpapi.Client
	out    *printer

	cancel context.CancelFunc
	prober sync.WaitGroup
	probed chan struct{} // closed after the first probe
	wake   chan struct{}

	mu    sync.Mutex
	fault error
}

func newLink(client *httpapi.Client, out *printer) *link {
	ctx, cancel := context.WithCancel(context.Background())
	l := &link{client: client, out: out, cancel: cancel, probed: make(chan struct{}), wake: make(chan struct{}, 1)}
	l.prober.Go(func() { l.watch(ctx) })
	return l
}

func (l *link) close() {
	if l != nil {
		l.cancel()
		l.prober.Wait()
		l.client.Close()
	}
}

func (l *link) awaitFirstProbe() {
	if l != nil {
		<-l.probed
	}
}

// down returns why the cluster cannot search, or nil.
func (l *link) down() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fault
}

// lose takes the cluster out of use until a probe finds it well.
func (l *link) lose(cause error) {
	if l.set(cause) == nil {
		l.warn(cause)
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *link) warn(cause error) {
	l.out.info("warning: searching locally, without the cluster: %v", cause)
}

func (l *link) set(fault error) (old error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	old, l.fault = l.fault, fault
	return old
}

func (l *link) watch(ctx context.Context) {
	l.probe(ctx, "connected")
	close(l.probed)
	for {
		var retry <-chan time.Time
		if l.down() != nil {
			retry = time.After(probePause)
		}
		select {
		case <-ctx.Done():
			return
		case <-l.wake:
		case <-retry:
			l.probe(ctx, "reconnected")
		}
	}
}

func (l *link) probe(ctx context.Context, success string) {
	limited, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	status, err := l.client.Status(limited)
	workers, threads := status.Ready()
	switch {
	case ctx.Err() != nil:
	case err != nil && limited.Err() != nil:
		l.lose(fmt.Errorf("no answer from %s: check the address, and that no firewall blocks the port", l.client.Address()))
	case err != nil:
		l.lose(err)
	case workers == 0:
		l.lose(fmt.Errorf("%s: %s", l.client.Address(), api.NoWorkers))
	default:
		l.out.info("%s to the cluster at %s: %d workers, %d threads", success, l.client.Address(), workers, threads)
		_ = l.set(nil) // the old fault has been told
	}
}
