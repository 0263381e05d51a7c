package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"brethren/internal/api"
	"brethren/internal/cluster/daemon"
	"brethren/internal/cluster/machine"
	"brethren/internal/engines/delegate"
	"brethren/internal/front/settings"
	"brethren/internal/game/variants"
	"brethren/search"
	"brethren/worker"
)

func init() { register("", newWorkerCommand) }

// workerFlags describe how a worker searches. The worker and serve commands share them.
type workerFlags struct {
	worker      worker.Config
	hash, shard settings.Size
	dedicated   bool
	search      search.Config
	delegate    delegate.Config
}

func newWorkerCommand() *cobra.Command {
	var f workerFlags
	var config daemon.WorkerConfig
	command := &cobra.Command{
		Use:   "worker --join HOST[:PORT]",
		Short: "Run a worker that searches for a cluster until stopped",
		Long: `Search for a cluster until stopped. A worker may start before its
coordinator, and keeps trying. On SIGTERM or Ctrl-C it hands back its work first.`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return api.Invalidf("worker takes no argument: give the cluster's address as --join %s", args[0])
			}
			return nil
		},
		RunE: func(command *cobra.Command, _ []string) error {
			if err := completeDaemon(command, &config.Config); err != nil {
				return err
			}
			return f.run(command, func(settings worker.Config) error {
				config.Worker = settings
				return daemon.RunWorker(command.Context(), config)
			})
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&config.Join, "join", nil, "the gossip `address` of any member, as a host name or IP address (repeatable)")
	flags.StringVar(&config.Gossip, "gossip", "", "the `address` to gossip on (default: port 7946, or a free one, on the interface that leads to the cluster)")
	flags.StringVar(&config.HTTP, "http", "", "serve probes and metrics at this `address`")
	flags.StringVar(&config.NATS, "nats", "", "reach the broker at this `URL`, not at the one that the coordinator gives")
	f.add(command)
	addDaemonFlags(command, &config.Config)
	return command
}

func (f *workerFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.worker.Name, "name", "", "this worker's `name` (default: the host's, with a suffix)")
	flags.IntVar(&f.worker.Threads, "threads", 0, "search threads (default: all cores, within a container's limit)")
	flags.Var(&f.hash, "hash", "the size of the local transposition table (default: a share of the memory)")
	flags.Var(&f.shard, "shard", "the size of this worker's part of the shared table (default: a share of the memory)")
	flags.BoolVar(&f.dedicated, "dedicated", false, "nothing else runs on this machine or in this container: give the tables 80% of its memory")
	flags.StringVar(&f.search.SyzygyPath, "syzygy", "", "the `folders` with Syzygy tablebases")
	flags.StringVar(&f.search.EvalFile, "eval-file", "", "evaluate with the network in this `file`")
	flags.StringVar(&f.delegate.Path, "engine", "", "search with the UCI engine at this `path`")
	flags.StringArrayVar(&f.delegate.Options, "engine-option", nil, "set that engine's option, as `NAME=VALUE` (repeatable)")
	flags.IntVar(&f.worker.MaxNPS, "max-nps", 0, "search at most this many nodes a second")
	flags.DurationVar(&f.worker.LinkDelay, "link-delay", 0, "delay each message by this long, to emulate a network")
	flags.BoolVar(&f.worker.Nice, "nice", false, "on Linux, search at a low priority, for a machine that has other uses")
}

const maxWorkerThreads = 4096

// run sizes the worker and loads its engines, and keeps them open while runDaemon runs.
func (f *workerFlags) run(command *cobra.Command, runDaemon func(worker.Config) error) error {
	w, logger := f.worker, newLogger(command)
	switch {
	case w.Threads < 0 || w.Threads > maxWorkerThreads:
		return api.Invalidf("--threads %d: want 1 to %d", w.Threads, maxWorkerThreads)
	case w.MaxNPS < 0 || w.LinkDelay < 0:
		return api.Invalidf("--max-nps and --link-delay cannot be negative")
	case f.delegate.Path == "" && len(f.delegate.Options) > 0:
		return api.Invalidf("--engine-option needs --engine")
	}
	here := machine.This()
	w.Threads = cmp.Or(w.Threads, here.Cores)
	hash, shard := here.Tables(w.Threads, f.dedicated)
	w.Hash, w.Shard = cmp.Or(int64(f.hash), hash), cmp.Or(int64(f.shard), shard)
	if w.Hash+w.Shard > here.Memory {
		return api.Invalidf("--hash and --shard come to %d MB, but this machine or container has %d MB", (w.Hash+w.Shard)>>20, here.Memory>>20)
	}
	f.search.Logger = logger
	engine, err := variants.NewEngine(f.search)
	if err != nil {
		return api.Invalidf("%w", err)
	}
	defer engine.Close()
	w.Engine, w.Version = engine, version()
	if f.delegate.Path != "" {
		f.delegate.SyzygyPath, f.delegate.Logger = f.search.SyzygyPath, logger
		other, err := delegate.Attach(command.Context(), &w, f.delegate)
		if err != nil {
			return fmt.Errorf("--engine: %w", err) // not a usage error: it may start on the next try
		}
		defer other.Close()
	}
	return runDaemon(w)
}
