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
	tendEvery = 100 * time.Millisecond
	// handBackTimeout leaves time, within two seconds, to tell the members.
	handBackTimeout = 1200 * time.Millisecond
)

// WorkerConfig describes a worker's process.
type WorkerConfig struct {
	Config
	Join []string
	// Worker lacks only its Conn and Logger, and may lack its Name.
	Worker worker.Config
}

// workerDaemon's plain fields belong to the goroutine of RunWorker.
type workerDaemon struct {
	*seeker
	settings worker.Config
	login    broker.ClientConfig
	leader   gossip.Member // the coordinator that was last followed
	peers    []string
	lostAt   time.Time // when the coordinator or the broker was last missing
	namesake time.Time // since when an older worker has had this one's name

	node    atomic.Pointer[gossip.Node]
	client  atomic.Pointer[broker.Client]
	worker  atomic.Pointer[worker.Worker]
	missing atomic.Pointer[[]endpoint] // where to look for a lost coordinator
}

// RunWorker gives this machine to a cluster until the context ends. It fails
// only on what trying again cannot mend.
func RunWorker(ctx context.Context, config WorkerConfig) error {
	d, err := newWorkerDaemon(ctx, &config)
	if err != nil {
		return err
	}
	if config.HTTP != "" {
		w, err := d.serve(ctx)
		if err != nil {
			return err
		}
		defer w.close()
	}
	machine.Reserve(d.settings.Threads)
	config.Logger.Info("worker starting", "name", d.self.Name, "version", config.Release, "threads", d.settings.Threads,
		"hash_mb", d.settings.Hash>>20, "shard_mb", d.settings.Shard>>20, "join", strings.Join(config.Join, ","))
	defer d.leave()
	for {
		node, err := d.enter(ctx, d.entrances())
		if err != nil && ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		config.Logger.Info("joined the cluster", "gossip", node.Self().Addr.String(), "members", len(node.Members()))
		if err := d.stay(ctx, node); !errors.Is(err, errMoved) {
			return err
		}
		config.Logger.Warn("this machine has lost its address; joining again", "address", node.Self().Addr.Addr().String())
		node.Leave()
	}
}

var validName = regexp.MustCompile(`^[A-Za-z0-9._-]{1,128}$`)

func newWorkerDaemon(ctx context.Context, config *WorkerConfig) (d *workerDaemon, err error) {
	name := cmp.Or(config.Worker.Name, defaultName())
	if !validName.MatchString(name) {
		return nil, api.Invalidf("--name %q: want up to 128 letters, digits, dots, dashes and underscores", name)
	}
	d = &workerDaemon{settings: config.Worker, seeker: &seeker{
		config: &config.Config, anyPort: config.Gossip == "", trouble: newTrouble(config.Logger),
		self: gossip.Member{Wire: wire.Version, Release: config.Release, Name: name},
	}}
	d.settings.Name, d.settings.Logger = name, config.Logger
	d.missing.Store(new([]endpoint))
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
	d.login, err = config.brokerClient(name)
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

// defaultName is more than the host's name, which cloned machines share, as do
// workers on one machine.
func defaultName() string {
	host, _ := os.Hostname()
	host, _, _ = strings.Cut(host, ".")
	if !validName.MatchString(host) {
		host = "worker"
	}
	return fmt.Sprintf("%.60s-%s", host, strings.ToLower(rand.Text()[:4]))
}

func (d *workerDaemon) serve(ctx context.Context) (*web, error) {
	addr, err := parseListen(ctx, "http", d.config.HTTP, netip.AddrPortFrom(loopback, workerHTTPPort))
	if err != nil {
		return nil, err
	}
	secure, tlsErr := d.config.serverTLS()
	if err := cmp.Or(d.config.checkListen("http", addr), tlsErr); err != nil {
		return nil, err
	}
	listener, err := listenWeb(addr)
	if err != nil {
		return nil, err
	}
	w := serveWeb(listener, secure, d.ready, metrics.Worker(d.config.Release, d.links, d.worker.Load), d.config.Logger)
	w.mount(http.NotFoundHandler())
	d.config.Logger.Info("listening", "http", w.addr.String())
	return w, nil
}

// ready is true of a worker that waits aside too: else a rolling upgrade that
// changes the evaluator would stop at its first new worker.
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

var errMoved = errors.New("the machine has another address, or none")

// stay keeps the worker in the cluster until the context ends or the machine
// moves. A member cannot change its address, so that takes a new node.
func (d *workerDaemon) stay(ctx context.Context, node *gossip.Node) error {
	d.node.Store(node)
	if client := d.client.Load(); client != nil {
		_ = client.ForceReconnect() // from the old address, it would take seconds to fail
	}
	ctx, cancel := context.WithCancel(ctx)
	var seeking sync.WaitGroup
	defer seeking.Wait()
	defer cancel()
	seeking.Go(func() { d.rejoin(ctx, node, func() []endpoint { return *d.missing.Load() }) })
	tick := time.NewTicker(tendEvery)
	defer tick.Stop()
	for {
		if d.choosesAddress() && vacated(node.Self().Addr.Addr()) {
			return errMoved
		}
		if err := d.tend(node); err != nil {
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
		ctx, cancel := context.WithTimeout(context.Background(), handBackTimeout)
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
