package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
	"brethren/internal/cluster/machine"
	"brethren/internal/cluster/metrics"
	"brethren/wire"
	"brethren/worker"
)

const (
	reconcileInterval = 100 * time.Millisecond
	// handoverTimeout leaves enough of a two-second shutdown to tell the other members.
	handoverTimeout = 1200 * time.Millisecond
)

// WorkerConfig describes a worker's process.
type WorkerConfig struct {
	Config
	Join []string
	// Worker's Conn and Logger are filled in by the daemon, as is its Name if that is empty.
	Worker worker.Config
}

// workerDaemon is a running worker. Only RunWorker's goroutine uses the fields that are not atomic.
type workerDaemon struct {
	*joiner
	settings       worker.Config
	brokerClient   broker.ClientConfig
	coordinator    gossip.Member // the last one that it connected to
	peers          []string
	lostAt         time.Time // when the coordinator or the broker was last missing
	duplicateSince time.Time // since when an older worker has had this one's name

	node          atomic.Pointer[gossip.Node]
	client        atomic.Pointer[broker.Client]
	worker        atomic.Pointer[worker.Worker]
	rejoinTargets atomic.Pointer[[]endpoint] // where to look for a lost coordinator
}

// RunWorker runs a worker until the context ends. It returns an error only if retrying cannot help.
func RunWorker(ctx context.Context, config WorkerConfig) error {
	d, err := newWorkerDaemon(ctx, &config)
	if err != nil {
		return err
	}
	return d.run(ctx)
}

func (d *workerDaemon) run(ctx context.Context) error {
	config := d.config
	if config.HTTP != "" {
		w, err := d.serve(ctx)
		if err != nil {
			return err
		}
		defer w.close()
	}
	machine.Reserve(d.settings.Threads)
	config.Logger.Info("worker starting", "name", d.self.Name, "version", config.Release, "threads", d.settings.Threads,
		"hash_mb", d.settings.Hash>>20, "shard_mb", d.settings.Shard>>20, "join", fmt.Sprint(d.seeds))
	defer d.leave()
	for {
		node, err := d.join(ctx, d.joinTargets())
		if err != nil && ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		config.Logger.Info("joined the cluster", "gossip", node.Self().Addr.String(), "members", len(node.Members()))
		if err := d.runAsMember(ctx, node); !errors.Is(err, errAddressChanged) {
			return err
		}
		config.Logger.Warn("this machine has lost its address; joining again", "address", node.Self().Addr.Addr().String())
		node.Leave()
	}
}

var validName = regexp.MustCompile(`^[A-Za-z0-9._-]{1,128}$`)

func workerName(flag string) (string, error) {
	name := cmp.Or(flag, defaultName())
	if !validName.MatchString(name) {
		return "", api.Invalidf("--name %q: want up to 128 letters, digits, dots, dashes and underscores", name)
	}
	return name, nil
}

func newWorkerDaemon(ctx context.Context, config *WorkerConfig) (d *workerDaemon, err error) {
	name, err := workerName(config.Worker.Name)
	if err != nil {
		return nil, err
	}
	d = &workerDaemon{settings: config.Worker, joiner: &joiner{
		config: &config.Config, anyPort: config.Gossip == "", warnings: newWarningLog(config.Logger),
		self: gossip.Member{Wire: wire.Version, Release: config.Release, Name: name},
	}}
	d.settings.Name, d.settings.Logger = name, config.Logger
	d.rejoinTargets.Store(new([]endpoint))
	d.seeds, err = parseSeeds(config.Join)
	if err != nil {
		return nil, err
	}
	d.bind, err = parseListen(ctx, "gossip", config.Gossip, netip.AddrPortFrom(netip.Addr{}, gossip.DefaultPort))
	if err != nil {
		return nil, err
	}
	if d.bind.Addr().IsValid() {
		if err := config.checkListen("gossip", d.bind); err != nil {
			return nil, err
		}
	}
	_, d.advertise, err = parseAdvertise(ctx, config.Advertise)
	if err != nil {
		return nil, err
	}
	d.brokerClient, err = config.brokerClient(name)
	return d, err
}

func parseSeeds(texts []string) (seeds []endpoint, err error) {
	for _, text := range texts {
		seed, err := parseEndpoint("join", text, gossip.DefaultPort)
		if err != nil {
			return nil, err
		}
		if seed.port == 0 || isNumber(seed.host) {
			return nil, api.Invalidf("--join %q: want a member's gossip address, as HOST[:PORT]", text)
		}
		seed.host = cmp.Or(seed.host, loopback.String())
		seeds = append(seeds, seed)
	}
	if len(seeds) == 0 {
		return nil, api.Invalidf("a worker needs --join HOST[:PORT], the gossip address of the coordinator or of any member")
	}
	return seeds, nil
}

// defaultName adds a random suffix to the host name, which cloned machines and workers on one machine
// share.
func defaultName() string {
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	if !validName.MatchString(host) {
		host = "worker"
	}
	return fmt.Sprintf("%.60s-%s", host, strings.ToLower(rand.Text()[:4]))
}

func (d *workerDaemon) serve(ctx context.Context) (*httpServer, error) {
	addr, err := parseListen(ctx, "http", d.config.HTTP, netip.AddrPortFrom(loopback, workerHTTPPort))
	if err != nil {
		return nil, err
	}
	secure, tlsErr := d.config.serverTLS()
	if err := cmp.Or(d.config.checkListen("http", addr), tlsErr); err != nil {
		return nil, err
	}
	listener, err := listenHTTP(addr)
	if err != nil {
		return nil, err
	}
	w := serveHTTP(listener, secure, d, metrics.Worker(d.config.Release, d.links, d.worker.Load), d.config.Logger)
	w.mount(http.NotFoundHandler())
	d.config.Logger.Info("listening", "http", w.addr.String())
	return w, nil
}

func (d *workerDaemon) healthy() error { return checkOpen(d.client.Load()) }

// ready also passes for a worker whose version or evaluator the cluster does not use yet. Otherwise a
// rolling upgrade that changes the evaluator would stall at its first new worker.
func (d *workerDaemon) ready() error {
	if d.node.Load() == nil {
		return errors.New("not in a cluster yet")
	}
	if d.worker.Load() == nil || !d.client.Load().IsConnected() {
		return errors.New("not connected to the broker")
	}
	return nil
}

func (d *workerDaemon) links() (links metrics.Links) {
	if node := d.node.Load(); node != nil {
		links.Members = len(node.Members())
	}
	if client := d.client.Load(); client != nil {
		links.Broker = client.Conn
	}
	return links
}

var errAddressChanged = errors.New("this machine's address has changed")

// runAsMember keeps the worker in the cluster until the context ends or the machine's address changes. A
// gossip member cannot change its address, so the caller then starts a new node.
func (d *workerDaemon) runAsMember(ctx context.Context, node *gossip.Node) error {
	d.node.Store(node)
	if w := d.worker.Load(); w != nil {
		w.SetAddress(node.Self().Addr.String())
	}
	if client := d.client.Load(); client != nil {
		_ = client.ForceReconnect() // a connection from the old address would take seconds to fail
	}
	ctx, cancel := context.WithCancel(ctx)
	var rejoining sync.WaitGroup
	defer rejoining.Wait()
	defer cancel()
	rejoining.Go(func() { d.rejoin(ctx, node, func() []endpoint { return *d.rejoinTargets.Load() }) })
	tick := time.NewTicker(reconcileInterval)
	defer tick.Stop()
	for {
		if d.choosesAddress() && addressLost(node.Self().Addr.Addr()) {
			return errAddressChanged
		}
		if err := d.reconcile(node); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-node.Changed():
		case <-tick.C:
		}
	}
}

func (d *workerDaemon) leave() {
	node := d.node.Load()
	if node == nil {
		return
	}
	if w := d.worker.Load(); w != nil && d.client.Load().IsConnected() {
		ctx, cancel := context.WithTimeout(context.Background(), handoverTimeout)
		defer cancel()
		if err := w.Leave(ctx); err != nil {
			d.config.Logger.Info("not all was handed back", "cause", err)
		}
	}
	node.Leave()
	if client := d.client.Load(); client != nil {
		client.Close()
	}
	if w := d.worker.Load(); w != nil {
		w.Close()
	}
	d.config.Logger.Info("left the cluster")
}
