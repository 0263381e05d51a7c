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
func (b *bed) shell(host *rig.Host, home, line string) *rig.Process {
	b.t.Helper()
	command := exec.Command("sh", "-c", "exec env "+line)
	command.Env = append(b.Env(), "HOME="+filepath.Join(b.Dir, home), fmt.Sprint("BRETHREN_MAX_NPS=", pace),
		"BRETHREN_THREADS=1", "BRETHREN_HASH=4", "BRETHREN_SHARD=4")
	return b.start(host, home, command)
}

// printed returns the line that the coordinator printed for a command.
func (b *bed) printed(command string) string {
	b.t.Helper()
	b.until("the lines to run", func() bool { return b.Coordinator.Stdout.Has("brethren login") })
	for line := range strings.Lines(b.Coordinator.Stdout.String()) {
		if strings.Contains(line, "brethren "+command) {
			return strings.TrimSpace(line)
		}
	}
	b.t.Fatalf("no line for %s", command)
	return ""
}

func (b *bed) untilWorkers(count int) {
	b.t.Helper()
	b.until(fmt.Sprint(count, " workers"), func() bool { status := b.Status(); ready, _ := status.Ready(); return ready == count })
}

func TestALANInTwoCommands(t *testing.T) {
	const delay = 5 * time.Millisecond
	b := newBed(t, needs{namespaces: true, delay: delay})
	// A desktop's terminal may have this variable of systemd's, and is no journal.
	b.Coordinator = b.shell(b.Home, "server", "JOURNAL_STREAM=8:1 brethren coordinator --lan")
	join, login := b.printed("worker"), b.printed("login")
	kept, err := os.ReadFile(filepath.Join(b.Dir, "server/.local/state/brethren/coordinator/secret"))
	b.check(err)
	b.Secret = strings.TrimSpace(string(kept))
	b.untilSays(b.Coordinator, "no workers", "brethren worker --join "+b.Home.IP.String())
	b.Coordinator.Signal(syscall.SIGINT)
	b.exit(b.Coordinator, 0)

	// The workers start first: one of them on the coordinator's machine, by loopback.
	for _, w := range []*rig.Process{
		b.shell(nil, "far", join), b.shell(nil, "farther", join),
		b.shell(b.Home, "near", strings.Replace(join, b.Home.IP.String(), "localhost", 1)),
	} {
		b.untilSays(w, "refused", "start the coordinator")
	}
	b.Coordinator = b.shell(b.Home, "server", "brethren coordinator --lan")
	b.untilWorkers(3)
	b.untilSharing(b.workerNames()...)

	desktop := b.host()
	b.exit(b.shell(desktop, "desktop", login), 0)
	result := b.answer(b.shell(desktop, "desktop", "brethren analyse --json --depth 8 --moves '"+opening+"'"))
	if len(result.Workers) == 0 || strings.HasPrefix(result.Workers[0].Name, "local-") {
		t.Errorf("the search ran on %+v", result.Workers)
	}
	slowest := 0.0
	for series, value := range b.Metrics() {
		if strings.HasPrefix(series, "brethren_worker_round_trip_seconds") {
			slowest = max(slowest, value)
		}
	}
	if slowest < (2 * delay).Seconds() {
		t.Errorf("the slowest round trip is %v s, on links of %v each way", slowest, delay)
	}
	b.checkBareProgramUsesCluster(desktop)

	// The coordinator's machine may be that desktop, and then has the secret in its config file.
	b.exit(b.shell(b.Home, "server", login), 0)
	b.Coordinator.Kill()
	b.Coordinator = b.shell(b.Home, "server", "brethren coordinator --lan")
	if b.printed("worker") != join {
		t.Errorf("after a login it prints %q, not %q", b.printed("worker"), join)
	}
}

func (b *bed) workerNames() (names []string) {
	for _, w := range b.Status().Workers {
		names = append(names, w.Name)
	}
	return names
}

// checkBareProgramUsesCluster starts the engine as a GUI does, with no arguments.
func (b *bed) checkBareProgramUsesCluster(desktop *rig.Host) {
	var engine *uciclient.Process
	b.check(desktop.Do(func() (err error) {
		engine, err = uciclient.Start(b.t.Context(), uciclient.Config{Path: "env", Args: []string{"-i", "HOME=" + filepath.Join(b.Dir, "desktop"), b.Binary}})
		return err
	}))
	defer engine.Close()
	before := b.Metrics()["brethren_searches_total"]
	b.until("the GUI's search to reach the cluster", func() bool {
		_, err := engine.Go(b.t.Context(), uciclient.Search{Depth: 3, Timeout: patience})
		b.check(err)
		return b.Metrics()["brethren_searches_total"] > before
	})
}

func TestEachFaultIsNamedWithItsCure(t *testing.T) {
	b := newBed(t, needs{namespaces: true})
	b.check(b.StartCoordinator())
	b.until("the coordinator", b.ready)
	behind := func(rule string) *rig.Host {
		host := b.host()
		b.check(host.Filter(rule))
		return host
	}
	worker := func(host *rig.Host, password string, join any) *rig.Process {
		return b.shell(host, "worker", fmt.Sprintf("BRETHREN_SECRET=%s brethren worker --join %s", password, join))
	}
	client := func(password string, address any) *rig.Process {
		return b.shell(nil, "client", fmt.Sprintf("BRETHREN_SECRET=%s brethren login %s", password, address))
	}
	blocked := worker(behind("tcp sport 7946 drop"), b.Secret, b.Gossip)
	for _, c := range []struct {
		p           *rig.Process
		cause, cure string
	}{
		{worker(nil, b.Secret, rig.Vacant), "no machine can be reached", "check the address"},
		{worker(nil, b.Secret, b.HTTP), "is an HTTP port", "gossip port, 7946"},
		{worker(nil, b.Secret, b.NATS), "is the NATS port", "gossip port, 7946"},
		{blocked, "no answer from", "firewall blocks the gossip port"},
		{worker(behind("tcp sport 4222 drop"), b.Secret, b.Gossip), "no answer from nats://", "firewall blocks the NATS port"},
		{worker(behind("udp sport 7946 drop"), b.Secret, b.Gossip), "not over UDP", "open the gossip port for UDP"},
		{worker(nil, "guess", b.Gossip), "wrong secret", "BRETHREN_SECRET"},
		{b.Coordinator, "refused a member with another secret", "give it the secret"},
		{worker(nil, "", b.Gossip), "with no secret", "BRETHREN_SECRET"},
		{client("guess", b.HTTP), "refused the secret", "brethren login"},
		{client(b.Secret, b.Gossip), "port", "HTTP port (7940"},
	} {
		b.untilSays(c.p, c.cause, c.cure)
	}
	b.check(blocked.Host.Filter())
	b.untilSays(blocked, "ready for work")
}

// The other version is a member in this process, so all is on loopback.
func TestAnotherVersionIsNamed(t *testing.T) {
	b := newBed(t, needs{loopback: true})
	const free = "127.0.0.1:0"
	b.check(b.StartCoordinator("--http", free, "--gossip", free, "--nats-listen", free))
	b.Gossip = netip.MustParseAddrPort(strings.Fields(b.printed("worker"))[3])
	future := func(self gossip.Member) *gossip.Node {
		self.Wire, self.Release = wire.Version+1, "v99"
		node, err := gossip.Start(gossip.Config{Self: self, Bind: netip.AddrPortFrom(b.Home.IP, 0), Advertise: b.Home.IP,
			Secret: secret.New(b.Secret), Logger: slog.New(slog.DiscardHandler)})
		b.check(err)
		t.Cleanup(node.Leave)
		return node
	}
	head, newcomer := future(gossip.Member{Name: "coordinator", Coordinator: true}), future(gossip.Member{Name: "new"})
	w := b.worker("a", "--join", head.Self().Addr.String(), "--http", free)
	b.untilSays(w.Process, "runs another version: v99", "install the same version")
	b.until("the join", func() bool { return newcomer.Join(t.Context(), b.Gossip) == nil })
	b.untilSays(b.Coordinator, "new at", "runs another version: v99", "install the same version")
	b.alive(w.Process, b.Coordinator)
}

func TestTwoWorkersWithOneName(t *testing.T) {
	b, workers := startBed(t, needs{}, "a")
	second := b.worker("a")
	b.exit(second.Process, 2)
	b.untilSays(second.Process, "is named a too", "--name")
	b.untilSharing("a")
	b.alive(workers[0].Process)
}
