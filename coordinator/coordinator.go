package coordinator

import (
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"brethren/coordinator/internal/schedule"
	"brethren/wire"
)

const (
	beaconTime = 250 * time.Millisecond
	// inboxSize is how many worker reports may wait. Further ones are dropped; workers repeat them.
	inboxSize = 4096
)

// ErrClosed ends the searches of a closed coordinator, and answers later calls.
var ErrClosed = errors.New("the coordinator has stopped")

// Config describes a coordinator.
type Config struct {
	Conn *nats.Conn
	// Evaluator is the preferred evaluator. If no worker has it, the one with the most threads is used.
	Evaluator string
	Logger    *slog.Logger

	// Diagnose, if set, says what cuts the coordinator off from its workers, or returns "".
	Diagnose func() string
	// OnRoundTrip, if set, receives each measured round trip to a worker. It must not block.
	OnRoundTrip func(time.Duration)
	// OnFirstLine, if set, receives the time that a search took to report its first line, waiting included.
	// It is not called for whole positions or studies, and must not block.
	OnFirstLine func(Priority, time.Duration)
}

// Coordinator is a running coordinator.
type Coordinator struct {
	config       Config
	conn         atomic.Pointer[nats.Conn]
	log          *slog.Logger
	subscription *nats.Subscription
	inbox        chan *nats.Msg
	calls        chan func()
	reads        chan func() // calls that change nothing
	stop, done   chan struct{}
	closed       sync.Once

	// Only the loop's goroutine uses these.
	start     time.Time
	scheduler *schedule.Scheduler
	searches  map[uint64]*Search
	lastID    uint64
}

// Start runs a coordinator on the connection. The broker must have no other coordinator.
func Start(config Config) (*Coordinator, error) {
	if config.Logger == nil {
		config.Logger = slog.New(slog.DiscardHandler)
	}
	c := &Coordinator{
		config: config, log: config.Logger,
		inbox: make(chan *nats.Msg, inboxSize), calls: make(chan func()), reads: make(chan func()),
		stop: make(chan struct{}), done: make(chan struct{}),
		start: time.Now(), scheduler: schedule.New(rand.Uint64(), config.Evaluator),
		searches: map[uint64]*Search{},
		lastID:   uint64(time.Now().UnixMicro()), // above the ids of any earlier run
	}
	c.scheduler.OnRoundTrip = config.OnRoundTrip
	if err := c.Reconnect(config.Conn); err != nil {
		return nil, err
	}
	go c.loop()
	return c, nil
}

// Reconnect replaces a connection that has closed. Searches go on. Do not call it during or after Close.
func (c *Coordinator) Reconnect(conn *nats.Conn) (err error) {
	c.conn.Store(conn)
	c.subscription, err = conn.ChanSubscribe(wire.ReportSubject, c.inbox)
	if err != nil {
		return fmt.Errorf("subscribing to the workers' reports: %w", err)
	}
	return nil
}

// Diagnose says what cuts the coordinator off from its workers, such as a broker that is down, or returns "".
func (c *Coordinator) Diagnose() string {
	if c.config.Diagnose == nil {
		return ""
	}
	return c.config.Diagnose()
}

// Close ends every search with ErrClosed. It leaves the connection open.
func (c *Coordinator) Close() {
	c.closed.Do(func() {
		close(c.stop)
		<-c.done
		_ = c.subscription.Unsubscribe() // fails only on a closed connection
	})
}

func (c *Coordinator) loop() {
	defer close(c.done)
	timer := time.NewTimer(0)
	defer timer.Stop()
	var nextBeacon time.Duration
	for stopping := false; !stopping; {
		event := func() {}
		select {
		case message := <-c.inbox:
			event = func() { c.receive(message) }
		case event = <-c.calls:
		case read := <-c.reads:
			read()
			continue
		case <-timer.C:
		case <-c.stop:
			event, stopping = func() { c.scheduler.Abort(ErrClosed) }, true
		}
		waiting, now := len(c.inbox), time.Since(c.start) // reports that arrive after now wait for the next turn
		c.scheduler.Advance(now)
		event()
		for range waiting { // handle all waiting reports before making new plans
			c.receive(<-c.inbox)
		}
		output := c.scheduler.Flush()
		c.deliver(&output)
		if now >= nextBeacon {
			c.publish(wire.BeaconSubject, c.scheduler.Beacon())
			nextBeacon = now + beaconTime
		}
		timer.Reset(min(output.Wake, nextBeacon) - time.Since(c.start))
	}
}

func (c *Coordinator) receive(message *nats.Msg) {
	var report wire.Report
	if err := wire.Decode(message.Data, &report); err != nil {
		var greeting wire.Greeting
		if wire.Decode(message.Data, &greeting) != nil || greeting.Version == wire.Version {
			c.log.Debug("dropped a report", "error", err)
			return
		}
		report = wire.Report{Version: greeting.Version, Worker: greeting.Worker, Incarnation: greeting.Incarnation, Seq: greeting.Seq}
	}
	c.scheduler.Receive(&report)
}

func (c *Coordinator) deliver(output *schedule.Output) {
	for _, plan := range output.Plans {
		c.publish(wire.PlanSubject(plan.To), plan.Message)
	}
	for _, request := range output.RankRequests {
		c.publish(wire.RankSubject(request.To), request.Message)
	}
	for _, report := range output.Reports {
		if c.searches[report.To].deliver(report.Message) {
			delete(c.searches, report.To)
		}
	}
	for _, note := range output.Notes {
		if note.Bad {
			c.log.Warn(note.Text, "worker", note.Worker)
		} else {
			c.log.Info(note.Text, "worker", note.Worker)
		}
	}
}

// publish may fail while the broker is down. Plans and beacons are repeated, so that loses nothing.
func (c *Coordinator) publish(subject string, message any) {
	if err := c.conn.Load().Publish(subject, wire.Encode(message)); err != nil {
		c.log.Debug("a message was not sent", "subject", subject, "error", err)
	}
}

// call runs do on the loop and waits for it, or reports false after Close.
func (c *Coordinator) call(do func()) bool { return c.runOn(c.calls, do) }

func (c *Coordinator) runOn(queue chan<- func(), do func()) bool {
	done := make(chan struct{})
	select {
	case queue <- func() { do(); close(done) }:
		<-done
		return true
	case <-c.done:
		return false
	}
}

// Status describes the workers and searches.
func (c *Coordinator) Status() (status Status) {
	c.call(func() { status = c.scheduler.Status() })
	return status
}

// Engine returns the full name of the engine that a Request's Engine stands for, or "" while there is no
// worker to ask. It fails if no worker has had an engine of that name.
func (c *Coordinator) Engine(name string) (engine string, err error) {
	c.runOn(c.reads, func() { engine, err = c.scheduler.Engine(name) })
	return engine, err
}

// Gone tells the coordinator that a worker has left, so that its jobs are reassigned at once.
func (c *Coordinator) Gone(worker string) { c.call(func() { c.scheduler.Gone(worker) }) }

// Reserve pauses every search below a Trial until release is called.
func (c *Coordinator) Reserve() (release func()) {
	c.call(c.scheduler.Reserve)
	return sync.OnceFunc(func() { c.call(c.scheduler.Release) })
}
