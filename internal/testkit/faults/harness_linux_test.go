package faults

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/chess"
	"brethren/internal/game"
	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
)

const (
	workerNPS = 10_000 // nodes a second for each worker
	// Black has left the queen to be taken, and no other move comes close.
	opening, bestMove = "e4 e5 Nf3 Qh4", "f3h4"
	// waitLimit is so long that only a bug can exceed it, even on a busy machine.
	waitLimit = 2 * time.Minute
)

var timing = os.Getenv("BRETHREN_TIMING") != ""

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run than there are cores.
	_ = flag.Set("test.parallel", "5")
	os.Exit(m.Run())
}

// harness is a cluster under test.
type harness struct {
	*rig.Cluster
	t *testing.T
}

type needs struct {
	namespaces, loopback bool // with neither, namespaces serve if they can be had
	broker               bool // an external one
	delay                time.Duration
}

// newHarness starts nothing yet.
func newHarness(t *testing.T, needs needs) *harness {
	if testing.Short() {
		t.Skip("it runs real processes")
	}
	if !timing {
		t.Parallel()
	}
	config := rig.Config{Binary: testenv.Binary(t, "brethren"), Dir: t.TempDir(), MaxNPS: workerNPS}
	if needs.broker {
		config.Broker = testenv.Program(t, "nats-server")
	}
	var err error
	if !needs.loopback {
		config.Network, err = rig.NewNetwork(needs.delay)
	}
	if errors.Is(err, rig.ErrNoNamespaces) && needs.namespaces {
		t.Skip(err)
	}
	t.Cleanup(config.Network.Close)
	h := &harness{t: t}
	h.Cluster, err = rig.New(config)
	h.check(err)
	t.Cleanup(h.close)
	return h
}

// startHarness returns a cluster in which the named workers are ready.
func startHarness(t *testing.T, needs needs, names ...string) (*harness, []rig.Worker) {
	h := newHarness(t, needs)
	if needs.broker {
		h.check(h.StartBroker())
	}
	h.check(h.StartCoordinator())
	var workers []rig.Worker
	for _, name := range names {
		workers = append(workers, h.worker(name))
	}
	h.untilShardsAssigned(names...)
	return h, workers
}

// close also checks, for every test, that no process panicked or logged the secret.
func (h *harness) close() {
	h.Close()
	for _, p := range h.Processes() {
		if p.Stderr.Has(h.Secret) || p.Stderr.Has("goroutine ", "[running]") || p.Stderr.Has("DATA RACE") {
			h.t.Errorf("%s logged the secret, panicked or had a data race", p.Name)
		}
	}
	if h.t.Failed() {
		for _, p := range h.Processes() {
			h.t.Logf("--- %s at %s:\n%s%s", p.Name, p.Host.IP, tail(p.Stdout.String(), 1500), tail(p.Stderr.String(), 4000))
		}
	}
}

func tail(text string, size int) string { return text[max(0, len(text)-size):] }

func (h *harness) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *harness) host() *rig.Host {
	h.t.Helper()
	host, err := h.Network.AddHost()
	h.check(err)
	return host
}

func (h *harness) start(host *rig.Host, name string, command *exec.Cmd) *rig.Process {
	h.t.Helper()
	p, err := h.Start(host, name, command)
	h.check(err)
	return p
}

func (h *harness) worker(name string, extra ...string) rig.Worker {
	h.t.Helper()
	w, err := h.StartWorker(nil, name, extra...)
	h.check(err)
	return w
}

// until polls a condition, less often as time passes.
func (h *harness) until(what string, condition func() bool) {
	h.t.Helper()
	for start := time.Now(); !condition(); time.Sleep(min(20*time.Millisecond+time.Since(start)/40, time.Second/4)) {
		if time.Since(start) > waitLimit {
			h.t.Fatalf("gave up waiting for %s; the status is %+v", what, h.Status())
		}
	}
}

// within logs the time since an event. With BRETHREN_TIMING it also enforces the limit.
func (h *harness) within(limit time.Duration, since time.Time, what string) {
	h.t.Helper()
	took := time.Since(since).Round(time.Millisecond)
	h.t.Logf("measured: %s after %v", what, took)
	if timing && took > limit {
		h.t.Errorf("%s took more than %v", what, limit)
	}
}

func (h *harness) untilPrints(p *rig.Process, texts ...string) {
	h.t.Helper()
	h.until(p.Name+" to say "+strings.Join(texts, " and "), func() bool { return p.Stderr.Has(texts...) || p.Stdout.Has(texts...) })
}

// exit waits for a process to end with a status.
func (h *harness) exit(p *rig.Process, want int) {
	h.t.Helper()
	h.until(p.Name+" to end", p.Ended)
	if p.Wait() != want {
		h.t.Fatalf("%s ended with status %d, want %d", p.Name, p.Wait(), want)
	}
}

func (h *harness) state(name string) (worker api.Worker) {
	for _, w := range h.Status().Workers {
		if w.Name == name {
			worker = w
		}
	}
	return worker
}

// untilShardsAssigned waits until just these workers are ready, and own every shard once.
func (h *harness) untilShardsAssigned(names ...string) {
	h.t.Helper()
	h.until("the shards to be assigned to "+strings.Join(names, ", "), func() bool {
		ready, shards := []string{}, 0
		for _, w := range h.Status().Workers {
			if w.Reason == "" && w.Shards > 0 {
				ready, shards = append(ready, w.Name), shards+w.Shards
			}
		}
		return slices.Equal(ready, names) && shards == 1024
	})
}

func (h *harness) untilSearching(names ...string) {
	h.t.Helper()
	for _, name := range names {
		h.until(name+" to search", func() bool { return h.state(name).State == "searching" })
	}
}

// analyse starts a client on a host of its own. With no limit given, its search
// is timed but outlasts the test.
func (h *harness) analyse(flags ...string) *rig.Process {
	h.t.Helper()
	p, err := h.StartClient(nil, append([]string{"analyse", "--json", "--moves", opening, "--time", "20m"}, flags...)...)
	h.check(err)
	return p
}

func depth(client *rig.Process) (deepest int) {
	for _, report := range client.Reports() {
		deepest = max(deepest, report.Depth)
	}
	return deepest
}

// untilDeeper waits for another iteration to finish, which proves that no job was lost.
func (h *harness) untilDeeper(client *rig.Process) {
	h.t.Helper()
	from := depth(client)
	h.until("another iteration", func() bool { return depth(client) > from })
}

// finish stops a client as Ctrl-C does, and checks its answer.
func (h *harness) finish(client *rig.Process) {
	h.t.Helper()
	client.Signal(syscall.SIGINT)
	h.answer(client)
}

// answer waits for a client's result, and checks that it has the best move and that every line was legal.
func (h *harness) answer(client *rig.Process) api.Report {
	h.t.Helper()
	result := h.legalAnswer(client)
	if *result.BestMove != bestMove {
		h.t.Errorf("the best move is %s at depth %d, want %s", *result.BestMove, result.Depth, bestMove)
	}
	return result
}

func (h *harness) legalAnswer(client *rig.Process) api.Report {
	h.t.Helper()
	h.exit(client, 0)
	reports := client.Reports()
	for _, report := range reports {
		for _, line := range report.Lines {
			h.replay(append(strings.Fields(opening), line.PV...))
		}
	}
	if len(reports) == 0 || reports[len(reports)-1].Type != api.Result || reports[len(reports)-1].BestMove == nil {
		h.t.Fatal("the client printed no result")
	}
	return reports[len(reports)-1]
}

// replay fails unless the moves are legal from the start.
func (h *harness) replay(moves []string) {
	h.t.Helper()
	position, err := chess.Open(&game.Setup{FEN: chess.StartFEN})
	h.check(err)
	for _, text := range moves {
		move, err := position.ParseMove(text)
		h.check(err)
		position = position.Play(move)
	}
}

func (h *harness) nodes(w rig.Worker) float64   { return w.Metrics()["brethren_local_nodes_total"] }
func (h *harness) entries(w rig.Worker) float64 { return w.Metrics()["brethren_local_shard_entries"] }

func (h *harness) ready() bool {
	_, err := h.CoordinatorHost.Get(h.HTTP, "/readyz", "")
	return err == nil
}

func (h *harness) alive(processes ...*rig.Process) {
	h.t.Helper()
	for _, p := range processes {
		if p.Ended() {
			h.t.Fatalf("%s has ended", p.Name)
		}
	}
}

// certificate writes a new self-signed certificate and its key, in place of any of that name.
func (h *harness) certificate(name string, hosts ...string) (certFile, keyFile string) {
	h.t.Helper()
	certificate, key, _, err := rig.Certificate(hosts...)
	h.check(err)
	return h.write(name+".crt", string(certificate)), h.write(name+".key", string(key))
}

// write puts a file in the test's folder, and returns its path.
func (h *harness) write(name, text string) string {
	h.t.Helper()
	path := filepath.Join(h.Dir, name)
	h.check(os.MkdirAll(filepath.Dir(path), 0o755))
	h.check(os.WriteFile(path, []byte(text), 0o644))
	return path
}
