package batch

import (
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
	retryEvery      = 250 * time.Millisecond
	// outageTimeout is how long to wait for an unreachable coordinator to restart.
	outageTimeout = 2 * time.Minute
)

// pending is an item that has been read and not yet written.
type pending struct {
	item
	results []api.Report
	missing int
}

// answer is the result of one position's search, or its error.
type answer struct {
	item   *pending
	index  int
	report api.Report
	err    error
}

// dispatcher keeps the workers supplied with positions, and the output in order.
// One goroutine owns it; each search has another, which sends one answer.
type dispatcher struct {
	file    *Analysis
	cluster api.Cluster
	out     output

	window   []*pending
	answers  chan answer
	searches sync.WaitGroup
	inFlight int

	workers     int // the workers that are ready; each searches one position
	checkedAt   time.Time
	doneAtCheck int       // the positions done at checkedAt
	waiting     string    // why the file had no worker then
	began       time.Time // the start, moved back by the time that earlier runs spent

	written  checkpoint
	progress api.Progress
	summary  Summary
}

func dispatch(ctx context.Context, file *Analysis, cluster api.Cluster, out output, total int) (Summary, error) {
	d := &dispatcher{file: file, cluster: cluster, out: out, answers: make(chan answer), written: out.start()}
	d.began = time.Now().Add(-time.Duration(d.written.SpentMS) * time.Millisecond)
	d.progress.Total = total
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
			d.progress.Done += len(it.positions)
			d.count(it)
			continue
		}
		d.report()
		if err := d.start(ctx, it); err != nil {
			return err
		}
	}
	d.report()
	return nil
}

func (d *dispatcher) start(ctx context.Context, it item) error {
	if err := d.receiveWhile(ctx, func() bool { return len(d.window) >= windowPerWorker*max(1, d.workers) }); err != nil {
		return err
	}
	p := &pending{item: it, results: make([]api.Report, len(it.positions)), missing: len(it.positions)}
	d.window = append(d.window, p)
	for i, position := range it.positions {
		if err := d.receiveWhile(ctx, func() bool { return d.inFlight >= d.capacity() }); err != nil {
			return err
		}
		request := d.request(position)
		d.inFlight++
		d.searches.Go(func() {
			report, err := search(ctx, d.cluster, request)
			select {
			case d.answers <- answer{p, i, report, err}:
			case <-ctx.Done():
			}
		})
	}
	return d.flush()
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

func (d *dispatcher) request(position api.Position) api.Request {
	request := d.file.Search
	request.Position, request.Whole = position, true
	request.ID, request.Detach, request.File = "", false, nil
	if d.file.TotalTime > 0 {
		left := d.file.TotalTime - time.Since(d.began)
		limit := timePerPosition(left, d.progress.Total-d.progress.Done-d.inFlight, d.capacity()).Milliseconds()
		if request.TimeMS == 0 || limit < request.TimeMS {
			request.TimeMS = max(1, limit)
		}
	} else if request.None() {
		request.TimeMS = api.DefaultFileTimeMS
	}
	return request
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
		a.item.results[a.index] = a.report
		a.item.missing--
		d.inFlight--
		d.progress.Done++
		d.report()
		return d.flush()
	}
}

func (d *dispatcher) checkStatus(ctx context.Context) error {
	d.checkedAt = time.Now()
	status, err := d.cluster.Status(ctx)
	if err != nil {
		return err
	}
	d.workers, _ = status.Ready()
	why := d.waitReason(&status)
	if why != "" && why != d.waiting && d.file.OnWait != nil {
		d.file.OnWait(why)
	}
	d.waiting, d.doneAtCheck = why, d.progress.Done
	return nil
}

// waitReason says why the file gets no worker, or returns "". It blames another
// search only if no position has finished since the last status check.
func (d *dispatcher) waitReason(status *api.Status) string {
	if d.workers == 0 {
		return api.NoWorkers
	}
	for _, search := range status.Searches {
		if search.State == api.Running && search.FileName == "" && d.inFlight > 0 && d.progress.Done == d.doneAtCheck {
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
		text.WriteString(p.render(p.results))
		d.written.Items++
		d.count(p.item)
		if p.fault != nil {
			d.file.fault(p.fault)
		}
	}
	if d.written.Items == before {
		return nil
	}
	d.written.SpentMS = time.Since(d.began).Milliseconds()
	return d.out.write(text.String(), d.written)
}

func (d *dispatcher) count(it item) {
	d.summary.Positions += len(it.positions)
	if it.fault != nil {
		d.summary.Faults++
	} else if len(it.positions) > 0 {
		d.summary.Items++
	}
}

func (d *dispatcher) report() {
	if d.file.OnProgress != nil {
		d.file.OnProgress(d.progress)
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
	reports, err := cluster.Start(ctx, request)
	if err != nil {
		return api.Report{}, err
	}
	defer reports.Close()
	report, err := api.Follow(reports, nil)
	if err == nil && report.Outcome == "" && (len(report.Lines) == 0 || len(report.Lines[0].SAN) == 0) {
		err = errors.New("the search was stopped before it had a result")
	}
	report.ID = "" // the coordinator does not keep it
	return report, err
}
