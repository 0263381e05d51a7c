package worker

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"brethren/internal/parallel/split"
)

// threadPool is a worker's search threads. All do the same work in one table, ABDADA marks steer them to
// different moves, and the first answer wins. The first thread runs on its caller's goroutine.
type threadPool struct {
	threads []*thread
	sender  *sender
	calls   []chan func() // for each thread but the first
	running sync.WaitGroup
	working atomic.Int32 // threads
	paced   bool
}

func newThreadPool(config Config, exchange *exchange, plan *planState) *threadPool {
	p := &threadPool{sender: newSender(exchange, config.Threads), paced: config.MaxNPS > 0}
	for index := range config.Threads {
		p.threads = append(p.threads, newThread(config, index, p.sender, plan))
		if index == 0 {
			continue
		}
		calls := make(chan func(), 1)
		p.calls = append(p.calls, calls)
		p.running.Go(func() {
			lowerPriority(config.Nice)
			for call := range calls {
				call()
				p.spinUntil(func() bool { return len(calls) > 0 })
			}
		})
	}
	return p
}

func (p *threadPool) close() {
	for _, calls := range p.calls {
		close(calls)
	}
	p.running.Wait()
}

// perform returns once every thread has left the work.
func (p *threadPool) perform(s threadRun, work *split.Work) (split.Outcome, error) {
	helperIndex := max(s.job.HelperIndex, 0) % 1024 * len(p.threads)
	if len(p.threads) == 1 || work.Node.Depth < parallelDepth {
		return p.threads[0].perform(s, work, helperIndex)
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
		defer p.working.Add(-1)
		if answer, err := p.threads[index].perform(s, work, helperIndex+index); !errors.Is(err, split.ErrStopped) {
			first.Do(func() { outcome, failure = answer, err })
		}
		cancel()
	}
	left.Add(len(p.threads))
	p.working.Store(int32(len(p.threads)))
	for i, calls := range p.calls {
		calls <- func() { attempt(i + 1) }
	}
	attempt(0)
	p.spinUntil(func() bool { return p.working.Load() == 0 })
	left.Wait()
	return outcome, failure
}

// spinUntil busy-waits for up to spinTime. Paced workers do not, since they share their cores.
func (p *threadPool) spinUntil(ready func() bool) {
	for start := time.Now(); !p.paced && !ready() && time.Since(start) < spinTime; {
		continue
	}
}

// flush broadcasts what the idle threads still hold. If all is set, it also sends the entries that wait
// for the shards.
func (p *threadPool) flush(all bool) {
	for _, t := range p.threads {
		t.flush()
	}
	p.sender.flush(all)
}

// forget makes each thread drop its move ordering before its next work.
func (p *threadPool) forget() {
	p.sender.reset()
	for _, t := range p.threads {
		t.stale.Store(true)
	}
}
