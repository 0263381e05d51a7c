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
	// windowPerSlot bounds the items that wait for a slow one before them, and with
	// that both the memory and what a kill can lose.
	windowPerSlot = 4
	statusEvery   = 2 * time.Second
	retryEvery    = 250 * time.Millisecond
	// outagePatience is how long a coordinator may be away, as for a restart.
	outagePatience = 2 * time.Minute
)

// pending is an item that has been read and not yet written.
type pending struct {
	item
	results []api.Report
	missing int
}

// answer is the end of one position's search.
type answer struct {
	item   *pending
	index  int
	report api.Report
	err    error
}

// spreader keeps the workers supplied with positions, and the output in order.
// One goroutine owns it; each search has another, which sends one answer.
type spreader struct {
	job     *Analysis
	cluster api.Cluster
	out     output

	window   []*pending
	answers  chan answer
	searches sync.WaitGroup
	inFlight int

	slots    int // positions that the cluster searches side by side
	slotsAge time.Time
	doneThen int       // the positions done when the slots were counted
	waiting  string    // why the file had no worker then
	began    time.Time // as if the earlier runs had led straight into this one

	written  checkpoint
	progress api.Progress
	summary  Summary
}

func spread(ctx context.Context, job *Analysis, cluster api.Cluster, out output, total int) (Summary, error) {
	s := &spreader{job: job, cluster: cluster, out: out, answers: make(chan answer), written: out.start()}
	s.began = time.Now().Add(-time.Duration(s.written.SpentMS) * time.Millisecond)
	s.progress.Total = total
	defer s.searches.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if err := s.countSlots(ctx); err != nil {
		return Summary{}, err
	}
	err := s.feed(ctx)
	for err == nil && s.inFlight > 0 {
		err = s.receive(ctx)
	}
	return s.summary, err
}

// feed starts the search of every position that the output does not hold yet.
func (s *spreader) feed(ctx context.Context) error {
	skip := s.written.Items
	for it, err := range s.job.items() {
		if err != nil {
			return err
		}
		if skip > 0 {
			skip--
			s.progress.Done += len(it.positions)
			s.count(it)
			continue
		}
		s.report()
		if err := s.start(ctx, it); err != nil {
			return err
		}
	}
	s.report()
	return nil
}

func (s *spreader) start(ctx context.Context, it item) error {
	if err := s.receiveWhile(ctx, func() bool { return len(s.window) >= windowPerSlot*max(1, s.slots) }); err != nil {
		return err
	}
	p := &pending{item: it, results: make([]api.Report, len(it.positions)), missing: len(it.positions)}
	s.window = append(s.window, p)
	for i, position := range it.positions {
		if err := s.receiveWhile(ctx, func() bool { return s.inFlight >= s.capacity() }); err != nil {
			return err
		}
		request := s.request(position)
		s.inFlight++
		s.searches.Go(func() {
			report, err := search(ctx, s.cluster, request)
			select {
			case s.answers <- answer{p, i, report, err}:
			case <-ctx.Done():
			}
		})
	}
	return s.flush()
}

// capacity keeps a position queued behind each running one, so that no worker
// waits for a round trip. A share of the total time is not given out ahead.
func (s *spreader) capacity() int {
	if s.job.TotalTime > 0 {
		return max(1, s.slots)
	}
	return 2 * max(1, s.slots)
}

func (s *spreader) request(position api.Position) api.Request {
	request := s.job.Search
	request.Position, request.Whole = position, true
	request.ID, request.Detach, request.File = "", false, nil
	if s.job.TotalTime > 0 {
		left := s.job.TotalTime - time.Since(s.began)
		share := shareOf(left, s.progress.Total-s.progress.Done-s.inFlight, s.capacity()).Milliseconds()
		if request.TimeMS == 0 || share < request.TimeMS {
			request.TimeMS = max(1, share)
		}
	} else if request.None() {
		request.TimeMS = api.DefaultFileTimeMS
	}
	return request
}

// shareOf divides the time that is left by the rounds that the positions not yet
// begun will take. Asked anew for each, it makes up for overheads, for searches
// that end early, and for workers that come and go.
func shareOf(left time.Duration, positions, slots int) time.Duration {
	return left / time.Duration(max(1, (positions+slots-1)/slots))
}

func (s *spreader) receiveWhile(ctx context.Context, full func() bool) error {
	for full() {
		if err := s.receive(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// receive waits for an answer, or for the time to look for new workers.
func (s *spreader) receive(ctx context.Context) error {
	if time.Since(s.slotsAge) >= statusEvery {
		_ = s.countSlots(ctx) // the searches notice an outage, and the old count serves
	}
	select {
	case <-time.After(statusEvery):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case a := <-s.answers:
		if ctx.Err() != nil {
			return ctx.Err() // the search may have been cut short
		}
		if a.err != nil {
			return fmt.Errorf("%s: line %d: %w", s.job.Name, a.item.line, a.err)
		}
		a.item.results[a.index] = a.report
		a.item.missing--
		s.inFlight--
		s.progress.Done++
		s.report()
		return s.flush()
	}
}

func (s *spreader) countSlots(ctx context.Context) error {
	s.slotsAge = time.Now()
	status, err := s.cluster.Status(ctx)
	if err != nil {
		return err
	}
	s.slots, _ = status.Ready()
	why := s.obstacle(&status)
	if why != "" && why != s.waiting && s.job.OnWait != nil {
		s.job.OnWait(why)
	}
	s.waiting, s.doneThen = why, s.progress.Done
	return nil
}

// obstacle says why the file gets no worker, or "". Beside another search, that
// takes a whole pause between two counts with no answer.
func (s *spreader) obstacle(status *api.Status) string {
	if s.slots == 0 {
		return api.NoWorkers
	}
	for _, search := range status.Searches {
		if search.State == api.Running && search.FileName == "" && s.inFlight > 0 && s.progress.Done == s.doneThen {
			return fmt.Sprintf("the cluster is busy with the search %s (%s priority)", search.ID, search.Priority)
		}
	}
	return ""
}

// flush writes the finished items at the window's front.
func (s *spreader) flush() error {
	var text strings.Builder
	before := s.written.Items
	for len(s.window) > 0 && s.window[0].missing == 0 {
		p := s.window[0]
		s.window[0], s.window = nil, s.window[1:]
		text.WriteString(p.render(p.results))
		s.written.Items++
		s.count(p.item)
		if p.fault != nil {
			s.job.fault(p.fault)
		}
	}
	if s.written.Items == before {
		return nil
	}
	s.written.SpentMS = time.Since(s.began).Milliseconds()
	return s.out.write(text.String(), s.written)
}

func (s *spreader) count(it item) {
	s.summary.Positions += len(it.positions)
	if it.fault != nil {
		s.summary.Faults++
	} else if len(it.positions) > 0 {
		s.summary.Items++
	}
}

func (s *spreader) report() {
	if s.job.OnProgress != nil {
		s.job.OnProgress(s.progress)
	}
}

// search gets a position's result, through a busy spell or a coordinator's restart.
func search(ctx context.Context, cluster api.Cluster, request api.Request) (api.Report, error) {
	var outage time.Duration
	for {
		report, err := searchOnce(ctx, cluster, request)
		kind := api.KindOf(err)
		if kind == api.Unreachable {
			outage += retryEvery
		}
		if kind != api.Busy && kind != api.Unreachable || outage > outagePatience {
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
