package daemon

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
	"brethren/wire"
	"brethren/worker"
)

const (
	// rejoinGrace is how long a worker keeps rejoining after it has reconnected. It may reach a restarted
	// coordinator's broker before gossip has noticed that the old coordinator died.
	rejoinGrace = 2 * joinRetryInterval
	// duplicateNameGrace is long enough for a worker that this one replaces to leave.
	duplicateNameGrace = 4 * time.Second
)

// reconcile updates the broker connection and the shard owners to match the current members.
func (d *workerDaemon) reconcile(node *gossip.Node) error {
	if client := d.client.Load(); client != nil && client.IsClosed() {
		d.reopen(client)
	}
	members := node.Members()
	coordinator, found := d.chooseCoordinator(members)
	if found && coordinator.ID != d.coordinator.ID {
		if err := d.connectTo(coordinator); err != nil {
			return err
		}
	}
	client := d.client.Load()
	connected := client != nil && client.IsConnected()
	d.updateRejoinTargets(!found || !connected)
	d.logFaults(found, connected)
	if connected && d.worker.Load() == nil {
		d.settings.Conn, d.settings.Address = client.Conn, node.Self().Addr.String()
		w, err := worker.Start(d.settings)
		if err != nil {
			return fmt.Errorf("starting the worker: %w", err)
		}
		d.worker.Store(w)
		url := broker.Redact(client.ConnectedUrl())
		if d.brokerClient.InProcess != nil {
			url = "in-process" // the library gives its default URL, which is not in use
		}
		d.config.Logger.Info("connected to the broker", "broker", url)
	}
	if w, peers := d.worker.Load(), workerNames(members); w != nil && !slices.Equal(peers, d.peers) {
		d.peers = peers
		w.SetMembers(slices.Clone(peers))
	}
	return d.checkName(node, members)
}

// chooseCoordinator keeps the current coordinator while its broker is connected. Otherwise it takes the
// newest, because after a restart gossip lists both the old process and the new one for a while.
func (d *workerDaemon) chooseCoordinator(members []gossip.Member) (coordinator gossip.Member, found bool) {
	for _, m := range members {
		if m.ID == d.coordinator.ID && d.client.Load() != nil && d.client.Load().IsConnected() {
			return m, true
		}
		if m.Coordinator {
			coordinator, found = m, true
		}
	}
	return coordinator, found
}

// connectTo connects to a coordinator's broker, or moves the existing connection there.
func (d *workerDaemon) connectTo(coordinator gossip.Member) (err error) {
	before, loginChanges := d.brokerURL(), coordinator.Embedded != d.coordinator.Embedded
	d.coordinator = coordinator
	d.config.Logger.Info("found the coordinator", "gossip", coordinator.Addr.String(), "broker", broker.Redact(d.brokerURL()))
	switch client := d.client.Load(); {
	case client != nil && loginChanges: // the embedded broker takes the secret, and an external one --nats-creds
		d.reopen(client)
		return nil
	case d.brokerURL() == "" || client != nil && d.brokerURL() == before:
		return nil
	case client != nil && client.IsClosed(): // the next redial uses the new URL
		return nil
	case client != nil:
		return client.Redirect(d.brokerURL())
	}
	client, err := broker.Dial(d.clientConfig())
	d.client.Store(client)
	return err
}

func (d *workerDaemon) clientConfig() broker.ClientConfig {
	config := d.brokerClient
	config.URL = d.brokerURL()
	if d.coordinator.Embedded {
		config.Secret, config.Login = d.config.Secret, nil
	}
	return config
}

// reopen replaces the broker connection. If the broker is out of reach, it leaves it closed for a later try.
func (d *workerDaemon) reopen(old *broker.Client) {
	if d.brokerURL() == "" {
		old.Close()
		return
	}
	d.client.Store(redial(old, d.clientConfig(), d.warnings, func(conn *nats.Conn) error {
		if w := d.worker.Load(); w != nil {
			return w.Reconnect(conn)
		}
		return nil
	}))
}

// brokerURL returns "" if the broker listens only on the loopback interface of another machine.
func (d *workerDaemon) brokerURL() string {
	if d.config.NATS == "" && d.brokerClient.InProcess == nil && d.coordinator.Local && d.coordinator.Addr.Addr() != d.node.Load().Self().Addr.Addr() &&
		!d.coordinator.Addr.Addr().IsLoopback() {
		return ""
	}
	return cmp.Or(d.config.NATS, d.coordinator.Broker)
}

// updateRejoinTargets tells rejoin where to look for a lost coordinator, or to stop looking.
func (d *workerDaemon) updateRejoinTargets(lost bool) {
	if lost {
		d.lostAt = time.Now()
	}
	var where []endpoint
	if time.Since(d.lostAt) < rejoinGrace {
		where = d.joinTargets()
	}
	d.rejoinTargets.Store(&where)
}

// joinTargets returns the --join addresses and the coordinator's last address, in case those members have
// left.
func (d *workerDaemon) joinTargets() []endpoint {
	where := slices.Clone(d.seeds)
	if last := (endpoint{d.coordinator.Addr.Addr().String(), d.coordinator.Addr.Port()}); d.coordinator.ID != "" && !slices.Contains(where, last) {
		where = append(where, last)
	}
	return where
}

func (d *workerDaemon) logFaults(found, connected bool) {
	client := d.client.Load()
	switch {
	case !found:
		d.warnings.warn("no coordinator; still looking", &gossip.Fault{
			Cause: "no member of the cluster is a coordinator", Cure: "start 'brethren coordinator', or see that this machine can reach it"})
	case d.brokerURL() == "":
		d.warnings.warn("cannot use the broker", &gossip.Fault{
			Cause: "the coordinator's broker is on its loopback interface", Cure: "start the coordinator with --lan, or give its --nats-listen or --nats an address on the network"})
	case !connected && client.Failure() != nil:
		d.warnings.warn("cannot use the broker; still trying", explainBroker(d.brokerURL(), d.coordinator.Embedded, client.Failure()))
	}
	if fault := explainVersion(d.self, d.coordinator); found && fault != nil {
		d.warnings.warn("cannot work for this coordinator", fault)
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

// checkName fails if an older, live worker has this one's name. Usually a member with the same name is
// this worker's previous process, which no longer answers.
func (d *workerDaemon) checkName(node *gossip.Node, members []gossip.Member) error {
	first := slices.IndexFunc(members, func(m gossip.Member) bool { return !m.Coordinator && m.Name == d.self.Name })
	switch {
	case first < 0 || members[first].ID == node.Self().ID:
		d.duplicateSince = time.Time{}
	case d.duplicateSince.IsZero():
		d.duplicateSince = time.Now()
	case time.Since(d.duplicateSince) > duplicateNameGrace:
		d.duplicateSince = time.Now()
		if node.Answers(members[first]) {
			return api.Invalidf("the worker at %s is named %s too: give each its own --name, or none", members[first].Addr, d.self.Name)
		}
	}
	return nil
}
