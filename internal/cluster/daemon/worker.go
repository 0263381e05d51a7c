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
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
	"brethren/internal/cluster/machine"
	"brethren/internal/metrics"
	"brethren/wire"
	"brethren/worker"
)

const (
	tendEvery = 100 * time.Millisecond
	// handBackTimeout leaves time, within two seconds, to tell the members.
	handBackTimeout = 1200 * time.Millisecond
	// seekOn is how long a worker goes on joining once all seems well: a restarted
	// coordinator's broker is found before gossip knows that the old one died.
	seekOn = 2 * seekEvery
	// namesakePatience outlasts the leaving of a worker that this one replaces.
	namesakePatience = 4 * time.Second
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
	node, err := d.enter(ctx)
	if ctx.Err() != nil && err != nil {
		return nil
	}
	if err != nil {
		return err
	}
	d.node.Store(node)
	config.Logger.Info("joined the cluster", "gossip", node.Self().Addr.String(), "members", len(node.Members()))
	return d.run(ctx, node)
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
	if d.seeds, err = parseSeeds(config.Join); err != nil {
		return nil, err
	}
	if d.bind, err = parseListen(ctx, "gossip", config.Gossip, netip.AddrPortFrom(netip.Addr{}, gossip.DefaultPort)); err != nil {
		return nil, err
	}
	if d.bind.Addr().IsValid() {
		if err := config.checkListen("gossip", d.bind); err != nil {
			return nil, err
		}
	}
	if _, d.advertise, err = parseAdvertise(ctx, config.Advertise); err != nil {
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
	if host, _, _ = strings.Cut(host, "."); !validName.MatchString(host) {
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

func (d *workerDaemon) run(ctx context.Context, node *gossip.Node) error {
	ctx, cancel := context.WithCancel(ctx)
	var seeking sync.WaitGroup
	defer seeking.Wait()
	defer d.leave(node)
	defer cancel()
	seeking.Go(func() { d.rejoin(ctx, node, func() []endpoint { return *d.missing.Load() }) })
	tick := time.NewTicker(tendEvery)
	defer tick.Stop()
	for {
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

// tend brings the broker's connection and the shards into line with the members.
func (d *workerDaemon) tend(node *gossip.Node) error {
	members := node.Members()
	leader, found := d.chooseLeader(members)
	if found && leader.ID != d.leader.ID {
		if err := d.follow(leader); err != nil {
			return err
		}
	}
	client := d.client.Load()
	connected := client != nil && client.IsConnected()
	d.lookFor(!found || !connected)
	d.complain(found, connected)
	if connected && d.worker.Load() == nil {
		d.settings.Conn = client.Conn
		w, err := worker.Start(d.settings)
		if err != nil {
			return fmt.Errorf("starting the worker: %w", err)
		}
		d.worker.Store(w)
		d.config.Logger.Info("connected to the broker", "broker", broker.Redact(client.ConnectedUrl()))
	}
	if w, peers := d.worker.Load(), workerNames(members); w != nil && !slices.Equal(peers, d.peers) {
		d.peers = peers
		w.SetMembers(slices.Clone(peers))
	}
	return d.checkName(node, members)
}

// chooseLeader stays with a coordinator that serves. Otherwise it takes the
// newest, since a restarted one is listed beside its former self for a while.
func (d *workerDaemon) chooseLeader(members []gossip.Member) (leader gossip.Member, found bool) {
	for _, m := range members {
		if m.ID == d.leader.ID && d.client.Load() != nil && d.client.Load().IsConnected() {
			return m, true
		}
		if m.Coordinator {
			leader, found = m, true
		}
	}
	return leader, found
}

// follow connects to a coordinator's broker, or moves the connection there.
func (d *workerDaemon) follow(leader gossip.Member) (err error) {
	if d.client.Load() != nil && leader.Embedded != d.leader.Embedded {
		return errors.New("the coordinator has changed between its own broker and an external one: start this worker again")
	}
	before := d.brokerURL()
	d.leader = leader
	d.config.Logger.Info("found the coordinator", "gossip", leader.Addr.String(), "broker", broker.Redact(d.brokerURL()))
	switch client := d.client.Load(); {
	case d.brokerURL() == "" || client != nil && d.brokerURL() == before:
		return nil
	case client != nil:
		return client.Redirect(d.brokerURL())
	}
	login := d.login
	if login.URL = d.brokerURL(); leader.Embedded {
		login.Secret, login.Login = d.config.Secret, nil
	}
	client, err := broker.Dial(login)
	d.client.Store(client)
	return err
}

// brokerURL is "" where the coordinator's broker is out of this machine's reach.
func (d *workerDaemon) brokerURL() string {
	if d.config.NATS == "" && d.leader.Local && d.leader.Addr.Addr() != d.node.Load().Self().Addr.Addr() &&
		!d.leader.Addr.Addr().IsLoopback() {
		return ""
	}
	return cmp.Or(d.config.NATS, d.leader.Broker)
}

// lookFor starts or ends the search for a coordinator. Its last address serves
// where the member that was joined at first has gone.
func (d *workerDaemon) lookFor(lost bool) {
	if lost {
		d.lostAt = time.Now()
	}
	var where []endpoint
	if time.Since(d.lostAt) < seekOn {
		where = slices.Clone(d.seeds)
		if last := (endpoint{d.leader.Addr.Addr().String(), d.leader.Addr.Port()}); d.leader.ID != "" && !slices.Contains(where, last) {
			where = append(where, last)
		}
	}
	d.missing.Store(&where)
}

func (d *workerDaemon) complain(found, connected bool) {
	client := d.client.Load()
	switch {
	case !found:
		d.trouble.warn("no coordinator; still looking", &gossip.Fault{
			Cause: "no member of the cluster is a coordinator", Cure: "start 'brethren coordinator', or see that this machine can reach it"})
	case d.brokerURL() == "":
		d.trouble.warn("cannot use the broker", &gossip.Fault{
			Cause: "the coordinator's broker is on its loopback interface", Cure: "start the coordinator with --lan, or give its --nats-listen or --nats an address on the network"})
	case !connected && client.Failure() != nil:
		d.trouble.warn("cannot use the broker; still trying", explainBroker(d.brokerURL(), d.leader.Embedded, client.Failure()))
	}
	if fault := explainVersion(d.self, d.leader); found && fault != nil {
		d.trouble.warn("waiting aside", fault)
	}
}

// workerNames lists, in order, the workers that can hold shards with this one.
func workerNames(members []gossip.Member) (names []string) {
	for _, m := range members {
		if !m.Coordinator && m.Wire == wire.Version {
			names = append(names, m.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkName fails if an older worker of this name lives. Mostly such a one is
// this worker's former self, which answers no more.
func (d *workerDaemon) checkName(node *gossip.Node, members []gossip.Member) error {
	first := slices.IndexFunc(members, func(m gossip.Member) bool { return !m.Coordinator && m.Name == d.self.Name })
	switch {
	case first < 0 || members[first].ID == node.Self().ID:
		d.namesake = time.Time{}
	case d.namesake.IsZero():
		d.namesake = time.Now()
	case time.Since(d.namesake) > namesakePatience:
		if d.namesake = time.Now(); node.Answers(members[first]) {
			return api.Invalidf("the worker at %s is named %s too: give each its own --name, or none", members[first].Addr, d.self.Name)
		}
	}
	return nil
}

func (d *workerDaemon) leave(node *gossip.Node) {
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
