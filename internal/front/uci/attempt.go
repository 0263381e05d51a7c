package uci

import (
	"context"
	"sync"
	"time"

	"brethren/internal/api"
)

// attempt is a thought's search on one cluster.
type attempt struct {
	ctx     context.Context
	cluster api.Cluster
	id      string
	calls   sync.WaitGroup
}

// attempt searches until the result, a fault or the watch's word. No call to
// the cluster blocks it, since a frozen one answers none.
func (t *thought) attempt(cluster api.Cluster, watch watch) (api.Report, error) {
	request := t.remainder()
	ctx, cancel := context.WithCancel(context.Background())
	a := &attempt{ctx: ctx, cluster: cluster, id: request.ID}
	defer a.calls.Wait()
	defer cancel()

	reports, failure := make(chan api.Report), make(chan error, 1)
	a.calls.Go(func() { failure <- a.follow(t, request, reports) })
	timer := time.NewTimer(0)
	defer timer.Stop()
	for stop, hit := t.stopping.Done(), t.hit; ; {
		select {
		case report := <-reports:
			if err := watch.heard(&report); err != nil {
				return report, err
			}
			t.observe(report)
			if report.Type == api.Result {
				return report, nil
			}
			continue
		case err := <-failure:
			return api.Report{}, err
		case <-stop:
			stop = nil
		case <-hit:
			hit = nil
		case <-timer.C:
		}
		next, err := watch.check(a)
		if err != nil {
			return api.Report{}, err
		}
		timer.Reset(next)
	}
}

// follow starts the search, relays stop and ponderhit, and sends its reports.
func (a *attempt) follow(t *thought, request api.Request, reports chan<- api.Report) error {
	stream, err := a.cluster.Start(a.ctx, request)
	if err != nil {
		return err
	}
	defer stream.Close()
	a.calls.Go(func() { a.relay(t, request) })
	_, err = api.Follow(stream, func(report api.Report) {
		select {
		case reports <- report:
		case <-a.ctx.Done():
		}
	})
	return err
}

// relay ignores errors: a command that is lost leaves the search overdue, which
// the watch sees.
func (a *attempt) relay(t *thought, request api.Request) {
	if request.Depth == 1 && !request.Ponder {
		return // it ends in a moment, and with a better move than if stopped
	}
	var hit <-chan struct{}
	if request.Ponder {
		hit = t.hit
	}
	for {
		select {
		case <-hit:
			hit = nil
			a.calls.Go(func() { _ = a.cluster.PonderHit(a.ctx, a.id) })
		case <-t.stopping.Done():
			_ = a.cluster.Stop(a.ctx, a.id)
			return
		case <-a.ctx.Done():
			return
		}
	}
}
