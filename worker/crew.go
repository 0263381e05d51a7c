package worker

import (
	"context"
	"errors"
	"sync"

	"brethren/internal/split"
)

// crew is a worker's threads. All do the same work in one table, spread over it
// by busy marks, and the first answer wins. The first thread runs on its caller's
// goroutine.
type crew struct {
	threads []*thread
	calls   []chan func() // to the others
	running sync.WaitGroup
}

func newCrew(config Config, exchange *exchange, agenda *agenda) *crew {
	c := &crew{}
	for index := range config.Threads {
		c.threads = append(c.threads, newThread(config, index, exchange, agenda))
		if index == 0 {
			continue
		}
		calls := make(chan func(), 1)
		c.calls = append(c.calls, calls)
		c.running.Go(func() {
			lowerPriority(config.Nice)
			for call := range calls {
				call()
			}
		})
	}
	return c
}

func (c *crew) close() {
	for _, calls := range c.calls {
		close(calls)
	}
	c.running.Wait()
}

// perform returns once every thread has left the work.
func (c *crew) perform(s shift, work *split.Work) (split.Outcome, error) {
	lane := max(s.run.Lane, 0) % 1024 * len(c.threads)
	if len(c.threads) == 1 || work.Node.Depth < crewDepth {
		return c.threads[0].perform(s, work, lane)
	}
	var cancel context.CancelFunc
	s.ctx, cancel = context.WithCancel(s.ctx)
	defer cancel()
	var (
		first   sync.Once
		left    sync.WaitGroup
		outcome split.Outcome
		failure = split.ErrStopped
	)
	attempt := func(index int) {
		defer left.Done()
		if answer, err := c.threads[index].perform(s, work, lane+index); !errors.Is(err, split.ErrStopped) {
			first.Do(func() { outcome, failure = answer, err })
		}
		cancel()
	}
	left.Add(len(c.threads))
	for i, calls := range c.calls {
		calls <- func() { attempt(i + 1) }
	}
	attempt(0)
	left.Wait()
	return outcome, failure
}

// flush sends what the idle threads still hold for other workers.
func (c *crew) flush() {
	for _, t := range c.threads {
		t.flush()
	}
}

// forget makes each thread drop its move ordering before its next work.
func (c *crew) forget() {
	for _, t := range c.threads {
		t.stale.Store(true)
	}
}
