package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"brethren/internal/api"
)

const (
	// windowPerWorker limits the items that are read but not yet written. That
	// bounds both the memory used and the work that a kill can lose.
	windowPerWorker = 4
	statusEvery     = 2 * time.Second
	// roundTripAllowance is the most that a search is charged beyond its own time.
	roundTripAllowance = 100 * time.Millisecond
	retryEvery         = 250 * time.Millisecond
	// outageTimeout is how long to wait for an unreachable coordinator to restart.
	outageTimeout = 2 * time.Minute
)

// pending is an item that has been read and not yet written.
type pending struct {
	item
	limits  []api.Limits // that each position was searched with
	missing int          // results, of positions and of checks
}

// pendingCheck is a check that waits for a worker.
type pendingCheck struct {
	check
	item *pending
}

// answer is the result of one search, or its error.
type answer struct {
	item   *pending
	index  int
	report api.Report
	err    error
	spent  time.Duration // by the file, when this search ended
}

// dispatcher keeps the workers supplied with positions, and the output in order.
// One goroutine owns it; each search has another, which sends one answer.
type dispatcher struct {
	id      string // names the file's demand for workers
	file    *Analysis
	cluster api.Cluster
	out     output

	window   []*pending
	checks   []pendingCheck
	answers  chan answer
	searches sync.WaitGroup
	inFlight int
	started  int // positions, in all runs

	workers     int             // the workers that are ready; each searches one position
	engines     map[string]bool // that those workers were started with
	checkedAt   time.Time
	doneAtCheck int    // the positions done at checkedAt
	waiting     string // why the file had no worker then
	// spent is the file's clock: how long its searches have run, side by side, in all runs.
	spent time.Duration

	written checkpoint
	summary Summary
}

func dispatch(ctx context.Context, file *Analysis, cluster api.Cluster, out output) (Summary, error) {
	d := &dispatcher{id: api.NewID(), file: file, cluster: cluster, out: out, answers: make(chan answer), written: out.start()}
	d.spent = api.Duration(d.written.SpentMS)
	defer d.searches.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := d.checkStatus(ctx); err != nil {
		return Summary{}, err
	}
	err := d.feed(ctx)
	for err == nil && d.inFlight > 0 {
		err = d.receive(ctx)
	}
	return d.summary, err
}

// feed starts the search of every position that the output does not hold yet.
func (d *dispatcher) feed(ctx context.Context) error {
	skip := d.written.Items
	for it, err := range d.file.items() {
		if err != nil {
			return err
		}
		if skip > 0 {
			skip--
			d.file.progress.Done += len(it.positions)
			d.started += len(it.positions)
			d.count(it)
			continue
		}
		d.file.reportProgress()
		if err := d.start(ctx, it); err != nil {
			return err
		}
	}
	d.file.reportProgress()
	return nil
}

func (d *dispatcher) start(ctx context.Context, it item) error {
	if err := d.receiveWhile(ctx, func() bool { return len(d.window) >= windowPerWorker*max(1, d.workers) }); err != nil {
		return err
	}
	p := &pending{item: it, missing: len(it.positions)}
	d.window = append(d.window, p)
	for i, position := range it.positions {
		if err := d.receiveWhile(ctx, func() bool { return d.inFlight >= d.capacity() }); err != nil {
			return err
		}
		p.limits = append(p.limits, d.limits())
		d.started++
		d.launch(ctx, p, i, d.request(position, p.limits[i]))
	}
	return d.flush()
}

// startChecks gives checks the free workers before any new position gets one.
func (d *dispatcher) startChecks(ctx context.Context) {
	for len(d.checks) > 0 && d.inFlight < d.capacity() {
		c := d.checks[0]
		d.checks = d.checks[1:]
		limits := c.item.limits[c.like]
		if limits.Depth == 0 {
			limits.Depth = c.depth
			if d.file.TotalTime == 0 { // room to reach that depth
				limits.TimeMS, limits.Nodes = max(limits.TimeMS, 2*limits.TimeMS), max(limits.Nodes, 2*limits.Nodes)
			}
		}
		request := d.request(c.position, limits)
		request.MultiPV = 1
		if engine := c.item.results[c.like].Engine; len(d.engines) > 1 && d.engines[engine] {
			request.Engine = engine // or the difference between two engines could pass for a mistake
		}
		d.launch(ctx, c.item, c.index, request)
	}
}

func (d *dispatcher) request(position api.Position, limits api.Limits) api.Request {
	request := d.file.Search
	request.Position, request.Limits, request.Whole = position, limits, true
	request.ID, request.Detach, request.File = "", false, nil
	return request
}

func (d *dispatcher) launch(ctx context.Context, p *pending, index int, request api.Request) {
	d.inFlight++
	spent := d.spent
	d.searches.Go(func() {
		began := time.Now()
		report, err := search(ctx, d.cluster, request)
		// The report's time leaves out every wait for a worker, but also the round trip.
		spent += min(time.Since(began), api.Duration(report.TimeMS)+roundTripAllowance)
		select {
		case d.answers <- answer{p, index, report, err, spent}:
		case <-ctx.Done():
		}
	})
}

// capacity keeps a position queued behind each running one, so that no worker
// waits for a round trip. With a total time nothing is queued, because a time limit
// must be computed when its search starts.
func (d *dispatcher) capacity() int {
	if d.file.TotalTime > 0 {
		return max(1, d.workers)
	}
	return 2 * max(1, d.workers)
}

// limits returns those of the next position.
func (d *dispatcher) limits() api.Limits {
	limits := d.file.Search.Limits
	if d.file.TotalTime > 0 {
		limit := timePerPosition(d.file.TotalTime-d.spent, d.file.progress.Total-d.started, d.capacity()).Milliseconds()
		if limits.TimeMS == 0 || limit < limits.TimeMS {
			limits.TimeMS = max(1, limit)
		}
	} else if limits.None() {
		limits.TimeMS = api.DefaultFileTimeMS
	}
	return limits
}

// timePerPosition divides the time left among the positions not yet started. It
// is called for each position, which corrects for overhead, for searches that
// end early, and for workers that join or leave.
func timePerPosition(left time.Duration, positions, workers int) time.Duration {
	return left / time.Duration(max(1, (positions+workers-1)/workers))
}

func (d *dispatcher) receiveWhile(ctx context.Context, full func() bool) error {
	for full() {
		if err := d.receive(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// receive waits for an answer, or for the time to look for new workers.
func (d *dispatcher) receive(ctx context.Context) error {
	if time.Since(d.checkedAt) >= statusEvery {
		_ = d.checkStatus(ctx) // keep the old count: the searches report an outage
	}
	select {
	case <-time.After(statusEvery):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case a := <-d.answers:
		if ctx.Err() != nil {
			return ctx.Err() // the search may have been cut short
		}
		if a.err != nil {
			return fmt.Errorf("%s: line %d: %w", d.file.Name, a.item.line, a.err)
		}
		d.record(a)
		d.startChecks(ctx)
		return d.flush()
	}
}

func (d *dispatcher) record(a answer) {
	p := a.item
	p.results[a.index] = a.report
	p.missing--
	d.inFlight--
	d.spent = max(d.spent, a.spent)
	if a.index >= len(p.positions) { // a check
		return
	}
	if p.checks != nil {
		for _, check := range p.checks(a.index) {
			d.checks = append(d.checks, pendingCheck{check, p})
			p.missing++
		}
	}
	d.file.progress.Done++
	d.file.reportProgress()
}

func (d *dispatcher) checkStatus(ctx context.Context) error {
	d.checkedAt = time.Now()
	status, err := d.cluster.Status(ctx)
	if err != nil {
		return err
	}
	d.workers, _ = status.Ready()
	_ = d.cluster.Announce(ctx, api.Demand{ID: d.id, Positions: d.file.progress.Total - d.file.progress.Done}) // only the metrics need it
	d.engines = map[string]bool{}
	for _, worker := range status.Workers {
		if worker.Reason == "" { // it is ready
			d.engines[cmp.Or(worker.Engine, api.OwnEngine)] = true
		}
	}
	why := d.waitReason(&status)
	if why != "" && why != d.waiting && d.file.OnWait != nil {
		d.file.OnWait(why)
	}
	d.waiting, d.doneAtCheck = why, d.file.progress.Done
	return nil
}

// waitReason says why the file gets no worker, or returns "". It blames another
// search only if no position has finished since the last status check.
func (d *dispatcher) waitReason(status *api.Status) string {
	if d.workers == 0 {
		return api.WhyNoWorkers(status.Problem)
	}
	for _, search := range status.Searches {
		if search.State == api.Running && search.FileName == "" && d.inFlight > 0 && d.file.progress.Done == d.doneAtCheck {
			return fmt.Sprintf("the cluster is busy with the search %s (%s priority)", search.ID, search.Priority)
		}
	}
	return ""
}

// flush writes the finished items at the window's front.
func (d *dispatcher) flush() error {
	var text strings.Builder
	before := d.written.Items
	for len(d.window) > 0 && d.window[0].missing == 0 {
		p := d.window[0]
		d.window[0], d.window = nil, d.window[1:]
		text.WriteString(p.output(d.file.JSON))
		d.written.Items++
		d.count(p.item)
		d.file.reportFaults(p.item)
	}
	if d.written.Items == before {
		return nil
	}
	d.written.SpentMS = d.spent.Milliseconds()
	return d.out.write(text.String(), d.written)
}

func (d *dispatcher) count(it item) {
	d.summary.Warnings += len(it.warnings)
	d.summary.Positions += len(it.positions)
	if it.fault != nil {
		d.summary.Faults++
	} else if len(it.positions) > 0 {
		d.summary.Items++
	}
}

// search gets a position's result. It retries while the coordinator is busy or restarting.
func search(ctx context.Context, cluster api.Cluster, request api.Request) (api.Report, error) {
	var outage time.Duration
	for {
		report, err := searchOnce(ctx, cluster, request)
		kind := api.KindOf(err)
		if kind == api.Unreachable {
			outage += retryEvery
		}
		if kind != api.Busy && kind != api.Unreachable || outage > outageTimeout {
			return report, err
		}
		select {
		case <-ctx.Done():
			return report, ctx.Err()
		case <-time.After(retryEvery):
		}
	}
}

func searchOnce(ctx context.Context, cluster api.Cluster, request api.Request) (api.Report, error) {
	report, err := api.Await(ctx, cluster, request)
	if err == nil && report.Outcome == "" && (len(report.Lines) == 0 || len(report.Lines[0].SAN) == 0) {
		err = errors.New("the search was stopped before it had a result")
	}
	report.ID = "" // the coordinator does not keep it
	return report, err
}
