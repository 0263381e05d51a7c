package main

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"brethren/client"
	"brethren/internal/analysis/batch"
	"brethren/internal/analysis/service"
	"brethren/internal/analysis/store"
	"brethren/internal/analysis/tree"
	"brethren/internal/api"
	"brethren/internal/cluster/daemon"
	"brethren/internal/front/httpapi"
	"brethren/internal/front/page"
	"brethren/internal/front/settings"
	"brethren/internal/lab/scaling/trial"
)

// reconnectTime is how long a command waits for a coordinator that it has lost.
const reconnectTime = 10 * time.Minute

// connectFlags name a running cluster.
type connectFlags struct {
	connect, tlsCA string
	syzygy         string // only commands that search have this flag
}

func (f *connectFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.connect, "connect", "", "use the running cluster whose coordinator is at this `HOST[:PORT]`")
	flags.StringVar(&f.tlsCA, "tls-ca", "", "connect with TLS, and trust the authority in this PEM `file`")
}

func (f *connectFlags) connectOptions(command *cobra.Command) (client.ConnectOptions, error) {
	secret, err := readSecret(command)
	return client.ConnectOptions{Secret: secret, CAFile: f.tlsCA, SyzygyPath: f.syzygy, Name: "brethren " + command.Name(), Logger: quietLogger(command)}, err
}

// dial connects to the cluster that --connect names, else to the one on this machine.
func (f *connectFlags) dial(command *cobra.Command) (*client.Cluster, error) {
	options, err := f.connectOptions(command)
	if err != nil {
		return nil, err
	}
	options.Reconnect = reconnectTime
	return client.Connect(cmp.Or(f.connect, "127.0.0.1"), options)
}

// stateFlag names the folder in which a private cluster keeps its results.
type stateFlag struct{ state string }

func (f *stateFlag) add(command *cobra.Command) {
	dir, _ := store.DefaultDir() // a user with no home folder keeps nothing
	command.Flags().StringVar(&f.state, "state", dir, "without --connect, keep analysis in this `folder`; \"\" keeps nothing")
}

// clusterFlags name a running cluster, or describe a private one.
type clusterFlags struct {
	connectFlags
	stateFlag
	workers, threads int
	hash, shard      settings.Size
	evalFile, engine string
	engineOptions    []string
}

func (f *clusterFlags) add(command *cobra.Command) {
	f.connectFlags.add(command)
	f.stateFlag.add(command)
	flags := command.Flags()
	threads := "search threads for each worker (default: the cores, shared among the workers)"
	if f.threads > 0 {
		threads = "search threads for each worker"
	}
	f.hash = cmp.Or(f.hash, 256*settings.MB)
	flags.IntVar(&f.workers, "workers", 1, "workers in a private cluster")
	flags.IntVar(&f.threads, "threads", f.threads, threads)
	flags.Var(&f.hash, "hash", "each worker's local table: 256 is megabytes, and 8GB works")
	flags.Var(&f.shard, "shard", "each worker's part of the shared table (default: a quarter of --hash)")
	flags.StringVar(&f.syzygy, "syzygy", "", "the `folders` with Syzygy tablebases")
	flags.StringVar(&f.evalFile, "eval-file", "", "evaluate with the network in this `file`")
}

// addEngine adds the flags that make the workers search with another engine.
func (f *clusterFlags) addEngine(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.engine, "engine", "", "search with this UCI `program`; with --connect, the name of one of the workers' engines, or brethren")
	flags.StringArrayVar(&f.engineOptions, "engine-option", nil, "set an option of a private cluster's --engine, as `NAME=VALUE` (repeatable)")
}

func (f *clusterFlags) options(command *cobra.Command) client.Options {
	return client.Options{
		Workers: f.workers, Threads: f.threads, Hash: int64(f.hash), Shard: int64(f.shard),
		EvalFile: f.evalFile, SyzygyPath: f.syzygy, Engine: f.engine, EngineOptions: f.engineOptions,
		StateDir: f.state, Logger: quietLogger(command),
	}
}

// engineName is the engine for a request. A private cluster needs none: its workers run --engine.
func (f *clusterFlags) engineName() string {
	if f.connect == "" || f.engine == "" {
		return ""
	}
	return filepath.Base(f.engine) // so that one config file serves workers and their clients
}

// open connects to the cluster that --connect names, else starts a private one.
func (f *clusterFlags) open(command *cobra.Command) (_ api.Cluster, closeIt func(), err error) {
	var cluster *client.Cluster
	switch {
	case f.connect != "":
		for _, name := range []string{"workers", "threads", "hash", "shard", "engine-option", "eval-file", "state"} {
			if settings.OnCommandLine(command.Flags(), name) {
				command.PrintErrf("--%s has no effect on the running cluster at %s; --connect \"\" uses a private one\n", name, f.connect)
			}
		}
		cluster, err = f.dial(command)
	case f.workers == 0 || f.hash == 0: // which client.Options would take for the default
		err = api.Invalidf("a private cluster has from 1 to %d workers, and at least 1 MB of --hash", client.MaxWorkers)
	default:
		cluster, err = client.Start(f.options(command))
	}
	if err != nil {
		return nil, nil, err
	}
	return cluster.API, cluster.Close, nil
}

// newAPI returns what a coordinator serves to clients. Close it before the coordinator.
func newAPI(command *cobra.Command, running daemon.APIConfig, insecure bool) (*daemon.API, error) {
	c, state := running.Coordinator, running.State
	front, err := service.New(service.Config{
		Coordinator: c, StateDir: state, Version: version(), Logger: newLogger(command), RunFile: batch.RunDetached,
	})
	if err != nil {
		return nil, err
	}
	trees, err := tree.Open(tree.Config{Dir: state, Cluster: front, Resume: true, Logger: newLogger(command)})
	if err != nil {
		front.Close()
		return nil, err
	}
	measure := func(ctx context.Context, t api.Trial) (api.Measurement, error) { return trial.Measure(ctx, c, t) }
	config := httpapi.ServerConfig{
		Token: running.Token, PublicURL: running.PublicURL, AnyHost: insecure, Page: page.Handler(), Measure: measure, Trees: trees,
	}
	return &daemon.API{Routes: httpapi.NewHandler(front, config), Workload: front.Workload, Close: func() { trees.Close(); front.Close() }}, nil
}
