package uci

import (
	"context"
	"fmt"
	"sync"
	"time"

	"brethren/client"
	"brethren/internal/api"
)

const (
	probePause   = 300 * time.Millisecond
	probeTimeout = 2 * time.Second
)

// sharedCluster is the cluster that Connect names. It tracks whether that can
// search, and probes it until it can again. It is nil without Connect.
type sharedCluster struct {
	cluster *client.Cluster
	out     *printer
	id      string // names this engine's demand for workers

	cancel context.CancelFunc
	prober sync.WaitGroup
	probed chan struct{} // closed after the first probe
	wake   chan struct{}

	mu       sync.Mutex
	cause    error
	fallback string // the last cause that the coordinator has not been told of
}

func newSharedCluster(cluster *client.Cluster, out *printer) *sharedCluster {
	ctx, cancel := context.WithCancel(context.Background())
	l := &sharedCluster{cluster: cluster, out: out, id: api.NewID(), cancel: cancel, probed: make(chan struct{}), wake: make(chan struct{}, 1)}
	l.prober.Go(func() { l.watch(ctx) })
	return l
}

func (l *sharedCluster) close() {
	if l != nil {
		l.cancel()
		l.prober.Wait()
		l.cluster.Close()
	}
}

func (l *sharedCluster) awaitFirstProbe() {
	if l != nil {
		<-l.probed
	}
}

// down returns why the cluster cannot search, or nil.
func (l *sharedCluster) down() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.cause
}

// markDown takes the cluster out of use until a probe succeeds.
func (l *sharedCluster) markDown(cause error) {
	if l.set(cause) == nil {
		l.warn(cause)
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *sharedCluster) warn(cause error) {
	l.out.info("warning: searching locally, without the cluster: %v", cause)
}

func (l *sharedCluster) set(cause error) (old error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	old, l.cause = l.cause, cause
	return old
}

// noteFallback records that a search runs locally, for the coordinator's log of the next that reaches it.
func (l *sharedCluster) noteFallback(cause error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fallback = cause.Error()
}

func (l *sharedCluster) takeFallback() (cause string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	cause, l.fallback = l.fallback, ""
	return cause
}

func (l *sharedCluster) watch(ctx context.Context) {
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

func (l *sharedCluster) probe(ctx context.Context, success string) {
	limited, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	status, err := l.cluster.Status(limited)
	workers, threads := status.Ready()
	switch {
	case ctx.Err() != nil:
	case err != nil && limited.Err() != nil:
		l.markDown(fmt.Errorf("no answer from %s: check the address, and that no firewall blocks the port", l.cluster.Address()))
	case err != nil:
		l.markDown(err)
	case workers == 0:
		l.markDown(fmt.Errorf("%s: %s", l.cluster.Address(), api.WhyNoWorkers(status.Problem)))
		_ = l.cluster.Announce(limited, api.Demand{ID: l.id, Searches: 1}) // lets an autoscaler start workers
	default:
		l.out.info("%s to the cluster at %s: %d workers, %d threads", success, l.cluster.Address(), workers, threads)
		_ = l.set(nil) // the old cause has been printed already
	}
}
