package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"brethren/internal/game/job"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Config describes a worker.
type Config struct {
	Conn    *nats.Conn
	Name    string // unique in the cluster
	Engine  job.Engine
	Threads int
	Hash    int64 // bytes of the local table
	Shard   int64 // bytes of its part of the shared table

	// MaxNPS paces the worker, and LinkDelay holds each message that it sends or
	// receives, to emulate a larger cluster.
	MaxNPS    int
	LinkDelay time.Duration
	// Nice lowers the search threads' priority, so that messages do not wait for them.
	Nice bool

	Version, Address string // shown in the cluster's status

	Delegate Delegate // optional
	Logger   *slog.Logger
}

// Worker is a running worker.
type Worker struct {
	config   Config
	log      *slog.Logger
	link     *link
	exchange *exchange
	plan     *planState
	pool     *threadPool
	ranker   *split.Ranker

	stop    context.CancelFunc
	running sync.WaitGroup
	closed  sync.Once
}

// Status is the state of a worker.
type Status struct {
	State  string // "searching", "idle", or "waiting" with a Reason
	Reason string
	wire.Vitals
}

// Start allocates the tables and offers the worker to whichever coordinator is
// on the connection, now or later. It owns all shards until SetMembers.
func Start(config Config) (*Worker, error) {
	if config.Name == "" || config.Conn == nil || config.Engine == nil {
		return nil, errors.New("a worker needs a name, a connection and an engine")
	}
	config.Threads = max(config.Threads, 1)
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	w := &Worker{config: config, log: config.Logger.With("worker", config.Name)}
	w.link = newLink(config.Conn, config.LinkDelay, w.log)
	var err error
	w.exchange, err = newExchange(config, w.link)
	if err != nil {
		w.link.close()
		return nil, err
	}
	header := wire.Report{
		Version: wire.Version, Worker: config.Name, Incarnation: rand.Uint64(),
		Evaluator: config.Engine.Evaluator(), Threads: config.Threads,
	}
	if tablebases, ok := config.Engine.(job.Tablebases); ok {
		header.TablebasePieces = tablebases.TablebasePieces()
	}
	if config.Delegate != nil {
		header.Engine, header.Program = config.Delegate.Name(), config.Delegate.Program()
	}
	w.plan, w.ranker = newPlanState(header, w.link, w.exchange, w.log), split.NewRanker(config.Engine)
	w.pool = newThreadPool(config, w.exchange, w.plan)

	ctx, stop := context.WithCancel(context.Background())
	w.stop = stop
	w.running.Go(func() { w.work(ctx) })
	w.running.Go(func() { w.exchange.rebalance(ctx) })
	w.running.Go(func() {
		w.exchange.table.Warm(ctx)
		w.exchange.shard.Warm(ctx)
	})
	if err := w.subscribe(); err != nil {
		w.Close()
		return nil, fmt.Errorf("subscribing worker %s: %w", config.Name, err)
	}
	w.plan.heartbeat()
	w.running.Go(func() { w.sendHeartbeats(ctx) })
	return w, nil
}

// Reconnect replaces a connection that has closed. The worker keeps its tables. Do not call it during or
// after Close.
func (w *Worker) Reconnect(conn *nats.Conn) error {
	w.link.replace(conn)
	return w.subscribe()
}

func (w *Worker) subscribe() error {
	name := w.config.Name
	return errors.Join(
		listen(w.link, wire.PlanSubject(name), func(plan *wire.Plan, _ string) { w.plan.follow(plan) }),
		listen(w.link, wire.PushSubject, func(batch *wire.Share, _ string) { w.exchange.receive(batch) }),
		listen(w.link, wire.ShardSubject(name), func(batch *wire.Share, reply string) {
			w.exchange.receive(batch)
			if reply != "" {
				w.link.send(reply, nil)
			}
		}),
		listen(w.link, wire.ControlSubject(name), func(request *wire.Control, reply string) {
			if request.Operation == wire.ClearAll || request.Operation == wire.ClearLocal {
				w.pool.forget()
				if w.config.Delegate != nil {
					w.config.Delegate.Forget()
				}
			}
			w.link.send(reply, w.exchange.control(request))
		}),
		listen(w.link, wire.RankSubject(name), func(request *wire.RankRequest, _ string) { w.rank(request) }),
		// Last, since the answer to a beacon tells the coordinator that the worker listens.
		listen(w.link, wire.BeaconSubject, func(beacon *wire.Beacon, _ string) { w.plan.takeBeacon(beacon) }),
	)
}

// sendHeartbeats runs until ctx ends.
func (w *Worker) sendHeartbeats(ctx context.Context) {
	timer := time.NewTimer(idleHeartbeat)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
		w.exchange.hub.Tick()
		w.link.countDrops()
		if w.plan.heartbeat() {
			timer.Reset(busyHeartbeat)
		} else {
			timer.Reset(idleHeartbeat)
		}
	}
}

// SetMembers names the cluster's live workers, among whom the shards are divided. Entries that now belong
// elsewhere are handed over in the background.
func (w *Worker) SetMembers(names []string) { w.exchange.setMembers(names) }

// SetAddress changes the address that the cluster's status shows for the worker.
func (w *Worker) SetAddress(address string) { w.exchange.setAddress(address) }

// Leave hands back the worker's jobs, and as much of its shards as there is
// time for before ctx ends. Close must follow.
func (w *Worker) Leave(ctx context.Context) error {
	w.plan.leave()
	w.exchange.leave(ctx)
	return w.link.flush(ctx)
}

// Close stops the worker and frees its tables. It leaves the connection open.
func (w *Worker) Close() {
	w.closed.Do(func() {
		w.plan.leave()
		w.stop()
		w.running.Wait()
		w.pool.close()
		w.link.close()
		w.ranker.Close()
		w.exchange.close()
	})
}

// Status returns the worker's state.
func (w *Worker) Status() Status { return w.plan.status() }
