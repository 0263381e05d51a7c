package simulate

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"brethren/hashtable"
	"brethren/internal/game"
	"brethren/internal/testkit/rig"
	"brethren/internal/testkit/testenv"
	"brethren/wire"
)

// BenchmarkMessageCosts measures what costs.go charges a worker: the processor time of a
// real worker process that is sent broadcasts at the rate of a cluster of eight.
func BenchmarkMessageCosts(b *testing.B) {
	cluster := testenv.Must(rig.New(rig.Config{Binary: testenv.Binary(b, "brethren"), Dir: b.TempDir(), Broker: testenv.Program(b, "nats-server"), MaxNPS: 1000}))
	defer cluster.Close()
	if err := cluster.StartBroker(); err != nil {
		b.Fatal(err)
	}
	if err := cluster.StartCoordinator(); err != nil {
		b.Fatal(err)
	}
	worker := testenv.Must(cluster.StartWorker(nil, "a", "--hash", "256"))
	testenv.Eventually(b, "the worker", func() bool { return len(cluster.Status().Workers) == 1 })
	conn := testenv.Must(nats.Connect("nats://" + cluster.NATS.String()))
	defer conn.Close()

	const rounds, senders, largeEntries = 2000, 7, 227 // 4 KB
	cost := func(entries int) (microseconds float64) {
		before, tick := testenv.Must(rig.UsageOf(worker.PID())), time.NewTicker(time.Millisecond)
		defer tick.Stop()
		for range rounds {
			<-tick.C
			for range senders {
				batch := wire.Share{From: "b"}
				for range entries {
					batch.Entries = hashtable.Pack(batch.Entries, &hashtable.Entry{Key: rand.Uint64(), Depth: 5, Bound: game.Lower})
				}
				if err := conn.Publish(wire.PushSubject, wire.Encode(&batch)); err != nil {
					b.Fatal(err)
				}
				_ = conn.Flush() // each sender has a connection of its own, so their messages are not merged
			}
		}
		return float64((testenv.Must(rig.UsageOf(worker.PID())).CPU - before.CPU).Microseconds()) / rounds / senders
	}
	for b.Loop() {
		small, large := cost(1), cost(largeEntries)
		b.ReportMetric(small, "µs/message")
		b.ReportMetric((large-small)/4, "µs/KB")
	}
}
