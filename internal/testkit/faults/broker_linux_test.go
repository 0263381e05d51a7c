package faults

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"brethren/internal/testkit/rig"
)

// failingRelay forwards connections to the external broker. Each increment of the returned counter makes
// it send every client an error that the NATS library does not know, between two of the broker's messages.
func (h *harness) failingRelay() (url string, failures *atomic.Int64) {
	host, failures := h.host(), new(atomic.Int64)
	var listener net.Listener
	h.check(host.Do(func() (err error) {
		listener, err = net.Listen("tcp", netip.AddrPortFrom(host.IP, 0).String())
		return err
	}))
	h.t.Cleanup(func() { listener.Close() })
	forward := func(client net.Conn) {
		defer client.Close()
		broker, err := host.Dial(h.t.Context(), "tcp", h.NATS.String())
		if err != nil {
			return
		}
		defer broker.Close()
		go func() { _, _ = io.Copy(broker, client); broker.Close() }()
		for seen, lines := failures.Load(), bufio.NewReader(broker); ; {
			line, err := lines.ReadString('\n')
			if line == "PONG\r\n" && failures.Load() > seen {
				line = "-ERR 'Something New'\r\n"
			}
			if _, writeErr := io.WriteString(client, line); err != nil || writeErr != nil {
				return
			}
		}
	}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go forward(client)
		}
	}()
	return "nats://" + listener.Addr().String(), failures
}

func TestAClosedConnectionIsReopened(t *testing.T) {
	h := newHarness(t, needs{broker: true})
	h.check(h.StartBroker())
	url, failures := h.failingRelay()
	h.check(h.StartCoordinator("--nats", url))
	w := h.worker("a")
	h.untilShardsAssigned("a")
	client := h.analyse()
	h.until("entries in the shards", func() bool { return h.entries(w) > 0 })
	held := h.entries(w)
	failures.Add(1)
	for _, p := range []*rig.Process{h.Coordinator, w.Process} {
		h.untilPrints(p, "opening another", "Something New")
	}
	h.untilSearching("a")
	if now := h.entries(w); now < held {
		t.Errorf("the shards held %v entries, and now %v", held, now)
	}
	h.untilDeeper(client)
	h.finish(client)
	for _, daemon := range []rig.Worker{w, {Process: h.Coordinator, HTTP: h.HTTP}} {
		h.until(daemon.Name+" to be healthy", func() bool { _, err := daemon.Host.Get(daemon.HTTP, "/healthz", ""); return err == nil })
	}
}

func TestWorkersKeepTheirTablesWhenTheBrokerChanges(t *testing.T) {
	h, workers := startHarness(t, needs{broker: true, namespaces: true}, "a")
	h.answer(h.analyse("--depth", "8"))
	h.until("entries in the shards", func() bool { return h.entries(workers[0]) > 0 })
	h.Coordinator.Kill()
	h.ExternalBroker.Kill()
	h.Broker, h.NATS = "", netip.AddrPortFrom(h.CoordinatorHost.IP, h.NATS.Port())
	h.check(h.StartCoordinator())
	h.untilShardsAssigned("a")
	if h.entries(workers[0]) == 0 {
		t.Error("its shards are empty")
	}
	h.answer(h.analyse("--depth", "4"))
}

func TestTablesAreSavedThroughARestrictedBroker(t *testing.T) {
	h := newHarness(t, needs{broker: true})
	h.check(h.StartBroker("-c", h.write("nats.conf", `max_payload: 512KB
		no_auth_user: chess
		authorization: {users: [{user: chess, password: x, permissions: {publish: "brethren.>", subscribe: "brethren.>"}}]}`)))
	h.check(h.StartCoordinator())
	first := h.worker("a")
	h.untilShardsAssigned("a")
	saved := filepath.Join(h.Dir, "saved")
	h.answer(h.analyse("--depth", "9", "--save", saved))

	first.Kill()
	second := h.worker("b")
	h.untilShardsAssigned("b")
	h.answer(h.analyse("--depth", "2", "--load", saved))
	h.until("the saved entries in the new worker", func() bool { return h.entries(second) > 10 })
	for _, p := range h.Processes() {
		if p.Stderr.Has("iolation") {
			t.Errorf("%s went beyond its permissions or limits", p.Name)
		}
	}
}

func TestABrokerThatVerifiesClients(t *testing.T) {
	h := newHarness(t, needs{broker: true})
	serverCert, serverKey := h.certificate("server", h.NATS.Addr().String())
	clientCert, clientKey := h.certificate("client", "client")
	h.check(h.StartBroker("--tlsverify", "--tlscert", serverCert, "--tlskey", serverKey, "--tlscacert", clientCert))
	flags := []string{"--tls-ca", serverCert, "--nats-cert", clientCert, "--nats-key", clientKey}
	h.check(h.StartCoordinator(flags...))
	h.untilPrints(h.worker("anonymous", "--tls-ca", serverCert).Process, "refused the TLS connection", "--nats-cert")
	h.until("status to name it", func() bool { return strings.Contains(h.Status().Problem, "anonymous has joined") })
	h.worker("a", flags...)
	h.answer(h.analyse("--depth", "4"))
}

// Debian's nats-server is too old for handshake_first, so the library's runs in this process.
func TestABrokerThatWantsTLSFirst(t *testing.T) {
	h := newHarness(t, needs{loopback: true})
	certFile, keyFile := h.certificate("server", "broker.example")
	pair, err := tls.LoadX509KeyPair(certFile, keyFile)
	h.check(err)
	broker, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true,
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}}, TLSHandshakeFirst: true, TLSTimeout: 30})
	h.check(err)
	broker.Start()
	t.Cleanup(broker.Shutdown)
	h.Broker = "external"
	flags := []string{"--tls-ca", certFile, "--nats-server-name", "broker.example"}
	h.check(h.StartCoordinator(append(flags, "--nats", "tls://"+broker.Addr().String())...))
	h.worker("a", flags...)
	h.untilPrints(h.worker("wary").Process, "is not trusted", "--tls-ca")
	h.until("the coordinator", h.ready)
	h.answer(h.analyse("--depth", "4"))
}

func TestClientsAreToldThatTheBrokerIsDown(t *testing.T) {
	h := newHarness(t, needs{broker: true})
	h.check(h.StartCoordinator())
	h.worker("a")
	blamesBroker := func(p *rig.Process) {
		t.Helper()
		h.untilPrints(p, "NATS broker")
		if said := strings.ToLower(p.Stdout.String() + p.Stderr.String()); strings.Contains(said, "no workers") {
			t.Errorf("%s said %s", p.Name, said)
		}
	}
	client := func(args ...string) *rig.Process {
		p, err := h.StartClient(nil, args...)
		h.check(err)
		return p
	}
	h.until("the coordinator", func() bool { return h.Status().Problem != "" })
	search := h.analyse()
	blamesBroker(search)
	blamesBroker(client("status"))
	blamesBroker(client("analyse", h.write("one.pgn", "1. e4 *\n"), "--depth", "2"))
	gui := h.gui()
	gui.until("the GUI to be told", func() bool { gui.move(nil); return gui.count("NATS broker") > 0 })

	h.check(h.StartBroker())
	h.untilDeeper(search)
	h.until("no problem", func() bool { s := h.Status(); return len(s.Workers) == 1 && s.Problem == "" })
	h.finish(search)
	search = h.analyse()
	h.untilDeeper(search)
	h.ExternalBroker.Signal(syscall.SIGSTOP)
	h.untilPrints(search, "NATS broker", "does not answer")
}

func TestARenewedCertificateIsServed(t *testing.T) {
	h := newHarness(t, needs{})
	host := h.CoordinatorHost.IP.String()
	certFile, keyFile := h.certificate("server", host)
	h.check(h.StartCoordinator("--tls-cert", certFile, "--tls-key", keyFile))
	old, err := os.ReadFile(certFile)
	h.check(err)
	caFile := h.write("ca.crt", string(old))
	h.untilPrints(h.worker("a", "--tls-ca", caFile).Process, "connected to the broker")

	// Halfway through a renewal, the old pair still serves.
	certificate, key, trusted, err := rig.Certificate(host)
	h.check(err)
	h.write("server.crt", string(certificate))
	h.answer(h.analyse("--depth", "4", "--tls-ca", caFile))
	h.untilPrints(h.Coordinator, "cannot load the renewed certificate")

	h.write("server.key", string(key))
	response, err := h.CoordinatorHost.Client(&tls.Config{RootCAs: trusted}).Get(fmt.Sprintf("https://%s/readyz", h.HTTP))
	h.check(err)
	response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("with the new certificate, got %s", response.Status)
	}
	late := h.worker("b", "--tls-ca", caFile)
	h.untilPrints(late.Process, "is not trusted")
	h.write("ca.crt", string(certificate))
	h.untilPrints(late.Process, "connected to the broker")
}
