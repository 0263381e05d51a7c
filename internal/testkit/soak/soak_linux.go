package soak

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"time"

	"brethren/internal/chess/nnue"
	"brethren/internal/testkit/rig"
)

// recoveryLimit is how long the cluster may take to recover from a fault.
const recoveryLimit = time.Minute

// Config describes a soak.
type Config struct {
	Binary           string // brethren
	Broker           string // nats-server; "" uses the embedded broker, which cannot restart alone
	Duration         time.Duration
	Clock, Increment time.Duration
	Calm             time.Duration // the mean time between faults, and their mean length
	MaxNPS           int
	Seed             uint64
	Log              io.Writer
}

// soak is a running soak. Only the goroutine that injects faults uses its cluster and workers.
type soak struct {
	Config
	cluster *rig.Cluster
	// The first worker is never ended, so that a leak in it has time to show.
	workers      []rig.Worker
	otherNetwork string // a second evaluator's file
	random       *rand.Rand
	start        time.Time
	player       *player

	mu      sync.Mutex
	summary Summary
}

// Run soaks a cluster for the duration, or until the context ends.
func Run(ctx context.Context, config Config) (*Summary, error) {
	dir, err := os.MkdirTemp("", "brethren-soak-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	network, err := rig.NewNetwork(0)
	if err != nil {
		fmt.Fprintf(config.Log, "leaving out the network's faults: %v\n", err)
	}
	defer network.Close()
	s := &soak{Config: config, otherNetwork: filepath.Join(dir, "other.nnue"), random: rand.New(rand.NewPCG(config.Seed, 1)), start: time.Now()}
	s.summary = Summary{Faults: map[string]int{}, LeastClock: config.Clock, samples: map[string][]sample{}}
	s.cluster, err = rig.New(rig.Config{Binary: config.Binary, Dir: dir, Network: network, Broker: config.Broker, MaxNPS: config.MaxNPS})
	if err != nil {
		return nil, err
	}
	defer s.cluster.Close()
	if err := s.begin(ctx); err != nil {
		return nil, err
	}
	defer s.player.engine.Close()

	playing, stop := context.WithCancel(ctx)
	var games sync.WaitGroup
	games.Go(func() { defer stop(); s.player.play(playing) })
	if err := s.injectFaults(playing); err != nil && playing.Err() == nil {
		s.fail("%v", err)
	}
	stop()
	games.Wait()
	s.summary.conclude(time.Since(s.start))
	return &s.summary, nil
}

func (s *soak) begin(ctx context.Context) (err error) {
	if s.Broker != "" {
		err = s.cluster.StartBroker()
	}
	err = errors.Join(err, s.cluster.StartCoordinator(), nnue.Random(64, s.Seed).Save(s.otherNetwork))
	if err != nil {
		return err
	}
	for _, name := range []string{"steady", "b", "c"} {
		w, err := s.cluster.StartWorker(nil, name)
		if err != nil {
			return err
		}
		s.workers = append(s.workers, w)
	}
	if err := s.await(ctx, "the cluster to form", s.recovered); err != nil {
		return fmt.Errorf("%w; the coordinator said:\n%s", err, s.cluster.Coordinator.Stderr.String())
	}
	s.player, err = newPlayer(ctx, s)
	return err
}

// injectFaults goes through the faults in shuffled rounds, so that every kind occurs.
func (s *soak) injectFaults(ctx context.Context) error {
	for time.Since(s.start) < s.Duration {
		deck := s.faults()
		s.random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		for _, f := range deck {
			s.pause(ctx)
			if ctx.Err() != nil || time.Since(s.start) >= s.Duration {
				return nil
			}
			if err := s.fillResults(ctx); err != nil {
				return err
			}
			s.measure()
			s.logf("%s", f.name)
			if err := s.inject(ctx, f); err != nil {
				return fmt.Errorf("%s: %w", f.name, err)
			}
		}
	}
	return nil
}

func (s *soak) inject(ctx context.Context, f fault) error {
	if err := f.run(ctx); err != nil {
		return err
	}
	healed := time.Now()
	if err := s.await(ctx, "the cluster to recover", s.recovered); err != nil {
		return err
	}
	took := time.Since(healed)
	s.updateSummary(func(r *Summary) { r.Faults[f.name]++; r.SlowestRecovery = max(r.SlowestRecovery, took) })
	return s.await(ctx, "the engine to use the cluster again", s.player.onCluster.Load)
}

func (s *soak) recovered() bool {
	status := s.cluster.Status()
	ready, _ := status.Ready()
	return ready == len(s.workers)
}

func (s *soak) await(ctx context.Context, what string, condition func() bool) error {
	for start := time.Now(); !condition(); {
		processes := []*rig.Process{s.cluster.Coordinator}
		for _, w := range s.workers {
			processes = append(processes, w.Process)
		}
		for _, p := range processes {
			if p.Ended() {
				return fmt.Errorf("%s ended by itself, having said:\n%s", p.Name, p.Stderr.String())
			}
		}
		if time.Since(start) > recoveryLimit {
			return fmt.Errorf("gave up waiting for %s; the status is %+v", what, s.cluster.Status())
		}
		sleep(ctx, 100*time.Millisecond)
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}

func (s *soak) pause(ctx context.Context) {
	sleep(ctx, time.Duration(2*s.random.Float64()*float64(s.Calm)))
}

func sleep(ctx context.Context, duration time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(duration):
	}
}

func (s *soak) updateSummary(change func(*Summary)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.summary)
}

func (s *soak) logf(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintf(s.Log, "%7s  %s\n", time.Since(s.start).Round(time.Second), fmt.Sprintf(format, args...))
}

func (s *soak) fail(format string, args ...any) {
	s.logf("FAILED: "+format, args...)
	s.updateSummary(func(r *Summary) { r.Failures = append(r.Failures, fmt.Sprintf(format, args...)) })
}
