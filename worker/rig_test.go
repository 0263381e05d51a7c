package worker

import (
	"log/slog"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"go.uber.org/goleak"

	"brethren/hashtable"
	"brethren/internal/cluster/broker"
	"brethren/internal/game"
	"brethren/internal/testkit/testenv"
	"brethren/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var quiet = slog.New(slog.DiscardHandler)

func serve(t *testing.T) *broker.Server {
	server := testenv.Must(broker.Start(broker.ServerConfig{Logger: quiet}))
	t.Cleanup(server.Close)
	return server
}

func connect(t *testing.T, server *broker.Server) *nats.Conn {
	conn := testenv.Must(server.Connect("test"))
	t.Cleanup(conn.Close)
	return conn
}

// rig is the tables of the worker "near", which shares the shards with "far".
type rig struct {
	*exchange
	t    *testing.T
	sent *nats.Subscription
}

func newRig(t *testing.T) *rig {
	server := serve(t)
	return rigOn(t, connect(t, server), connect(t, server))
}

func rigOn(t *testing.T, conn, listener *nats.Conn) *rig {
	x := testenv.Must(newExchange(Config{Name: "near", Hash: 1 << 16, Shard: 1 << 16}, newLink(conn, 0, quiet)))
	t.Cleanup(x.close)
	x.setMembers([]string{"far"})
	r := &rig{x, t, testenv.Must(listener.SubscribeSync("brethren.>"))}
	if err := listener.Flush(); err != nil {
		t.Fatal(err)
	}
	return r
}

// expect decodes the next message that was sent, which must have the subject.
func (r *rig) expect(subject string, message any) {
	r.t.Helper()
	raw := testenv.Must(r.sent.NextMsg(20 * time.Second))
	if err := wire.Decode(raw.Data, message); raw.Subject != subject || err != nil {
		r.t.Fatalf("a message on %s, want %s: %v", raw.Subject, subject, err)
	}
}

// entry makes one that belongs to the owner, with a key of its own for each depth.
func (r *rig) entry(owner string, depth game.Depth) hashtable.Entry {
	key := uint64(depth) << 56
	for r.owners.Load().Of(key) != owner {
		key++
	}
	return hashtable.Entry{Key: key, Move: 1, Score: 5, Depth: depth, Bound: game.Lower}
}

func (r *rig) holds(entry hashtable.Entry) (local, shard bool) {
	var held hashtable.Entry
	return r.table.Probe(entry.Key, &held), r.shard.Get(entry.Key, &held)
}

func pack(entries ...hashtable.Entry) (packed []byte) {
	for i := range entries {
		packed = hashtable.Pack(packed, &entries[i])
	}
	return packed
}
