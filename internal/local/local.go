// Package local is the private cluster of uci, analyse and bench suite, as an
// api.Cluster. It may import cluster, service and variants.
package local

import (
	"cmp"
	"context"
	"log/slog"

	"brethren/internal/api"
	"brethren/internal/cluster"
	"brethren/internal/cluster/machine"
	"brethren/internal/service"
	"brethren/internal/variants"
	"brethren/search"
)

// The most that one process runs.
const (
	MaxWorkers = 256
	MaxThreads = 1024
)

// Config describes a private cluster. Threads and sizes are for each worker.
type Config struct {
	Workers, Threads int
	Hash             int64
	Shard            int64 // zero is a quarter of Hash

	EvalFile, SyzygyPath string

	Version string
	Logger  *slog.Logger
}

// NewEngine loads the network and the tablebases.
func (c *Config) NewEngine() (*variants.Engine, error) {
	engine, err := variants.NewEngine(search.Config{EvalFile: c.EvalFile, SyzygyPath: c.SyzygyPath, Logger: c.Logger})
	if err != nil {
		return nil, api.Invalidf("%w", err)
	}
	return engine, nil
}

// Cluster is a running private cluster.
type Cluster struct {
	*service.Service
	private *cluster.Private
}

// Start returns once the workers are ready. The engine stays the caller's.
func Start(config Config, engine *variants.Engine) (*Cluster, error) {
	config.Shard = cmp.Or(config.Shard, config.Hash/4)
	if err := config.check(); err != nil {
		return nil, err
	}
	private, err := cluster.StartPrivate(cluster.PrivateConfig{
		Workers: config.Workers, Threads: config.Threads, Hash: config.Hash, Shard: config.Shard,
		Engine: engine, Logger: config.Logger,
	})
	if err != nil {
		return nil, err
	}
	front, err := service.New(service.Config{Coordinator: private.Coordinator(), Version: config.Version, Logger: config.Logger})
	if err == nil {
		// Clearing touches every page, which the first search would otherwise
		// do on its clock, at a millisecond or so for each of its first nodes.
		err = private.Coordinator().Clear(context.Background())
	}
	if err != nil {
		private.Close()
		return nil, err
	}
	return &Cluster{front, private}, nil
}

func (c *Config) check() error {
	const megabyte = 1 << 20
	switch memory := machine.This().Memory; {
	case c.Workers < 1 || c.Workers > MaxWorkers:
		return api.Invalidf("a private cluster has from 1 to %d workers", MaxWorkers)
	case c.Threads < 1 || c.Threads > MaxThreads:
		return api.Invalidf("a worker has from 1 to %d threads", MaxThreads)
	case c.Hash < megabyte:
		return api.Invalidf("a hash table has at least 1 MB")
	case memory > 0 && int64(c.Workers)*(c.Hash+c.Shard) > memory:
		return api.Invalidf("the hash tables and shards come to %d MB, but this machine has %d MB",
			int64(c.Workers)*(c.Hash+c.Shard)/megabyte, memory/megabyte)
	}
	return nil
}

// Clear forgets all that earlier searches learnt.
func (c *Cluster) Clear(ctx context.Context) error { return c.private.Coordinator().Clear(ctx) }

// Close stops the searches and frees the tables.
func (c *Cluster) Close() {
	c.Service.Close()
	c.private.Close()
}
