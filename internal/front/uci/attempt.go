package uci

import (
	"cmp"
	"context"
	"sync"
	"time"

	"brethren/client"
	"brethren/internal/api"
)

// attempt is the part of a goSearch that runs on one cluster.
type attempt struct {
	ctx     context.Context
	cluster api.Cluster
	id      string
	calls   sync.WaitGroup
}

// attempt searches until there is a result or an error, or the watch gives up. Calls
// to the cluster run on other goroutines, because a frozen one never answers.
func (g *goSearch) attempt(cluster *client.Cluster, watch watch) (result api.Report, err error) {
	request, began := g.remainder(), time.Now()
	request.Engine = "" // the private cluster has the one engine that its workers run
	if cluster.Address() != "" {
		request.Engine, request.Fallback = g.request.Engine, g.shared.takeFallback()
	}
	defer func() {
		g.out.log.attempt(cmp.Or(cluster.Address(), "the private cluster"), request.ID, time.Since(began), &result, err)
	}()
	ctx, cancel := context.WithCancel(context.Background())
	a := &attempt{ctx: ctx, cluster: cluster, id: request.ID}
	defer a.calls.Wait()
	defer cancel()

	reports, failure := make(chan api.Report), make(chan error, 1)
	a.calls.Go(func() { failure <- a.follow(g, request, reports) })
	timer := time.NewTimer(0)
	defer timer.Stop()
	for stop, hit := g.stopping.Done(), g.hit; ; {
		select {
		case report := <-reports:
			if err := watch.heard(&report); err != nil {
				return report, err
			}
			g.observe(report)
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
func (a *attempt) follow(g *goSearch, request api.Request, reports chan<- api.Report) error {
	stream, err := a.cluster.Start(a.ctx, request)
	if err != nil {
		return err
	}
	defer stream.Close()
	a.calls.Go(func() { a.relay(g, request) })
	_, err = api.Follow(stream, func(report api.Report) {
		select {
		case reports <- report:
		case <-a.ctx.Done():
		}
	})
	return err
}

// relay ignores errors: if a command is lost, the search runs late and the watch
// notices.
func (a *attempt) relay(g *goSearch, request api.Request) {
	if request.Depth == 1 && !request.Ponder {
		return // depth 1 ends at once, and with a better move than if it were stopped
	}
	var hit <-chan struct{}
	if request.Ponder {
		hit = g.hit
	}
	for {
		select {
		case <-hit:
			hit = nil
			a.calls.Go(func() { _ = a.cluster.PonderHit(a.ctx, a.id) })
		case <-g.stopping.Done():
			_ = a.cluster.Stop(a.ctx, a.id)
			return
		case <-a.ctx.Done():
			return
		}
	}
}
