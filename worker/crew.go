package worker

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"brethren/internal/parallel/split"
)

// crew is a worker's threads. All do the same work in one table, spread over it
// by busy marks, and the first answer wins. The first thread runs on its caller's
// goroutine.
type crew struct {
	threads []*thread
	sender  *sender
	calls   []chan func() // to the others
	running sync.WaitGroup
	working atomic.Int32 // threads
	paced   bool
}

func newCrew(config Config, exchange *exchange, agenda *agenda) *crew {
	c := &crew{sender: newSender(exchange, config.Threads), paced: config.MaxNPS > 0}
	for index := range config.Threads {
		c.threads = append(c.threads, newThread(config, index, c.sender, agenda))
		if index == 0 {
			continue
		}
		calls := make(chan func(), 1)
		c.calls = append(c.calls, calls)
		c.running.Go(func() {
			lowerPriority(config.Nice)
			for call := range calls {
				call()
				c.await(func() bool { return len(calls) > 0 })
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
	lane := max(s.run.HelperIndex, 0) % 1024 * len(c.threads)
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
		defer c.working.Add(-1)
		if answer, err := c.threads[index].perform(s, work, lane+index); !errors.Is(err, split.ErrStopped) {
			first.Do(func() { outcome, failure = answer, err })
		}
		cancel()
	}
	left.Add(len(c.threads))
	c.working.Store(int32(len(c.threads)))
	for i, calls := range c.calls {
		calls <- func() { attempt(i + 1) }
	}
	attempt(0)
	c.await(func() bool { return c.working.Load() == 0 })
	left.Wait()
	return outcome, failure
}

// await spins for a moment, unless the core is wanted for other paced workers.
func (c *crew) await(ready func() bool) {
	for start := time.Now(); !c.paced && !ready() && time.Since(start) < linger; {
		continue
	}
}

// flush sends what the idle threads still hold for other workers, and with all
// what waits for the shards too.
func (c *crew) flush(all bool) {
	for _, t := range c.threads {
		t.flush()
	}
	c.sender.flush(all)
}

// forget makes each thread drop its move ordering before its next work.
func (c *crew) forget() {
	c.sender.reset()
	for _, t := range c.threads {
		t.stale.Store(true)
	}
}
