package daemon

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"brethren/coordinator"
	"brethren/internal/cluster/broker"
	"brethren/internal/cluster/gossip"
)

// A coordinator pings an external broker this often, and calls it silent after brokerSilence. That is
// shorter than a worker's lease, so a frozen broker is known by the time that the workers seem lost.
const (
	brokerPingInterval = 100 * time.Millisecond
	brokerSilence      = 400 * time.Millisecond
)

// openBroker connects the coordinator to its broker, and returns the URL that workers should use.
func (d *coordinatorDaemon) openBroker() (url string, err error) {
	url = d.NATS
	if d.NATS == "" {
		url, err = d.startEmbeddedBroker()
		if err != nil {
			return "", err
		}
	}
	client, err := broker.Dial(d.listening.brokerClient)
	if err != nil {
		return "", err
	}
	d.client.Store(client)
	ctx, stop := context.WithCancel(context.Background())
	var pinging sync.WaitGroup
	if d.NATS != "" {
		d.brokerAnswered.Store(time.Now().UnixNano())
		pinging.Go(func() { d.pingBroker(ctx) })
	}
	d.closers = append(d.closers, func() {
		stop()
		d.client.Load().Close()
		pinging.Wait()
	})
	return url, nil
}

func (d *coordinatorDaemon) startEmbeddedBroker() (url string, err error) {
	l := &d.listening
	server, err := broker.Start(broker.ServerConfig{Listen: l.nats, Secret: d.Secret, TLS: l.tls, Logger: d.Logger})
	if err != nil {
		return "", cannotListen("nats-listen", l.nats, err)
	}
	l.brokerClient.InProcess, d.closers = server, append(d.closers, server.Close)
	scheme := "nats"
	if l.tls != nil {
		scheme = "tls"
	}
	return fmt.Sprintf("%s://%s", scheme, l.public(netip.AddrPortFrom(l.nats.Addr(), server.Port()))), nil
}

func (d *coordinatorDaemon) pingBroker(ctx context.Context) {
	for {
		if client := d.client.Load(); client.IsConnected() && client.FlushTimeout(time.Second) == nil {
			d.brokerAnswered.Store(time.Now().UnixNano())
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(brokerPingInterval):
		}
	}
}

// checkBroker replaces a closed connection, and warns while there is none.
func (d *coordinatorDaemon) checkBroker() {
	if client := d.client.Load(); client.IsClosed() {
		fresh := redial(client, d.listening.brokerClient, d.warnings, d.coordinator.Load().Reconnect)
		d.client.Store(fresh)
	} else if err := client.Failure(); err != nil && !client.IsConnected() {
		d.warnings.warn("cannot use the broker; still trying", explainBroker(d.NATS, false, err))
	}
}

// redial replaces a client, most often one that the NATS library has closed for good, and passes the new
// connection to use. If it fails, it returns a closed client, for the caller to try again.
func redial(old *broker.Client, config broker.ClientConfig, warnings *warningLog, use func(*nats.Conn) error) *broker.Client {
	if cause := old.LastError(); cause != nil && old.IsClosed() {
		warnings.warn("the broker ended the connection; opening another", &gossip.Fault{Cause: cause.Error(), Cure: "see the broker's log"})
	}
	old.Close()
	client, err := broker.Dial(config)
	if err != nil {
		warnings.warn("cannot use the broker; still trying", err)
		return old
	}
	if use(client.Conn) != nil {
		client.Close()
	}
	return client
}

// checkOpen fails while a closed connection has not been replaced.
func checkOpen(client *broker.Client) error {
	if client != nil && client.IsClosed() {
		return errors.New("the broker connection is closed")
	}
	return nil
}

// brokerFault returns nil while the coordinator is connected to its broker.
func (d *coordinatorDaemon) brokerFault() *gossip.Fault {
	client := d.client.Load()
	if client.IsConnected() {
		return nil
	}
	if err := client.Failure(); err != nil {
		return explainBroker(d.NATS, false, err)
	}
	return &gossip.Fault{Cause: "it is still trying to connect", Cure: "check that the NATS server runs"}
}

// diagnose says what cuts the coordinator off from its workers, or returns "". Clients are told this in
// place of "no workers".
func (d *coordinatorDaemon) diagnose() string {
	if fault := d.brokerFault(); fault != nil {
		return "the coordinator cannot use its NATS broker: " + fault.Error()
	}
	if d.NATS != "" && time.Since(time.Unix(0, d.brokerAnswered.Load())) > brokerSilence {
		return fmt.Sprintf("the NATS broker at %s does not answer the coordinator", broker.Redact(d.NATS))
	}
	if name := d.unheardWorker.Load(); name != nil {
		return fmt.Sprintf("the worker %s has joined, but has not reached the NATS broker: its log says why", *name)
	}
	return ""
}

// checkReports looks for a member that has sent the coordinator no report. diagnose does not do this itself,
// because every waiting search calls it, and a status costs time in proportion to the searches.
func (d *coordinatorDaemon) checkReports(workers []gossip.Member) {
	reporting := d.coordinator.Load().Status().Workers
	for _, m := range workers {
		if !slices.ContainsFunc(reporting, func(w coordinator.WorkerStatus) bool { return w.Name == m.Name }) {
			d.unheardWorker.Store(&m.Name)
			return
		}
	}
	d.unheardWorker.Store(nil)
}
