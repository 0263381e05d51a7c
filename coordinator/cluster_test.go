package coordinator_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"go.uber.org/goleak"

	"brethren/coordinator"
	"brethren/hashtable"
	"brethren/internal/cluster/broker"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
	"brethren/internal/testkit/toy"
	"brethren/wire"
	"brethren/worker"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// rig is a coordinator and workers of the toy game, on a real broker.
type rig struct {
	*coordinator.Coordinator
	t       *testing.T
	dial    func() (*nats.Conn, error)
	workers map[string]*worker.Worker
}

func newRig(t *testing.T, workers int, config worker.Config) *rig {
	embedded := testenv.Must(broker.Start(broker.ServerConfig{Logger: slog.New(slog.DiscardHandler)}))
	t.Cleanup(embedded.Close)
	r := &rig{t: t, dial: func() (*nats.Conn, error) { return embedded.Connect("test") }, workers: map[string]*worker.Worker{}}
	r.restart()
	for i := range workers {
		r.addWorker(fmt.Sprint("worker.", i), config)
	}
	return r
}

func (r *rig) connect() *nats.Conn {
	conn := testenv.Must(r.dial())
	r.t.Cleanup(conn.Close)
	return conn
}

func (r *rig) restart() {
	r.Coordinator = testenv.Must(coordinator.Start(coordinator.Config{Conn: r.connect()}))
	r.t.Cleanup(r.Close)
}

func (r *rig) addWorker(name string, config worker.Config) {
	config.Conn, config.Name, config.Engine, config.Hash, config.Shard = r.connect(), name, toy.Engine("toy"), 4<<20, 1<<20
	r.workers[name] = testenv.Must(worker.Start(config))
	r.t.Cleanup(r.workers[name].Close)
	r.setMembers()
}

func (r *rig) setMembers() {
	var names []string
	for name := range r.workers {
		names = append(names, name)
	}
	for _, w := range r.workers {
		w.SetMembers(names)
	}
	testenv.Eventually(r.t, "the workers", func() bool {
		return len(slices.DeleteFunc(r.Status().Workers, func(w coordinator.WorkerStatus) bool { return !w.Ready })) == len(names)
	})
}

func request(name string, limits game.Limits) coordinator.Request {
	setup := game.Setup{FEN: name}
	return coordinator.Request{Setup: setup, Moves: toy.Root(&setup).Moves(), Limits: limits}
}

func (r *rig) search(request coordinator.Request) coordinator.Report {
	r.t.Helper()
	result := testenv.Must(r.Search(request)).Wait(r.t.Context())
	if result.Err != nil {
		r.t.Fatal(result.Err)
	}
	return result
}

func (r *rig) dump() (packed []byte, keys []uint64) {
	if err := r.Dump(r.t.Context(), func(batch []byte) error { packed = append(packed, batch...); return nil }); err != nil {
		r.t.Fatal(err)
	}
	if err := hashtable.Unpack(packed, func(entry *hashtable.Entry) { keys = append(keys, entry.Key) }); err != nil {
		r.t.Fatal(err)
	}
	slices.Sort(keys)
	return packed, keys
}

func TestWorkersAndThreadsAgreeWithMinimax(t *testing.T) {
	for _, shape := range [][2]int{{1, 1}, {1, 3}, {3, 1}, {2, 2}} {
		r := newRig(t, shape[0], worker.Config{Threads: shape[1], LinkDelay: time.Duration(shape[1]-1) * 100 * time.Microsecond})
		for _, name := range []string{"wide", "b", "c"} {
			request := request(name, game.Limits{Depth: 7})
			if got, want := r.search(request).Lines[0].Score, toy.Root(&request.Setup).Minimax(7, 0); got != want {
				t.Errorf("%v workers and threads, tree %s: got %d, want %d", shape, name, got, want)
			}
		}
	}
}

func TestWorkersShareASearchAndItsEntries(t *testing.T) {
	r := newRig(t, 3, worker.Config{MaxNPS: 200_000})
	search := testenv.Must(r.Search(request("wide", game.Limits{Infinite: true})))
	testenv.Eventually(t, "a split spine", func() bool { return len(search.Tree().Spine) > 1 })
	for report := range search.Reports() {
		idle := slices.ContainsFunc(report.Workers, func(w coordinator.Contribution) bool { return w.Jobs < 2 || w.Traffic.Pushes == 0 })
		if len(report.Workers) == 3 && !idle && report.Hash.Stores > 0 && report.Hash.Probes > 0 {
			search.Stop()
		}
	}
	testenv.Eventually(t, "every shard to hold entries, and every worker to rest", func() bool {
		return !slices.ContainsFunc(r.Status().Workers, func(w coordinator.WorkerStatus) bool {
			return w.Entries == 0 || r.workers[w.Name].Status().State != "idle"
		})
	})
}

func TestNodeLimitCountsTheCluster(t *testing.T) {
	const limit = 30_000
	if nodes := newRig(t, 1, worker.Config{}).search(request("wide", game.Limits{Nodes: limit})).Nodes; nodes < limit || nodes > limit+200 {
		t.Errorf("one worker searched %d nodes", nodes)
	}
	if nodes := newRig(t, 3, worker.Config{MaxNPS: 20_000}).search(request("wide", game.Limits{Nodes: limit})).Nodes; nodes < limit || nodes >= 3*limit {
		t.Errorf("three workers searched %d nodes", nodes)
	}
}

func TestShardsOutlastLocalTablesAndWorkers(t *testing.T) {
	r := newRig(t, 1, worker.Config{})
	deep := request("wide", game.Limits{Depth: 13})
	cold := r.search(deep)
	if err := r.ClearLocal(t.Context()); err != nil {
		t.Fatal(err)
	}
	if warm := r.search(deep); warm.Hash.Hits == 0 || warm.Lines[0].Score != cold.Lines[0].Score {
		t.Errorf("%d hits gave %+v after %+v", warm.Hash.Hits, warm.Lines, cold.Lines)
	}
	packed, keys := r.dump()
	held := func() bool { _, now := r.dump(); return slices.Equal(now, keys) }

	r.addWorker("newcomer", worker.Config{})
	testenv.Eventually(t, "a newcomer's share", func() bool { return r.workers["newcomer"].Status().Entries > 0 && held() })
	if err := r.workers["worker.0"].Leave(t.Context()); err != nil {
		t.Fatal(err)
	}
	delete(r.workers, "worker.0")
	r.setMembers()
	testenv.Eventually(t, "the leaver's share", held)

	if err := r.Clear(t.Context()); err != nil || held() {
		t.Fatalf("clearing: %v", err)
	}
	if err := r.Load(t.Context(), packed); err != nil || !held() {
		t.Errorf("loading: %v", err)
	}
}

func TestTablesFitTheBrokersMaxPayload(t *testing.T) {
	small := testenv.Must(server.NewServer(&server.Options{DontListen: true, NoSigs: true, MaxPayload: 16 << 10}))
	small.Start()
	t.Cleanup(func() { small.Shutdown(); small.WaitForShutdown() })
	testenv.Eventually(t, "the broker", func() bool { return small.ReadyForConnections(time.Second) })
	r := &rig{t: t, workers: map[string]*worker.Worker{}}
	r.dial = func() (*nats.Conn, error) { return nats.Connect("", nats.InProcessServer(small)) }
	r.restart()
	r.addWorker("first", worker.Config{})
	var packed []byte
	random := rand.New(rand.NewPCG(1, 1))
	for range 10_000 {
		packed = hashtable.Pack(packed, &hashtable.Entry{Key: random.Uint64(), Depth: 9, Bound: game.Lower})
	}
	if err := r.Load(t.Context(), packed); err != nil {
		t.Fatal(err)
	}
	_, keys := r.dump()
	if held := r.workers["first"].Status().Entries; held < 9000 || len(slices.Compact(slices.Clone(keys))) != held || len(keys) != held {
		t.Fatalf("of 10000 entries, %d are held and %d dumped", held, len(keys))
	}
	r.addWorker("second", worker.Config{})
	testenv.Eventually(t, "the handover", func() bool {
		_, now := r.dump()
		return r.workers["second"].Status().Entries > 4000 && slices.Equal(now, keys)
	})
}

func TestWorkersOutliveTheirCoordinator(t *testing.T) {
	r := newRig(t, 2, worker.Config{MaxNPS: 50_000})
	search := testenv.Must(r.Search(request("wide", game.Limits{Infinite: true})))
	<-search.Reports()
	r.Close()
	if err := search.Wait(t.Context()).Err; !errors.Is(err, coordinator.ErrClosed) {
		t.Errorf("the search ended with %v", err)
	}
	r.restart()
	r.setMembers()
	if result := r.search(request("b", game.Limits{Depth: 5})); result.Depth != 5 {
		t.Errorf("depth %d", result.Depth)
	}
}

func TestMalformedMessagesAreDropped(t *testing.T) {
	r := newRig(t, 1, worker.Config{})
	conn := r.connect()
	for _, subject := range []string{wire.ReportSubject, wire.PushSubject, wire.PlanSubject("worker.0"), wire.ControlSubject("worker.0")} {
		for _, data := range [][]byte{nil, {0xdd, 0x7f, 0xff, 0xff, 0xff}, wire.Encode(&wire.Share{From: "x", Entries: []byte{1}, Keep: true})} {
			if err := conn.Publish(subject, data); err != nil {
				t.Fatal(err)
			}
		}
	}
	testenv.Eventually(t, "the drops", func() bool { return r.Status().Effort.Drops > 0 || r.workers["worker.0"].Status().Effort.Drops > 0 })
	if result := r.search(request("b", game.Limits{Depth: 5})); result.Depth != 5 {
		t.Errorf("depth %d", result.Depth)
	}
}

func TestStudy(t *testing.T) {
	r := newRig(t, 1, worker.Config{})
	if answer, counts, err := r.Study(t.Context(), game.Setup{}, []byte("abc"), coordinator.Interactive); err != nil || string(answer) != "cba" || counts.Nodes != 1 {
		t.Errorf("got %q, %+v and %v", answer, counts, err)
	}
	defer r.Reserve()()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := r.Study(ctx, game.Setup{}, []byte("abc"), coordinator.Interactive); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
