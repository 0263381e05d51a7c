package simulate

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"math"
	"math/rand/v2"
	"net"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"brethren/coordinator"
	"brethren/hashtable"
	"brethren/internal/cluster/broker"
	"brethren/internal/game"
	"brethren/internal/parallel/share"
	"brethren/internal/parallel/split"
	"brethren/internal/testkit/testenv"
	"brethren/internal/testkit/toy"
	"brethren/worker"
)

// faults loses and repeats the messages on one worker's connection.
type faults struct {
	loss, repeat float64
	cut          atomic.Bool
}

func (f *faults) wrap(broker net.Conn, seed uint64) net.Conn {
	client, middle := net.Pipe()
	go f.relay(middle, broker, rand.New(rand.NewPCG(seed, 1)))
	go f.relay(broker, middle, rand.New(rand.NewPCG(seed, 2)))
	return client
}

func (f *faults) relay(from io.Reader, to io.WriteCloser, random *rand.Rand) {
	defer to.Close()
	for reader := bufio.NewReader(from); ; {
		data, err := readMessage(reader)
		if err != nil {
			return
		}
		copies := 1
		switch chance := random.Float64(); {
		case bytes.Count(data, []byte("\r\n")) < 2: // no payload: the connection's own traffic
		case f.cut.Load() || chance < f.loss:
			copies = 0
		case chance < f.loss+f.repeat:
			copies = 2
		}
		if _, err := to.Write(bytes.Repeat(data, copies)); err != nil {
			return
		}
	}
}

// startFaultyCluster starts workers of the toy game, and returns each one's faults.
func startFaultyCluster(t *testing.T, random *rand.Rand, workers int) (*coordinator.Coordinator, []*faults) {
	quiet := slog.New(slog.DiscardHandler)
	server := testenv.Must(broker.Start(broker.ServerConfig{Logger: quiet}))
	t.Cleanup(func() {
		server.Close()
		time.Sleep(time.Minute) // of virtual time, in which the links drain
	})
	n := &network{delay: time.Duration(random.Int64N(int64(100 * time.Microsecond)))}
	conn := testenv.Must(server.ConnectThrough("coordinator", n.coordinatorLink))
	t.Cleanup(conn.Close)
	c := testenv.Must(coordinator.Start(coordinator.Config{Conn: conn}))
	t.Cleanup(c.Close)
	var names []string
	for i := range workers {
		names = append(names, fmt.Sprint("worker-", i))
	}
	var all []*faults
	for _, name := range names {
		f, m, seed := &faults{loss: 0.1 * float64(random.IntN(2)), repeat: 0.2 * float64(random.IntN(2))}, &machine{Engine: toy.Engine("toy")}, random.Uint64()
		conn := testenv.Must(server.ConnectThrough(name, func(conn net.Conn) net.Conn { return n.workerLink(f.wrap(conn, seed), m) }))
		t.Cleanup(conn.Close)
		w := testenv.Must(worker.Start(worker.Config{
			Conn: conn, Name: name, Engine: m, Threads: 1 + random.IntN(2), Hash: 1 << 20, Shard: 1 << 20, MaxNPS: math.MaxInt, Logger: quiet,
		}))
		t.Cleanup(w.Close)
		w.SetMembers(names)
		all = append(all, f)
	}
	time.Sleep(time.Second) // in which the workers join
	return c, all
}

// serialScores are those of one thread, which the scheduler's tests hold to plain minimax on smaller trees.
func serialScores(task split.Task) []game.Score {
	table := testenv.Must(hashtable.New(1 << 20))
	defer table.Close()
	thread := share.NewThread(table)
	return scores(testenv.Must(split.Serial(toy.Engine("toy").NewSearcher(thread), thread, table, task, nil)).Lines)
}

func scores(lines []game.Line) (scores []game.Score) {
	for _, line := range lines {
		scores = append(scores, line.Score)
	}
	return scores
}

func TestRealWorkersKeepTheMinimaxValueThroughFaults(t *testing.T) {
	const cases, depth = 12, 13
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // as in Child: the clock moves much faster on one core
	var wereSplit, reissued uint64
	for seed := range uint64(cases) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			c, links := startFaultyCluster(t, random, 2+random.IntN(5))
			for _, f := range links[1:] {
				if from := time.Duration(random.IntN(15)) * time.Millisecond; random.IntN(3) == 0 {
					time.AfterFunc(from, func() { f.cut.Store(true) })
					time.AfterFunc(from+time.Duration(random.IntN(1500))*time.Millisecond, func() { f.cut.Store(false) })
				}
			}
			setup := game.Setup{FEN: fmt.Sprint("tree", seed)}
			task := split.Task{Setup: &setup, Moves: toy.Root(&setup).Moves(), MultiPV: 1 + random.IntN(4), Limits: game.Limits{Depth: depth}}
			request := coordinator.Request{Setup: setup, Moves: task.Moves, MultiPV: task.MultiPV, Limits: task.Limits, Trace: true}
			request.Method.NoHelp = seed%2 == 1 // a helper finishes the job of a worker that is cut off, before it is issued again
			result := testenv.Must(c.Search(request)).Wait(t.Context())
			if want := serialScores(task); result.Err != nil || !slices.Equal(scores(result.Lines), want) {
				t.Errorf("seed %d: got %+v and %v, want the scores %v", seed, result.Lines, result.Err, want)
			}
			if slices.ContainsFunc(result.Trace, func(s coordinator.Span) bool { return s.Task.Kind == "scout" }) {
				wereSplit++
			}
			reissued += c.Status().JobsReissued
		})
	}
	if wereSplit < cases/3 || reissued == 0 {
		t.Errorf("of %d trees only %d were split, and %d jobs issued again", cases, wereSplit, reissued)
	}
}
