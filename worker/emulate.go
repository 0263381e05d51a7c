package worker

import (
	"context"
	"time"
)

// delayLine runs functions in order, each a fixed time after it was passed in. A nil line runs them at
// once.
type delayLine struct {
	delay      time.Duration
	queue      chan delayed
	stop, done chan struct{}
}

type delayed struct {
	due time.Time
	do  func()
}

func newDelayLine(delay time.Duration) *delayLine {
	if delay <= 0 {
		return nil
	}
	d := &delayLine{delay, make(chan delayed, 4096), make(chan struct{}), make(chan struct{})}
	go d.run()
	return d
}

// pass reports false if the line is full.
func (d *delayLine) pass(do func()) bool {
	if d == nil {
		do()
		return true
	}
	select {
	case d.queue <- delayed{time.Now().Add(d.delay), do}:
		return true
	default:
		return false
	}
}

func (d *delayLine) run() {
	defer close(d.done)
	timer := time.NewTimer(time.Hour)
	defer timer.Stop()
	for {
		select {
		case next := <-d.queue:
			if !sleep(timer, time.Until(next.due), d.stop) {
				return
			}
			next.do()
		case <-d.stop:
			return
		}
	}
}

func (d *delayLine) close() {
	if d != nil {
		close(d.stop)
		<-d.done
	}
}

// sleep reports false if it was interrupted.
func sleep(timer *time.Timer, duration time.Duration, interrupt <-chan struct{}) bool {
	if duration <= 0 {
		return true
	}
	timer.Reset(duration)
	select {
	case <-timer.C:
		return true
	case <-interrupt:
		return false
	}
}

// pacer limits a thread's speed. Idle time earns no credit, and a wait that a cancelled job cut short
// carries over to the next job.
type pacer struct {
	perNode float64 // nanoseconds
	due     time.Time
	timer   *time.Timer
}

func newPacer(nodesPerSecond float64) *pacer {
	if nodesPerSecond <= 0 {
		return nil
	}
	return &pacer{perNode: float64(time.Second) / nodesPerSecond, timer: time.NewTimer(time.Hour)}
}

// resume marks the end of an idle period.
func (p *pacer) resume() {
	if now := time.Now(); p != nil && p.due.Before(now) {
		p.due = now
	}
}

// wait sleeps until the nodes are due at this pace, and returns how far the thread has fallen behind it.
func (p *pacer) wait(ctx context.Context, nodes uint64) (behind time.Duration) {
	if p == nil {
		return 0
	}
	p.due = p.due.Add(time.Duration(float64(nodes) * p.perNode))
	wait := time.Until(p.due)
	if wait < -paceCredit {
		behind = -wait - paceCredit
		p.due = p.due.Add(behind)
	}
	sleep(p.timer, wait, ctx.Done())
	return behind
}
