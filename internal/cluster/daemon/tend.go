package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"brethren/internal/api"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
	"brethren/wire"
	"brethren/worker"
)

const (
	// seekOn is how long a worker goes on joining once all seems well: a restarted
	// coordinator's broker is found before gossip knows that the old one died.
	seekOn = 2 * seekEvery
	// namesakePatience outlasts the leaving of a worker that this one replaces.
	namesakePatience = 4 * time.Second
)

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
	login.URL = d.brokerURL()
	if leader.Embedded {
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

// lookFor starts or ends the search for a coordinator.
func (d *workerDaemon) lookFor(lost bool) {
	if lost {
		d.lostAt = time.Now()
	}
	var where []endpoint
	if time.Since(d.lostAt) < seekOn {
		where = d.entrances()
	}
	d.missing.Store(&where)
}

// entrances are where the cluster may be found. The coordinator's last address
// serves where the member that was joined at first has gone.
func (d *workerDaemon) entrances() []endpoint {
	where := slices.Clone(d.seeds)
	if last := (endpoint{d.leader.Addr.Addr().String(), d.leader.Addr.Port()}); d.leader.ID != "" && !slices.Contains(where, last) {
		where = append(where, last)
	}
	return where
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
		d.namesake = time.Now()
		if node.Answers(members[first]) {
			return api.Invalidf("the worker at %s is named %s too: give each its own --name, or none", members[first].Addr, d.self.Name)
		}
	}
	return nil
}
