package soak

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"brethren/internal/testkit/rig"
)

// fault is one kind of fault. run injects it, waits a while, and undoes it.
type fault struct {
	name string
	run  func(context.Context) error
}

// faults lists the faults that can be injected now. The coordinator is restarted only in the first third
// of the soak, so that its last process runs long enough for a leak to show.
func (s *soak) faults() []fault {
	faults := []fault{
		{"a worker is killed, and returns on a new address", func(ctx context.Context) error { return s.replace(ctx, syscall.SIGKILL) }},
		{"a worker gets SIGTERM, and another joins", func(ctx context.Context) error { return s.replace(ctx, syscall.SIGTERM) }},
		{"a worker is frozen", func(ctx context.Context) error { return s.freeze(ctx, s.anyWorker().Process) }},
		{"the coordinator is frozen", func(ctx context.Context) error { return s.freeze(ctx, s.cluster.Coordinator) }},
		{"every worker goes at once", s.loseAllWorkers},
		{"a rolling upgrade changes the evaluator", s.upgrade},
		{"a client vanishes", s.loseClient},
		{"several clients at once", s.runSeveralClients},
	}
	if time.Since(s.start) < s.Duration/3 {
		faults = append(faults, fault{"the coordinator restarts", s.restartCoordinator})
	}
	if s.Broker != "" {
		faults = append(faults, fault{"the broker restarts", func(ctx context.Context) error {
			s.cluster.ExternalBroker.Kill()
			s.pause(ctx)
			return s.cluster.StartBroker()
		}})
	}
	if s.cluster.Network != nil {
		faults = append(faults,
			fault{"a worker is cut off", func(ctx context.Context) error { return s.filter(ctx, rig.DropAll, s.anyWorker().Host) }},
			fault{"the whole cluster vanishes", func(ctx context.Context) error { return s.filter(ctx, rig.DropAll, s.hosts()...) }},
			fault{"5% of packets are lost", func(ctx context.Context) error {
				return s.filter(ctx, rig.LoseFivePercent, append(s.hosts(), s.player.desktop)...)
			}})
	}
	return faults
}

func (s *soak) anyWorker() rig.Worker { return s.workers[s.random.IntN(len(s.workers))] }

func (s *soak) hosts() []*rig.Host {
	hosts := []*rig.Host{s.cluster.CoordinatorHost}
	for _, w := range s.workers {
		hosts = append(hosts, w.Host)
	}
	if s.cluster.ExternalBroker != nil {
		hosts = append(hosts, s.cluster.ExternalBroker.Host)
	}
	return hosts
}

// end signals a process and waits for it. Unless it was killed, it must exit with status 0.
func end(p *rig.Process, signal syscall.Signal) error {
	p.Signal(signal)
	defer time.AfterFunc(recoveryLimit, p.Kill).Stop()
	if status := p.Wait(); signal != syscall.SIGKILL && status != 0 {
		return fmt.Errorf("%s ended with status %d, having said:\n%s", p.Name, status, p.Stderr.String())
	}
	return nil
}

func (s *soak) restart(i int, extra ...string) error {
	w, err := s.cluster.StartWorker(nil, s.workers[i].Name, extra...)
	if err == nil {
		s.workers[i] = w
	}
	return err
}

func (s *soak) replace(ctx context.Context, signal syscall.Signal) error {
	i := 1 + s.random.IntN(len(s.workers)-1)
	err := end(s.workers[i].Process, signal)
	s.pause(ctx)
	return errors.Join(err, s.restart(i))
}

func (s *soak) freeze(ctx context.Context, p *rig.Process) error {
	p.Signal(syscall.SIGSTOP)
	s.pause(ctx)
	p.Signal(syscall.SIGCONT)
	return nil
}

func (s *soak) filter(ctx context.Context, rule string, hosts ...*rig.Host) (err error) {
	for _, host := range hosts {
		err = errors.Join(err, host.Filter(rule))
	}
	s.pause(ctx)
	for _, host := range hosts {
		err = errors.Join(err, host.Filter())
	}
	return err
}

func (s *soak) loseAllWorkers(ctx context.Context) error {
	s.workers[1].Kill()
	s.workers[2].Kill()
	return errors.Join(s.freeze(ctx, s.workers[0].Process), s.restart(1), s.restart(2))
}

// upgrade switches the cluster to another evaluator and back. The first worker keeps the old one
// meanwhile.
func (s *soak) upgrade(ctx context.Context) error {
	for _, extra := range [][]string{{"--eval-file", s.otherNetwork}, nil} {
		before := s.cluster.Status().Evaluator
		for i := 1; i < len(s.workers); i++ {
			if err := errors.Join(end(s.workers[i].Process, syscall.SIGTERM), s.restart(i, extra...)); err != nil {
				return err
			}
			sleep(ctx, s.Calm/4)
		}
		changed := func() bool { now := s.cluster.Status().Evaluator; return now != "" && now != before }
		if err := s.await(ctx, "the evaluator to change", changed); err != nil {
			return err
		}
	}
	return nil
}

func (s *soak) restartCoordinator(ctx context.Context) error {
	err := end(s.cluster.Coordinator, []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM}[s.random.IntN(2)])
	s.pause(ctx)
	return errors.Join(err, s.cluster.StartCoordinator())
}

// loseClient kills a client, and waits until the game's search is the only one left.
func (s *soak) loseClient(ctx context.Context) error {
	client, err := s.cluster.StartClient(s.player.desktop, "analyse", "--json", "--infinite")
	if err != nil {
		return err
	}
	s.pause(ctx)
	client.Kill()
	return s.await(ctx, "its search to stop", func() bool { return len(s.cluster.Status().Searches) <= 1 })
}

// runSeveralClients starts clients that queue behind the game. All must finish once the game pauses.
func (s *soak) runSeveralClients(ctx context.Context) error {
	var clients []*rig.Process
	for _, priority := range []string{"background", "interactive", "interactive"} {
		client, err := s.cluster.StartClient(s.player.desktop, "analyse", "--json", "--depth", "6", "--priority", priority)
		if err != nil {
			return err
		}
		clients = append(clients, client)
	}
	s.pause(ctx)
	s.player.turn.Lock()
	defer s.player.turn.Unlock()
	for _, client := range clients {
		if err := s.await(ctx, "a client to finish", client.Ended); err != nil {
			return err
		}
		if client.Wait() != 0 {
			return fmt.Errorf("a client failed: %s", client.Stderr.String())
		}
	}
	return nil
}
