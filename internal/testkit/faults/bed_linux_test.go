package faults

import (
	"errors"
	"flag"
	"os"
	"os/exec"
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
	pace = 10_000 // nodes a second for each worker
	// Black has left the queen to be taken, and no other move comes close.
	opening, soundMove = "e4 e5 Nf3 Qh4", "f3h4"
	// patience is a wait that only a fault explains, on the busiest machine.
	patience = 2 * time.Minute
)

var timing = os.Getenv("BRETHREN_TIMING") != ""

func TestMain(m *testing.M) {
	// The tests mostly wait, so more can run than there are cores.
	_ = flag.Set("test.parallel", "5")
	os.Exit(m.Run())
}

// bed is a cluster under test.
type bed struct {
	*rig.Cluster
	t *testing.T
}

type needs struct {
	namespaces, loopback bool // with neither, namespaces serve if they can be had
	broker               bool // an external one
	delay                time.Duration
}

// newBed starts nothing yet.
func newBed(t *testing.T, needs needs) *bed {
	if testing.Short() {
		t.Skip("it runs real processes")
	}
	if !timing {
		t.Parallel()
	}
	config := rig.Config{Binary: testenv.Binary(t, "brethren"), Dir: t.TempDir(), MaxNPS: pace}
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
	b := &bed{t: t}
	b.Cluster, err = rig.New(config)
	b.check(err)
	t.Cleanup(b.close)
	return b
}

// startBed returns a cluster in which the named workers are ready.
func startBed(t *testing.T, needs needs, names ...string) (*bed, []rig.Worker) {
	b := newBed(t, needs)
	if needs.broker {
		b.check(b.StartBroker())
	}
	b.check(b.StartCoordinator())
	var workers []rig.Worker
	for _, name := range names {
		workers = append(workers, b.worker(name))
	}
	b.untilSharing(names...)
	return b, workers
}

// close also holds every test to two rules: no panic, and no secret in a log.
func (b *bed) close() {
	b.Close()
	for _, p := range b.Processes() {
		if p.Stderr.Has(b.Secret) || p.Stderr.Has("goroutine ", "[running]") {
			b.t.Errorf("%s logged the secret, or panicked", p.Name)
		}
	}
	if b.t.Failed() {
		for _, p := range b.Processes() {
			b.t.Logf("--- %s at %s:\n%s%s", p.Name, p.Host.IP, tail(p.Stdout.String(), 1500), tail(p.Stderr.String(), 4000))
		}
	}
}

func tail(text string, size int) string { return text[max(0, len(text)-size):] }

func (b *bed) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *bed) host() *rig.Host {
	b.t.Helper()
	host, err := b.Network.AddHost()
	b.check(err)
	return host
}

func (b *bed) start(host *rig.Host, name string, command *exec.Cmd) *rig.Process {
	b.t.Helper()
	p, err := b.Start(host, name, command)
	b.check(err)
	return p
}

func (b *bed) worker(name string, extra ...string) rig.Worker {
	b.t.Helper()
	w, err := b.StartWorker(nil, name, extra...)
	b.check(err)
	return w
}

// until waits for a condition, at a pace that costs little.
func (b *bed) until(what string, condition func() bool) {
	b.t.Helper()
	for start := time.Now(); !condition(); time.Sleep(min(20*time.Millisecond+time.Since(start)/40, time.Second/4)) {
		if time.Since(start) > patience {
			b.t.Fatalf("gave up waiting for %s; the status is %+v", what, b.Status())
		}
	}
}

// within logs the time since an event, and on a quiet machine holds it to a limit.
func (b *bed) within(limit time.Duration, since time.Time, what string) {
	b.t.Helper()
	took := time.Since(since).Round(time.Millisecond)
	b.t.Logf("measured: %s after %v", what, took)
	if timing && took > limit {
		b.t.Errorf("%s took more than %v", what, limit)
	}
}

func (b *bed) untilSays(p *rig.Process, texts ...string) {
	b.t.Helper()
	b.until(p.Name+" to say "+strings.Join(texts, " and "), func() bool { return p.Stderr.Has(texts...) || p.Stdout.Has(texts...) })
}

// exit waits for a process to end with a status.
func (b *bed) exit(p *rig.Process, want int) {
	b.t.Helper()
	b.until(p.Name+" to end", p.Ended)
	if p.Wait() != want {
		b.t.Fatalf("%s ended with status %d, want %d", p.Name, p.Wait(), want)
	}
}

func (b *bed) state(name string) (worker api.Worker) {
	for _, w := range b.Status().Workers {
		if w.Name == name {
			worker = w
		}
	}
	return worker
}

// untilSharing waits until just these workers are ready, and own every shard once.
func (b *bed) untilSharing(names ...string) {
	b.t.Helper()
	b.until("the shards to be dealt to "+strings.Join(names, ", "), func() bool {
		ready, shards := []string{}, 0
		for _, w := range b.Status().Workers {
			if w.Reason == "" && w.Shards > 0 {
				ready, shards = append(ready, w.Name), shards+w.Shards
			}
		}
		return slices.Equal(ready, names) && shards == 1024
	})
}

func (b *bed) untilSearching(names ...string) {
	b.t.Helper()
	for _, name := range names {
		b.until(name+" to search", func() bool { return b.state(name).State == "searching" })
	}
}

// analyse starts a client on a host of its own. With no limit given, its search
// is timed but outlasts the test.
func (b *bed) analyse(flags ...string) *rig.Process {
	b.t.Helper()
	p, err := b.StartClient(nil, append([]string{"analyse", "--json", "--moves", opening, "--time", "20m"}, flags...)...)
	b.check(err)
	return p
}

func depth(client *rig.Process) (deepest int) {
	for _, report := range client.Reports() {
		deepest = max(deepest, report.Depth)
	}
	return deepest
}

// untilDeeper waits for an iteration to end, which it cannot with a job lost.
func (b *bed) untilDeeper(client *rig.Process) {
	b.t.Helper()
	from := depth(client)
	b.until("another iteration", func() bool { return depth(client) > from })
}

// finish stops a client as Ctrl-C does, and checks its answer.
func (b *bed) finish(client *rig.Process) {
	b.t.Helper()
	client.Signal(syscall.SIGINT)
	b.answer(client)
}

// answer waits for a client's result, which must be sound, after legal lines only.
func (b *bed) answer(client *rig.Process) api.Report {
	b.t.Helper()
	result := b.legalAnswer(client)
	if *result.BestMove != soundMove {
		b.t.Errorf("the best move is %s at depth %d, want %s", *result.BestMove, result.Depth, soundMove)
	}
	return result
}

func (b *bed) legalAnswer(client *rig.Process) api.Report {
	b.t.Helper()
	b.exit(client, 0)
	reports := client.Reports()
	for _, report := range reports {
		for _, line := range report.Lines {
			b.replay(append(strings.Fields(opening), line.PV...))
		}
	}
	if len(reports) == 0 || reports[len(reports)-1].Type != api.Result || reports[len(reports)-1].BestMove == nil {
		b.t.Fatal("the client printed no result")
	}
	return reports[len(reports)-1]
}

// replay fails unless the moves are legal from the start.
func (b *bed) replay(moves []string) {
	b.t.Helper()
	position, err := chess.Open(&game.Setup{FEN: chess.StartFEN})
	b.check(err)
	for _, text := range moves {
		move, err := position.ParseMove(text)
		b.check(err)
		position = position.Play(move)
	}
}

func (b *bed) nodes(w rig.Worker) float64   { return w.Metrics()["brethren_local_nodes_total"] }
func (b *bed) entries(w rig.Worker) float64 { return w.Metrics()["brethren_local_shard_entries"] }

func (b *bed) ready() bool {
	_, err := b.Home.Get(b.HTTP, "/readyz", "")
	return err == nil
}

func (b *bed) alive(processes ...*rig.Process) {
	b.t.Helper()
	for _, p := range processes {
		if p.Ended() {
			b.t.Fatalf("%s has ended", p.Name)
		}
	}
}
