package daemon

import (
	"context"
	"net/netip"
	"sync"
	"time"

	"brethren/worker"
)

// Serve runs a coordinator and one worker in this process until the context ends. The worker is an
// ordinary member of the cluster, so workers on other machines can join it.
func Serve(ctx context.Context, config CoordinatorConfig, settings worker.Config) (err error) {
	settings.Name, err = workerName(settings.Name)
	if err != nil {
		return err
	}
	d := newCoordinatorDaemon(config)
	defer d.close()
	if err := d.start(ctx); err != nil {
		return err
	}
	w, err := newWorkerDaemon(ctx, d.localWorkerConfig(settings))
	if err != nil {
		return err
	}
	w.brokerClient.InProcess = d.listening.brokerClient.InProcess

	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		defer cancel()
		err = w.run(ctx)
	})
	if d.awaitWorker(ctx) {
		d.printJoinCommands()
	}
	d.watchMembers(ctx)
	running.Wait() // the worker hands its shards over through the broker, so it stops first
	return err
}

// localWorkerConfig describes a worker that gossips beside the coordinator, on a free port.
func (d *coordinatorDaemon) localWorkerConfig(settings worker.Config) *WorkerConfig {
	gossip := d.listening.gossip
	config := &WorkerConfig{Config: d.Config, Worker: settings, Join: []string{localAddress(gossip).String()}}
	config.HTTP, config.Gossip, config.Advertise = "", netip.AddrPortFrom(gossip.Addr(), 0).String(), d.listening.ip.String()
	return config
}

// awaitWorker gives the worker time to report, so that a client that waits for the printed address finds
// a cluster that can search. It returns false if the context ends first.
func (d *coordinatorDaemon) awaitWorker(ctx context.Context) bool {
	for start := time.Now(); ctx.Err() == nil && time.Since(start) < noWorkersGrace; time.Sleep(5 * time.Millisecond) {
		if len(d.coordinator.Load().Status().Workers) > 0 {
			break
		}
	}
	return ctx.Err() == nil
}
