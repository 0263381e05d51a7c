package worker

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
	"brethren/internal/testkit/testenv"
	"brethren/internal/testkit/toy"
	"brethren/wire"
)

func TestEntriesGoByDepthAndOwner(t *testing.T) {
	r := newRig(t)
	s := newSender(r.exchange, 1)
	s.begin(1, wire.Sharing{Store: 6, Push: 8})
	shallow, own, stored, pushed := r.entry("near", 5), r.entry("near", 6), r.entry("far", 7), r.entry("far", 8)
	s.take(&share.Outbox{Entries: []hashtable.Entry{shallow, own, stored, pushed}}, 1)
	for range storeOutboxes - 1 {
		s.take(&share.Outbox{}, 1)
	}
	var push, store wire.Share
	r.expect(wire.PushSubject, &push)
	if !bytes.Equal(push.Entries, pack(pushed)) || push.Store != 6 {
		t.Errorf("pushed %+v", push)
	}
	r.expect(wire.ShardSubject("far"), &store)
	if !bytes.Equal(store.Entries, pack(stored)) || !store.Keep {
		t.Errorf("gave the owner %+v", store)
	}
	if _, kept := r.holds(own); !kept || r.shard.Len() != 1 {
		t.Errorf("the shard holds %d entries", r.shard.Len())
	}
}

func TestAPushFeedsTheShardAlwaysAndTheTableInItsSearch(t *testing.T) {
	for _, search := range []uint64{1, 2} {
		r := newRig(t)
		r.enter(1)
		shallow, own, other := r.entry("near", 5), r.entry("near", 6), r.entry("far", 7)
		r.receive(&wire.Share{From: "far", Search: search, Store: 6, Entries: pack(shallow, own, other)})
		for _, entry := range []hashtable.Entry{shallow, own, other} {
			if local, shard := r.holds(entry); local != (search == 1) || shard != (entry == own) {
				t.Errorf("search %d, depth %d: in the table %v, in the shard %v", search, entry.Depth, local, shard)
			}
		}
	}
}

func TestProbesAreAnsweredByTheOwnerIfDeepEnough(t *testing.T) {
	r := newRig(t)
	deep, shallow, foreign := r.entry("near", 9), r.entry("near", 7), r.entry("far", 10)
	var probes []share.Probe
	var packed []byte
	for _, entry := range []hashtable.Entry{deep, shallow, foreign} {
		r.shard.Put(&entry)
		probe := share.Probe{Key: entry.Key, Depth: 8}
		probes, packed = append(probes, probe), share.PackProbe(packed, probe)
	}
	var answer, push wire.Share
	own := r.entry("near", 11) // which the sender found after it asked
	packed = share.PackProbe(packed, share.Probe{Key: own.Key, Depth: 8})
	r.receive(&wire.Share{From: "far", Search: 3, Probes: packed, Store: 6, Entries: pack(own)})
	r.expect(wire.ShardSubject("far"), &answer)
	if !bytes.Equal(answer.Entries, pack(deep)) || !answer.Answers || answer.Search != 3 {
		t.Errorf("answered %+v", answer)
	}

	s, port := newSender(r.exchange, 1), r.hub.NewPort()
	port.Shards, port.Thresholds.Probe = r.exchange, 8
	var entry hashtable.Entry
	for _, probe := range probes {
		if found := port.Probe(probe.Key, probe.Depth, &entry); found != (probe.Key == deep.Key) {
			t.Errorf("probe %+v found an entry at once: %v", probe, found)
		}
	}
	port.Drain(func(outbox *share.Outbox) { s.take(outbox, 1) })
	r.expect(wire.PushSubject, &push)
	if !bytes.Equal(push.Probes, share.PackProbe(nil, probes[2])) {
		t.Errorf("asked %+v", push)
	}
	if local, _ := r.holds(deep); !local {
		t.Error("its own shard's answer was not kept")
	}
}

func TestThreadsBroadcastTogether(t *testing.T) {
	r := newRig(t)
	s := newSender(r.exchange, 2)
	s.begin(1, wire.Sharing{Store: 6, Push: 8})
	first, second, last, line := r.entry("far", 8), r.entry("far", 9), r.entry("far", 10), r.entry("far", 2)
	line.Bound = game.Exact
	for _, entries := range [][]hashtable.Entry{{first}, {second}, {last, line}} {
		s.take(&share.Outbox{Entries: entries}, 1)
	}
	s.flush(true)
	var batch wire.Share
	for _, want := range [][]byte{pack(first, second), pack(last)} {
		r.expect(wire.PushSubject, &batch)
		if !bytes.Equal(batch.Entries, want) {
			t.Errorf("pushed %+v", batch)
		}
	}
	r.expect(wire.ShardSubject("far"), &batch)
	if !bytes.Equal(batch.Entries, pack(line)) {
		t.Errorf("gave the owner %+v", batch)
	}
}

func TestALargeBroadcastFitsTheBrokersMaxPayload(t *testing.T) {
	small := testenv.Must(server.NewServer(&server.Options{DontListen: true, NoSigs: true, MaxPayload: 4 << 10}))
	small.Start()
	t.Cleanup(func() { small.Shutdown(); small.WaitForShutdown() })
	testenv.Eventually(t, "the broker", func() bool { return small.ReadyForConnections(time.Second) })
	conn := testenv.Must(nats.Connect("", nats.InProcessServer(small)))
	t.Cleanup(conn.Close)
	r := rigOn(t, conn, conn)
	s := newSender(r.exchange, 1)
	s.begin(1, wire.Sharing{Store: 6, Push: 8})
	entries := slices.Repeat([]hashtable.Entry{r.entry("far", 8)}, 1000)
	s.take(&share.Outbox{Entries: entries}, 1)
	for left := len(entries) * hashtable.PackedSize; left > 0; {
		var batch wire.Share
		if r.expect(wire.PushSubject, &batch); batch.Search != 1 || batch.Store != 6 {
			t.Fatalf("pushed %+v", batch)
		}
		left -= len(batch.Entries)
	}
}

func TestEntriesStayUntilTheirOwnerListens(t *testing.T) {
	server := serve(t)
	start := func(name string) *Worker {
		w := testenv.Must(Start(Config{Conn: connect(t, server), Name: name, Engine: toy.Engine("toy"), Hash: 1 << 16, Shard: 1 << 16}))
		t.Cleanup(w.Close)
		return w
	}
	const entries = 100
	first, members := start("first"), []string{"first", "newcomer"}
	for i := range uint64(entries) {
		first.exchange.shard.Put(&hashtable.Entry{Key: i<<56 | i, Depth: 6, Bound: game.Lower})
	}
	first.exchange.owners.Store(hashtable.NewOwners(members))
	testenv.Eventually(t, "an offer that nobody takes, and loses nothing", func() bool {
		return !first.exchange.handOver(t.Context()) && first.Status().Entries == entries
	})
	first.SetMembers(members)
	newcomer := start("newcomer")
	newcomer.SetMembers(members)
	testenv.Eventually(t, "the newcomer's share", func() bool {
		taken := newcomer.Status().Entries
		return taken > 0 && taken+first.Status().Entries == entries
	})
}

func TestBroadcastsKeepToTheBudget(t *testing.T) {
	const flushes, nodes = 2000, 1000
	r := newRig(t)
	var outbox share.Outbox
	for depth := game.Depth(5); depth <= 10; depth++ { // half as many at each greater depth
		for range 1 << (10 - depth) {
			outbox.Entries = append(outbox.Entries, hashtable.Entry{Depth: depth})
		}
	}
	s := newSender(r.exchange, 1)
	s.begin(1, wire.Sharing{Push: 5, PushBudget: 0.01})
	s.take(&outbox, nodes)
	if first := r.link.take().Pushes * hashtable.PackedSize; first == 0 || first > (nodes+slackNodes)/100 {
		t.Errorf("the first broadcast has %d bytes", first)
	}
	rate := func(budget float64) float64 {
		s.begin(1, wire.Sharing{Push: 5, PushBudget: budget})
		for range flushes {
			s.take(&outbox, nodes)
		}
		return float64(r.link.take().Pushes*hashtable.PackedSize) / (flushes * nodes)
	}
	for _, budget := range []float64{0.2, 0.8, 0.1} {
		if got := rate(budget); got < 0.8*budget || got > 1.2*budget {
			t.Errorf("%.3f bytes a node on a budget of %v", got, budget)
		}
	}
	rate(5)
	if s.pushDepth() != 5 {
		t.Errorf("with bytes to spare, pushes start at depth %d", s.pushDepth())
	}
}
