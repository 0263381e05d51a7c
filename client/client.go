// Package client analyses positions from a Go program. [Start] runs a private
// cluster inside the program, and [Connect] uses one that is already running.
// Both give a [Cluster], whose methods are safe to call from many goroutines.
//
// Requests and reports have the fields of the HTTP API, which docs/api.md describes.
package client

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"brethren/internal/api"
	"brethren/internal/cluster/machine"
	"brethren/internal/cluster/private"
	"brethren/internal/front/httpapi"
)

// The most workers in a private cluster, and the most threads in each.
const (
	MaxWorkers = private.MaxWorkers
	MaxThreads = private.MaxThreads
)

// Options describe a private cluster. The zero value uses the whole machine.
type Options struct {
	Workers int   // default 1
	Threads int   // for each worker; by default the cores, shared among the workers
	Hash    int64 // each worker's transposition table, in bytes; default 256 MB
	Shard   int64 // each worker's part of the shared table; by default a quarter of Hash

	EvalFile   string // a network to use instead of the built-in one
	SyzygyPath string // folders with Syzygy tablebases

	// Engine is a UCI program for the workers to search with, in place of the built-in search. Each worker
	// runs its own, with Threads and Hash, and with EngineOptions of the form NAME=VALUE.
	Engine        string
	EngineOptions []string

	// StateDir is a folder in which to keep results, so that open-ended analysis goes on
	// from earlier runs. Other processes may use it at the same time. "" keeps nothing.
	StateDir string

	Logger *slog.Logger // nil logs nothing
}

func (o *Options) config() private.Config {
	workers := cmp.Or(o.Workers, 1)
	return private.Config{
		Workers: workers, Threads: cmp.Or(o.Threads, max(machine.This().Cores/workers, 1)),
		Hash: cmp.Or(o.Hash, 256<<20), Shard: o.Shard, EvalFile: o.EvalFile, SyzygyPath: o.SyzygyPath,
		Engine: o.Engine, EngineOptions: o.EngineOptions, StateDir: o.StateDir, Logger: o.Logger,
	}
}

// CheckFiles returns the error that Start would give for the network or the
// tablebases, without allocating any table.
func (o *Options) CheckFiles() error {
	config := o.config()
	return config.CheckFiles()
}

// ConnectOptions describe how to reach a running cluster.
type ConnectOptions struct {
	Secret string // the cluster's secret or API token, if it has one
	CAFile string // a PEM file of authorities to trust; it turns TLS on
	// Reconnect is how long a search waits for a lost coordinator, before it goes
	// on from its last depth. With zero it fails at once.
	Reconnect time.Duration
	// SyzygyPath lists folders of Syzygy tablebases on this machine. Where they have a search's root, they
	// decide its moves and score, whether or not the workers have tablebases.
	SyzygyPath string
	// Name is what the coordinator's log and list of searches call this client. It is the program's by default.
	Name string

	Logger *slog.Logger // hears of tablebases that cannot be read; nil logs nothing
}

// Cluster is a private cluster, or a connection to a running one.
type Cluster struct {
	// API has the calls beside Analyse, such as Status, Searches and Stop.
	API

	private *private.Cluster
	remote  *remoteCluster
}

// Start runs a coordinator and its workers inside this process. They open no port.
func Start(options Options) (*Cluster, error) {
	cluster, err := private.Start(options.config())
	if err != nil {
		return nil, err
	}
	return &Cluster{API: cluster, private: cluster}, nil
}

// Connect returns the cluster whose coordinator is at HOST[:PORT] or a URL. It
// checks only the form of the address: the first call finds out if anything is there.
func Connect(address string, options ConnectOptions) (*Cluster, error) {
	remote, err := httpapi.NewClient(httpapi.ClientConfig{
		Address: address, Secret: options.Secret, CAFile: options.CAFile, Reconnect: options.Reconnect,
		UserAgent: fmt.Sprintf("%s (pid %d)", cmp.Or(options.Name, filepath.Base(os.Args[0])), os.Getpid()),
	})
	if err != nil {
		return nil, err
	}
	cluster, err := newRemoteCluster(remote, options)
	if err != nil {
		return nil, err
	}
	return &Cluster{API: cluster, remote: cluster}, nil
}

// Analyse searches a position and returns the result. If observe is not nil, it
// is called with each report as it comes, the result included.
//
// When ctx ends, the search stops and Analyse returns the best result so far
// without an error, so a deadline works as a time limit.
func (c *Cluster) Analyse(ctx context.Context, request Request, observe func(Report)) (Report, error) {
	return api.Run(ctx, c.API, request, observe)
}

// Address is the coordinator's host and port, or "" for a private cluster.
func (c *Cluster) Address() string {
	if c.remote == nil {
		return ""
	}
	return c.remote.Address()
}

// Clear empties a private cluster's tables, as for a new game. A running
// cluster may have other users, so there it returns an error.
func (c *Cluster) Clear(ctx context.Context) error {
	if c.private == nil {
		return api.Invalidf("only a private cluster can be cleared")
	}
	return c.private.Clear(ctx)
}

// Close stops a private cluster and frees its tables, or closes the connection.
func (c *Cluster) Close() {
	if c.private != nil {
		c.private.Close()
	} else {
		c.remote.Close()
	}
}
