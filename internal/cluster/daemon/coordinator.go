package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"brethren/coordinator"
	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
	"brethren/internal/cluster/metrics"
	"brethren/internal/cluster/secret"
	"brethren/wire"
)

// noWorkersGrace is how long a coordinator may have no workers before it warns.
const noWorkersGrace = 3 * time.Second

// watchInterval is how often a coordinator checks its members, its broker and its address.
const watchInterval = 250 * time.Millisecond

// CoordinatorConfig describes a coordinator's process.
type CoordinatorConfig struct {
	Config
	NATSListen string
	LAN        bool
	PublicURL  string
	State      string
	APIToken   secret.Secret // the secret itself, if not set
	Evaluator  string
	// Out receives the commands for users to run on other machines.
	Out io.Writer
	// NewAPI builds every HTTP route other than the probes and metrics.
	NewAPI func(APIConfig) (*API, error)
}

// APIConfig is what a running coordinator gives its API.
type APIConfig struct {
	Coordinator  *coordinator.Coordinator
	State, Token string
	PublicURL    *url.URL // nil without --public-url
}

// API is what a coordinator serves to clients.
type API struct {
	Routes   http.Handler
	Workload func() api.Workload
	Close    func()
}

type coordinatorDaemon struct {
	CoordinatorConfig
	listening listenConfig
	warnings  *warningLog
	api       *API // set before coordinator is
	timings   *metrics.Timings
	closers   []func() // in the order of starting

	node           *gossip.Node
	client         atomic.Pointer[broker.Client]
	unheardWorker  atomic.Pointer[string] // see checkReports
	brokerAnswered atomic.Int64           // when an external broker last answered a ping, in Unix nanoseconds
	coordinator    atomic.Pointer[coordinator.Coordinator]
}

// RunCoordinator runs a cluster's coordinator until the context ends.
func RunCoordinator(ctx context.Context, config CoordinatorConfig) error {
	d := newCoordinatorDaemon(config)
	defer d.close()
	if err := d.start(ctx); err != nil {
		return err
	}
	d.printJoinCommands()
	d.watchMembers(ctx)
	return nil
}

func newCoordinatorDaemon(config CoordinatorConfig) *coordinatorDaemon {
	return &coordinatorDaemon{CoordinatorConfig: config, warnings: newWarningLog(config.Logger), timings: metrics.NewTimings()}
}

// start does not wait for an external broker: until it is up, clients are told why nothing searches.
func (d *coordinatorDaemon) start(ctx context.Context) error {
	if err := d.resolveFlags(ctx); err != nil {
		return err
	}
	server, err := d.listen()
	if err != nil {
		return err
	}
	return d.startCoordinator(server)
}

func (d *coordinatorDaemon) close() {
	for _, stop := range slices.Backward(d.closers) {
		stop()
	}
}

// listen opens the ports. HTTP comes first, because the default state folder is named after its port.
// Gossip comes last, so that the broker is up when a worker joins.
func (d *coordinatorDaemon) listen() (*httpServer, error) {
	listener, err := listenHTTP(d.listening.http)
	if err != nil {
		return nil, err
	}
	d.listening.http = netip.AddrPortFrom(d.listening.http.Addr(), listenerAddr(listener).Port())
	self := gossip.Member{Wire: wire.Version, Release: d.Release, Name: "coordinator", Coordinator: true, Embedded: d.NATS == ""}
	err = d.openState()
	if err == nil {
		self.Broker, err = d.openBroker()
	}
	if err == nil {
		self.Local = broker.OnLoopback(self.Broker)
		err = d.openGossip(self)
	}
	if err != nil {
		listener.Close()
		return nil, err
	}
	links := func() metrics.Links {
		return metrics.Links{Members: len(d.node.Members()), Broker: d.client.Load().Conn}
	}
	w := serveHTTP(listener, d.listening.tls, d, d.notPublic(metrics.Coordinator(d.Release, links, d.snapshot, d.timings)), d.Logger)
	d.closers = append(d.closers, w.close)
	d.Logger.Info("listening", "http", d.listening.http.String(), "gossip", d.listening.gossip.String(), "broker", broker.Redact(self.Broker),
		"state", d.State, "version", d.Release)
	if d.Insecure && !d.Secret.IsSet() {
		d.Logger.Warn("--insecure: anyone who reaches these ports can use, join or disturb the cluster")
	}
	return w, nil
}

func (d *coordinatorDaemon) openGossip(self gossip.Member) (err error) {
	d.node, err = gossip.Start(gossip.Config{Self: self, Bind: d.listening.gossip, Advertise: d.listening.ip, Secret: d.Secret, Logger: d.Logger})
	if errors.Is(err, gossip.ErrTooLong) {
		return api.Invalidf("--nats: %w", err)
	}
	if err != nil {
		return cannotListen("gossip", d.listening.gossip, err)
	}
	d.closers = append(d.closers, d.node.Leave)
	d.listening.gossip = netip.AddrPortFrom(d.listening.gossip.Addr(), d.node.Self().Addr.Port())
	return nil
}

func (d *coordinatorDaemon) snapshot() *metrics.Cluster {
	c := d.coordinator.Load()
	if c == nil {
		return nil
	}
	return &metrics.Cluster{Status: c.Status(), Workload: d.api.Workload()}
}

// notPublic hides a route that takes no token from requests that come through the reverse proxy.
func (d *coordinatorDaemon) notPublic(route http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		public := d.listening.publicURL
		if public != nil && (strings.EqualFold(r.Host, public.Host) || r.Header.Get("X-Forwarded-For") != "") {
			http.NotFound(w, r)
			return
		}
		route.ServeHTTP(w, r)
	})
}

// healthy fails, or hangs, only on what a restart would fix.
func (d *coordinatorDaemon) healthy() error {
	if c := d.coordinator.Load(); c != nil {
		c.Status() // returns only if the scheduler's loop is running
	}
	return checkOpen(d.client.Load())
}

// ready does not require workers: searches wait for them, and they must be able to reach the coordinator.
func (d *coordinatorDaemon) ready() error {
	if fault := d.brokerFault(); fault != nil {
		return fmt.Errorf("not connected to the broker: %s", fault.Cause)
	}
	if d.coordinator.Load() == nil {
		return errors.New("starting")
	}
	return nil
}

func (d *coordinatorDaemon) startCoordinator(w *httpServer) error {
	c, err := coordinator.Start(coordinator.Config{
		Conn: d.client.Load().Conn, Logger: d.Logger, Evaluator: d.Evaluator,
		Diagnose: d.diagnose, OnRoundTrip: d.timings.RoundTrip, OnFirstLine: d.timings.FirstLine,
	})
	if err != nil {
		return fmt.Errorf("starting the coordinator: %w", err)
	}
	d.closers = append(d.closers, c.Close)
	d.api, err = d.NewAPI(APIConfig{c, d.State, cmp.Or(d.APIToken, d.Secret).Reveal(), d.listening.publicURL})
	if err != nil {
		return err
	}
	d.closers = append(d.closers, d.api.Close)
	w.mount(d.api.Routes)
	d.coordinator.Store(c)
	return nil
}

// watchMembers tracks joins and departures, and warns of faults, until the context ends.
func (d *coordinatorDaemon) watchMembers(ctx context.Context) {
	tick := time.NewTicker(watchInterval)
	defer tick.Stop()
	var known []gossip.Member
	for lastHadWorkers := time.Now(); ; {
		workers := slices.DeleteFunc(d.node.Members(), func(m gossip.Member) bool { return m.Coordinator })
		d.applyMemberChanges(known, workers)
		known = workers
		if len(workers) > 0 {
			lastHadWorkers = time.Now()
		} else if time.Since(lastHadWorkers) > noWorkersGrace {
			d.warnings.warn("searches will wait", &gossip.Fault{Cause: "the cluster has no workers",
				Cure: "run 'brethren worker --join " + d.joinAddress() + "' on each machine, with the secret if there is one"})
		}
		d.checkBroker()
		d.checkReports(workers)
		if d.Advertise == "" && addressLost(d.listening.ip) {
			d.warnings.warn("workers cannot reach this coordinator", &gossip.Fault{Cause: "this machine no longer has the address " + d.listening.host,
				Cure: "if it has another now, start the coordinator again; give its machine a fixed address, or let workers join it by name"})
		}
		select {
		case <-ctx.Done():
			d.Logger.Info("coordinator stopping")
			return
		case <-d.node.Changed():
		case <-tick.C:
		}
	}
}

func (d *coordinatorDaemon) applyMemberChanges(before, now []gossip.Member) {
	for _, m := range now {
		if !slices.Contains(before, m) {
			d.Logger.Info("member joined", "name", m.Name, "gossip", m.Addr.String(), "version", m.Release)
		}
		if fault := explainVersion(d.node.Self(), m); fault != nil {
			d.warnings.warn("a worker cannot be used", fault)
		}
	}
	for _, m := range before {
		if slices.Contains(now, m) {
			continue
		}
		d.Logger.Info("member gone", "name", m.Name, "gossip", m.Addr.String())
		if !slices.ContainsFunc(now, func(successor gossip.Member) bool { return successor.Name == m.Name }) {
			d.coordinator.Load().Gone(m.Name)
		}
	}
}
