package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"brethren/coordinator"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/machine"
	"brethren/internal/job"
	"brethren/worker"
)

// Cores is the number of cores that this process may use.
func Cores() int { return machine.This().Cores }

// PrivateConfig describes a cluster inside this process.
type PrivateConfig struct {
	Workers     int   // 0 is 1
	Threads     int   // for each worker; 0 is 1
	Hash, Shard int64 // bytes, for each worker
	Engine      job.Engine
	MaxNPS      int
	LinkDelay   time.Duration
	Logger      *slog.Logger // nil logs nothing
}

// Private is the real cluster on a broker that listens nowhere.
type Private struct {
	coordinator *coordinator.Coordinator
	closers     []func() // in the order of starting
	closing     sync.Once
}

// StartPrivate starts a private cluster.
func StartPrivate(config PrivateConfig) (*Private, error) {
	config.Workers, config.Threads = max(1, config.Workers), max(1, config.Threads)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	machine.Reserve(config.Workers * config.Threads)
	p := &Private{}
	if err := p.start(config); err != nil {
		p.Close()
		return nil, fmt.Errorf("starting a private cluster: %w", err)
	}
	return p, nil
}

func (p *Private) start(config PrivateConfig) error {
	server, err := broker.Start(broker.ServerConfig{Logger: config.Logger})
	if err != nil {
		return err
	}
	p.closers = append(p.closers, server.Close)
	conn, err := server.Connect("coordinator")
	if err != nil {
		return err
	}
	p.closers = append(p.closers, conn.Close)
	p.coordinator, err = coordinator.Start(coordinator.Config{Conn: conn, Logger: config.Logger})
	if err != nil {
		return err
	}
	p.closers = append(p.closers, p.coordinator.Close)
	if err := conn.Flush(); err != nil { // so that it hears the workers' first words
		return err
	}
	names := make([]string, config.Workers)
	for i := range names {
		names[i] = fmt.Sprintf("local-%d", i+1)
	}
	for _, name := range names {
		if err := p.startWorker(server, config, name, names); err != nil {
			return err
		}
	}
	return p.awaitWorkers(config.Workers)
}

// awaitWorkers lets the first search be planned for all of them.
func (p *Private) awaitWorkers(count int) error {
	for start := time.Now(); len(p.coordinator.Status().Workers) < count; time.Sleep(100 * time.Microsecond) {
		if time.Since(start) > time.Minute {
			return errors.New("its workers do not report")
		}
	}
	return nil
}

func (p *Private) startWorker(server *broker.Server, config PrivateConfig, name string, members []string) error {
	conn, err := server.Connect(name)
	if err != nil {
		return err
	}
	p.closers = append(p.closers, conn.Close)
	w, err := worker.Start(worker.Config{
		Conn: conn, Name: name, Engine: config.Engine, Threads: config.Threads,
		Hash: config.Hash, Shard: config.Shard, MaxNPS: config.MaxNPS, LinkDelay: config.LinkDelay,
		Logger: config.Logger,
	})
	if err != nil {
		return err
	}
	p.closers = append(p.closers, w.Close)
	w.SetMembers(members)
	return nil
}

// Coordinator takes the cluster's searches.
func (p *Private) Coordinator() *coordinator.Coordinator { return p.coordinator }

// Close stops the cluster and frees its tables. The engine stays the caller's.
func (p *Private) Close() {
	p.closing.Do(func() {
		for _, stop := range slices.Backward(p.closers) {
			stop()
		}
	})
}
