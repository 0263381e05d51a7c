// Package private runs a whole cluster inside one process: the real coordinator
// and workers, on a broker that listens nowhere.
package private

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"brethren/coordinator"
	"brethren/internal/analysis/service"
	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/machine"
	"brethren/internal/engines/delegate"
	"brethren/internal/game/variants"
	"brethren/search"
	"brethren/worker"
)

// The most that one process runs.
const (
	MaxWorkers = 256
	MaxThreads = 1024
)

// Config describes a private cluster. Threads and sizes are for each worker.
type Config struct {
	Workers, Threads int
	Hash             int64 // bytes
	Shard            int64 // bytes; zero is a quarter of Hash

	EvalFile, SyzygyPath string

	// Engine is a UCI program that each worker runs, with Threads, Hash and EngineOptions (NAME=VALUE).
	// "" and "brethren" are the built-in search.
	Engine        string
	EngineOptions []string

	// StateDir keeps results, beside those of other processes. "" keeps nothing.
	StateDir string

	// MaxNPS and LinkDelay slow the workers and their links, to emulate a larger cluster.
	MaxNPS    int
	LinkDelay time.Duration

	Logger *slog.Logger // nil logs nothing
}

// CheckFiles loads the network and the tablebases, only to see that it can.
func (c *Config) CheckFiles() error {
	engine, err := (&Config{EvalFile: c.EvalFile, SyzygyPath: c.SyzygyPath}).newEngine()
	if err == nil {
		engine.Close()
	}
	return err
}

func (c *Config) newEngine() (*variants.AllGames, error) {
	engine, err := variants.NewEngine(search.Config{EvalFile: c.EvalFile, SyzygyPath: c.SyzygyPath, Logger: c.Logger})
	if err != nil {
		return nil, api.Invalidf("%w", err)
	}
	return engine, nil
}

func (c *Config) hasOtherEngine() bool {
	return c.Engine != "" && !strings.EqualFold(c.Engine, api.OwnEngine)
}

func (c *Config) check() error {
	const megabyte = 1 << 20
	switch memory := machine.This().Memory; {
	case c.Workers < 1 || c.Workers > MaxWorkers:
		return api.Invalidf("a private cluster has from 1 to %d workers", MaxWorkers)
	case c.Threads < 1 || c.Threads > MaxThreads:
		return api.Invalidf("a worker has from 1 to %d threads", MaxThreads)
	case !c.hasOtherEngine() && len(c.EngineOptions) > 0:
		return api.Invalidf("--engine-option needs --engine")
	case c.Hash < megabyte:
		return api.Invalidf("a hash table has at least 1 MB")
	case memory > 0 && int64(c.Workers)*(c.Hash+c.Shard) > memory:
		return api.Invalidf("the hash tables and shards come to %d MB, but this machine has %d MB",
			int64(c.Workers)*(c.Hash+c.Shard)/megabyte, memory/megabyte)
	}
	return nil
}

// Cluster is a running private cluster. It implements api.Cluster.
type Cluster struct {
	*service.Service
	Coordinator *coordinator.Coordinator

	engine  *variants.AllGames
	closers []func() // in the order of starting
	closing sync.Once
}

// Start returns once the workers are ready.
func Start(config Config) (*Cluster, error) {
	config.Shard = cmp.Or(config.Shard, config.Hash/4)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	if err := config.check(); err != nil {
		return nil, err
	}
	engine, err := config.newEngine()
	if err != nil {
		return nil, err
	}
	c := &Cluster{engine: engine, closers: []func(){engine.Close}}
	machine.Reserve(config.Workers * config.Threads)
	if err := c.start(&config); err != nil {
		c.Close()
		return nil, fmt.Errorf("starting a private cluster: %w", err)
	}
	return c, nil
}

func (c *Cluster) start(config *Config) error {
	server, err := broker.Start(broker.ServerConfig{Logger: config.Logger})
	if err != nil {
		return err
	}
	c.closers = append(c.closers, server.Close)
	if err := c.startCoordinator(server, config); err != nil {
		return err
	}
	if err := c.startWorkers(server, config); err != nil {
		return err
	}
	c.Service, err = service.New(service.Config{Coordinator: c.Coordinator, StateDir: config.StateDir, Private: true, Logger: config.Logger})
	if err != nil {
		return err
	}
	c.closers = append(c.closers, c.Service.Close)
	// Clearing touches every page of the tables. Otherwise the first search would
	// pay for those page faults on its clock, about a millisecond for each early node.
	return c.Clear(context.Background())
}

func (c *Cluster) startCoordinator(server *broker.Server, config *Config) error {
	conn, err := server.Connect("coordinator")
	if err != nil {
		return err
	}
	c.closers = append(c.closers, conn.Close)
	c.Coordinator, err = coordinator.Start(coordinator.Config{Conn: conn, Logger: config.Logger})
	if err != nil {
		return err
	}
	c.closers = append(c.closers, c.Coordinator.Close)
	return conn.Flush() // so that it is subscribed before the workers' first reports
}

// startWorkers waits for all to report, so that the first search is planned for all of them.
func (c *Cluster) startWorkers(server *broker.Server, config *Config) error {
	names := make([]string, config.Workers)
	for i := range names {
		names[i] = fmt.Sprintf("local-%d", i+1)
	}
	for _, name := range names {
		conn, err := server.Connect(name)
		if err != nil {
			return err
		}
		c.closers = append(c.closers, conn.Close)
		settings := worker.Config{
			Conn: conn, Name: name, Engine: c.engine, Threads: config.Threads, Hash: config.Hash, Shard: config.Shard,
			MaxNPS: config.MaxNPS, LinkDelay: config.LinkDelay, Logger: config.Logger,
		}
		if config.hasOtherEngine() {
			other, err := delegate.Attach(context.Background(), &settings, delegate.Config{
				Path: config.Engine, Options: config.EngineOptions, SyzygyPath: config.SyzygyPath, Logger: config.Logger,
			})
			if err != nil {
				return api.Invalidf("%w", err)
			}
			c.closers = append(c.closers, other.Close)
		}
		w, err := worker.Start(settings)
		if err != nil {
			return err
		}
		c.closers = append(c.closers, w.Close)
		w.SetMembers(names)
	}
	for start := time.Now(); len(c.Coordinator.Status().Workers) < len(names); time.Sleep(100 * time.Microsecond) {
		if time.Since(start) > time.Minute {
			return errors.New("its workers do not report")
		}
	}
	return nil
}

// Clear empties the tables and the move-ordering histories.
func (c *Cluster) Clear(ctx context.Context) error { return c.Coordinator.Clear(ctx) }

// Close stops the searches and frees the tables.
func (c *Cluster) Close() {
	c.closing.Do(func() {
		for _, stop := range slices.Backward(c.closers) {
			stop()
		}
	})
}
