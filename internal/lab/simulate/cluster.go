package simulate

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"net"
	"time"

	"brethren/coordinator"
	"brethren/internal/chess"
	"brethren/internal/cluster/broker"
	"brethren/internal/game/job"
	"brethren/worker"
)

// Hardware describes every worker of a simulation, and how they search.
type Hardware struct {
	Threads     int
	Hash, Shard int64         // bytes
	Network     time.Duration // one way, between two machines
	Method      coordinator.Method
	EvalFile    string
}

// Load is how much of a cluster's searching time its central parts were busy.
type Load struct {
	Elapsed, Coordinator, Broker, Link time.Duration
}

// Add adds another stretch of time.
func (l *Load) Add(other Load) {
	*l = Load{l.Elapsed + other.Elapsed, l.Coordinator + other.Coordinator, l.Broker + other.Broker, l.Link + other.Link}
}

// cluster lives in a bubble, until its process ends.
type cluster struct {
	*coordinator.Coordinator
	network *network
	method  coordinator.Method
	load    Load // since it was last cleared
}

func startCluster(hardware *Hardware, workers int, engine job.Engine) (*cluster, error) {
	server, err := broker.Start(broker.ServerConfig{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return nil, err
	}
	c := &cluster{network: &network{delay: hardware.Network}, method: hardware.Method}
	conn, err := server.ConnectThrough("coordinator", c.network.coordinatorLink)
	if err == nil {
		c.Coordinator, err = coordinator.Start(coordinator.Config{Conn: conn})
	}
	if err != nil {
		return nil, err
	}
	names := make([]string, workers)
	for i := range names {
		names[i] = fmt.Sprint("simulated-", i+1)
	}
	for _, name := range names {
		m := &machine{Engine: engine}
		conn, err := server.ConnectThrough(name, func(conn net.Conn) net.Conn { return c.network.workerLink(conn, m) })
		if err != nil {
			return nil, err
		}
		// MaxNPS slows nothing here. It only keeps threads from spinning, which would stop the clock.
		w, err := worker.Start(worker.Config{
			Conn: conn, Name: name, Engine: m, Threads: hardware.Threads, Hash: hardware.Hash, Shard: hardware.Shard, MaxNPS: math.MaxInt,
		})
		if err != nil {
			return nil, err
		}
		w.SetMembers(names)
	}
	time.Sleep(time.Second) // of virtual time, in which the workers join and round trips are measured
	if joined := len(c.Status().Workers); joined != workers {
		return nil, fmt.Errorf("%d of %d simulated workers joined", joined, workers)
	}
	return c, nil
}

func toTheEnd(*coordinator.Report) bool { return true }

func (c *cluster) clear() error {
	c.load = Load{}
	return c.Clear(context.Background())
}

// search runs to the request's limits, or until watch, which sees every report, returns false.
func (c *cluster) search(request coordinator.Request, root *chess.Position, watch func(*coordinator.Report) bool) (result coordinator.Report, err error) {
	n, began := c.network, time.Now()
	before := Load{Coordinator: n.coordinator.used(), Broker: n.broker.used(), Link: n.brokerOut.used()}
	request.Moves, request.Method, request.Priority = root.Public().Moves(), c.method, coordinator.Game
	running, err := c.Search(request)
	if err != nil {
		return result, err
	}
	for result = range running.Reports() {
		if !watch(&result) {
			running.Stop()
		}
	}
	c.load.Add(Load{time.Since(began), n.coordinator.used() - before.Coordinator, n.broker.used() - before.Broker, n.brokerOut.used() - before.Link})
	return result, result.Err
}
