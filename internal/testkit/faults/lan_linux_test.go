package faults

import (
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"brethren/internal/cluster/gossip"
	"brethren/internal/cluster/secret"
	"brethren/internal/engines/uciclient"
	"brethren/internal/testkit/rig"
	"brethren/wire"
)

// shell runs a line as a user would, with a home of its own and no secret.
func (h *harness) shell(host *rig.Host, home, line string) *rig.Process {
	h.t.Helper()
	command := exec.Command("sh", "-c", "exec env "+line)
	command.Env = append(h.Env(), "HOME="+filepath.Join(h.Dir, home), fmt.Sprint("BRETHREN_MAX_NPS=", workerNPS),
		"BRETHREN_THREADS=1", "BRETHREN_HASH=4", "BRETHREN_SHARD=4")
	return h.start(host, home, command)
}

// printed returns the line that the coordinator printed for a command.
func (h *harness) printed(command string) string {
	h.t.Helper()
	h.until("the lines to run", func() bool { return h.Coordinator.Stdout.Has("brethren login") })
	for line := range strings.Lines(h.Coordinator.Stdout.String()) {
		if strings.Contains(line, "brethren "+command) {
			return strings.TrimSpace(line)
		}
	}
	h.t.Fatalf("no line for %s", command)
	return ""
}

func (h *harness) untilWorkers(count int) {
	h.t.Helper()
	h.until(fmt.Sprint(count, " workers"), func() bool { status := h.Status(); ready, _ := status.Ready(); return ready == count })
}

func TestALANInTwoCommands(t *testing.T) {
	const delay = 5 * time.Millisecond
	h := newHarness(t, needs{namespaces: true, delay: delay})
	// A desktop's terminal may have this variable of systemd's, and is no journal.
	h.Coordinator = h.shell(h.CoordinatorHost, "server", "JOURNAL_STREAM=8:1 brethren coordinator --lan")
	join, login := h.printed("worker"), h.printed("login")
	kept, err := os.ReadFile(filepath.Join(h.Dir, "server/.local/state/brethren/coordinator/secret"))
	h.check(err)
	h.Secret = strings.TrimSpace(string(kept))
	h.untilPrints(h.Coordinator, "no workers", "brethren worker --join "+h.CoordinatorHost.IP.String())
	h.Coordinator.Signal(syscall.SIGINT)
	h.exit(h.Coordinator, 0)

	// The workers start first: one of them on the coordinator's machine, by loopback.
	for _, w := range []*rig.Process{
		h.shell(nil, "far", join), h.shell(nil, "farther", join),
		h.shell(h.CoordinatorHost, "near", strings.Replace(join, h.CoordinatorHost.IP.String(), "localhost", 1)),
	} {
		h.untilPrints(w, "refused", "start the coordinator")
	}
	h.Coordinator = h.shell(h.CoordinatorHost, "server", "brethren coordinator --lan")
	h.untilWorkers(3)
	h.untilShardsAssigned(h.workerNames()...)

	desktop := h.host()
	h.exit(h.shell(desktop, "desktop", login), 0)
	result := h.answer(h.shell(desktop, "desktop", "brethren analyse --json --depth 8 --moves '"+opening+"'"))
	if len(result.Workers) == 0 || strings.HasPrefix(result.Workers[0].Name, "local-") {
		t.Errorf("the search ran on %+v", result.Workers)
	}
	slowest := 0.0
	for series, value := range h.Metrics() {
		if strings.HasPrefix(series, "brethren_worker_round_trip_seconds") {
			slowest = max(slowest, value)
		}
	}
	if slowest < (2 * delay).Seconds() {
		t.Errorf("the slowest round trip is %v s, on links of %v each way", slowest, delay)
	}
	h.checkBareProgramUsesCluster(desktop)

	// The coordinator's machine may be that desktop, and then has the secret in its config file.
	h.exit(h.shell(h.CoordinatorHost, "server", login), 0)
	h.Coordinator.Kill()
	h.Coordinator = h.shell(h.CoordinatorHost, "server", "brethren coordinator --lan")
	if h.printed("worker") != join {
		t.Errorf("after a login it prints %q, not %q", h.printed("worker"), join)
	}
}

func (h *harness) workerNames() (names []string) {
	for _, w := range h.Status().Workers {
		names = append(names, w.Name)
	}
	return names
}

// checkBareProgramUsesCluster starts the engine as a GUI does, with no arguments.
func (h *harness) checkBareProgramUsesCluster(desktop *rig.Host) {
	var engine *uciclient.Process
	h.check(desktop.Do(func() (err error) {
		engine, err = uciclient.Start(h.t.Context(), uciclient.Config{Path: "env", Args: []string{"-i", "HOME=" + filepath.Join(h.Dir, "desktop"), h.Binary}})
		return err
	}))
	defer engine.Close()
	before := h.Metrics()["brethren_searches_total"]
	h.until("the GUI's search to reach the cluster", func() bool {
		_, err := engine.Go(h.t.Context(), uciclient.Search{Depth: 3, Timeout: waitLimit})
		h.check(err)
		return h.Metrics()["brethren_searches_total"] > before
	})
}

func TestEachFaultIsNamedWithItsCure(t *testing.T) {
	h := newHarness(t, needs{namespaces: true})
	h.check(h.StartCoordinator())
	h.until("the coordinator", h.ready)
	behind := func(rule string) *rig.Host {
		host := h.host()
		h.check(host.Filter(rule))
		return host
	}
	worker := func(host *rig.Host, password string, join any) *rig.Process {
		return h.shell(host, "worker", fmt.Sprintf("BRETHREN_SECRET=%s brethren worker --join %s", password, join))
	}
	client := func(password string, address any) *rig.Process {
		return h.shell(nil, "client", fmt.Sprintf("BRETHREN_SECRET=%s brethren login %s", password, address))
	}
	blocked := worker(behind("tcp sport 7946 drop"), h.Secret, h.Gossip)
	for _, c := range []struct {
		p           *rig.Process
		cause, cure string
	}{
		{worker(nil, h.Secret, rig.UnusedAddress), "no machine can be reached", "check the address"},
		{worker(nil, h.Secret, h.HTTP), "is an HTTP port", "gossip port, 7946"},
		{worker(nil, h.Secret, h.NATS), "is the NATS port", "gossip port, 7946"},
		{blocked, "no answer from", "firewall blocks the gossip port"},
		{worker(behind("tcp sport 4222 drop"), h.Secret, h.Gossip), "no answer from nats://", "firewall blocks the NATS port"},
		{worker(behind("udp sport 7946 drop"), h.Secret, h.Gossip), "not over UDP", "open the gossip port for UDP"},
		{worker(nil, "guess", h.Gossip), "wrong secret", "BRETHREN_SECRET"},
		{h.Coordinator, "refused a member with another secret", "give it the secret"},
		{worker(nil, "", h.Gossip), "with no secret", "BRETHREN_SECRET"},
		{client("guess", h.HTTP), "refused the secret", "brethren login"},
		{client(h.Secret, h.Gossip), "port", "HTTP port (7940"},
	} {
		h.untilPrints(c.p, c.cause, c.cure)
	}
	h.check(blocked.Host.Filter())
	h.untilPrints(blocked, "ready for work")
}

// The other version is a member in this process, so all is on loopback.
func TestAnotherVersionIsNamed(t *testing.T) {
	h := newHarness(t, needs{loopback: true})
	const free = "127.0.0.1:0"
	h.check(h.StartCoordinator("--http", free, "--gossip", free, "--nats-listen", free))
	h.Gossip = netip.MustParseAddrPort(strings.Fields(h.printed("worker"))[3])
	future := func(self gossip.Member) *gossip.Node {
		self.Wire, self.Release = wire.Version+1, "v99"
		node, err := gossip.Start(gossip.Config{Self: self, Bind: netip.AddrPortFrom(h.CoordinatorHost.IP, 0), Advertise: h.CoordinatorHost.IP,
			Secret: secret.New(h.Secret), Logger: slog.New(slog.DiscardHandler)})
		h.check(err)
		t.Cleanup(node.Leave)
		return node
	}
	head, newcomer := future(gossip.Member{Name: "coordinator", Coordinator: true}), future(gossip.Member{Name: "new"})
	w := h.worker("a", "--join", head.Self().Addr.String(), "--http", free)
	h.untilPrints(w.Process, "runs another version: v99", "install the same version")
	h.until("the join", func() bool { return newcomer.Join(t.Context(), h.Gossip) == nil })
	h.untilPrints(h.Coordinator, "new at", "runs another version: v99", "install the same version")
	h.alive(w.Process, h.Coordinator)
}

func TestTwoWorkersWithOneName(t *testing.T) {
	h, workers := startHarness(t, needs{}, "a")
	second := h.worker("a")
	h.exit(second.Process, 2)
	h.untilPrints(second.Process, "is named a too", "--name")
	h.untilShardsAssigned("a")
	h.alive(workers[0].Process)
}
