package service

import (
	"context"
	"io"
	"slices"
	"sync"
	"time"

	"brethren/coordinator"
	"brethren/internal/api"
)

// search is one request: its reports so far, and its clients.
type search struct {
	service *Service
	request api.Request
	root    *root
	started time.Time
	revived bool // from a checkpoint, whose history has its first reports

	stopping context.Context
	stop     context.CancelFunc
	hit      chan struct{} // closed at the ponder hit
	done     chan struct{} // closed once there is a result

	mu      sync.Mutex
	history []api.Report  // all but updates and waiting
	latest  api.Report    // all but warnings and earlier results
	version int           // counts the changes of latest
	best    api.Report    // the last iteration
	changed chan struct{} // closed and replaced at every report
	running *coordinator.Search
	hitAt   time.Time

	clients     int
	polled      bool
	lease       time.Duration // zero for none
	pollLease   time.Duration // the same, but waived while there is a stream
	expiry      *time.Timer
	interrupted error // why it was stopped, if no client asked for that
}

func (s *Service) newSearch(request api.Request, started time.Time) (*search, error) {
	root, err := readRoot(&request)
	if err != nil {
		return nil, err
	}
	request.Priority, err = priorityOf(&request)
	if err != nil {
		return nil, err
	}
	request.MultiPV = max(request.MultiPV, 1)
	search := &search{
		service: s, request: request, root: root, started: started,
		hit: make(chan struct{}), done: make(chan struct{}), changed: make(chan struct{}),
	}
	if request.LeaseMS > 0 {
		search.lease = api.Duration(request.LeaseMS)
	}
	search.stopping, search.stop = context.WithCancel(context.Background())
	search.latest = search.blank(api.Waiting)
	return search, nil
}

// blank is a report with nothing found yet.
func (s *search) blank(kind api.Type) api.Report {
	return api.Report{Type: kind, ID: s.request.ID, FEN: s.root.fen, Lines: []api.Line{}, Workers: []api.WorkerShare{}}
}

func (s *search) warn(message string) {
	report := s.blank(api.Warning)
	report.Message = message
	s.publish(report)
}

func (s *search) publish(report api.Report) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if report.Type != api.Update && report.Type != api.Waiting {
		s.history = append(s.history, report)
	}
	if report.Type != api.Warning && report.Type != api.Earlier {
		s.latest = report
		s.version++
	}
	if report.Searched() {
		s.best = report
	}
	if report.Type == api.Result {
		s.running = nil
		if s.expiry != nil {
			s.expiry.Stop()
		}
		close(s.done)
	}
	close(s.changed)
	s.changed = make(chan struct{})
}

func (s *search) newest() api.Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.latest
}

func (s *search) ended() bool {
	select {
	case <-s.done:
		return true
	default:
		return false
	}
}

// dropHistory keeps only the result of a search that ended long ago.
func (s *search) dropHistory() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.clients == 0 {
		s.latest.Trace, s.best = nil, api.Report{}
		s.history = []api.Report{s.latest}
	}
}

func (s *search) summary() api.Summary {
	latest, board := s.newest(), s.root.board
	summary := api.Summary{
		ID: s.request.ID, State: api.Running, Priority: s.request.Priority, Detached: s.request.Detach, Started: s.started,
		FEN: s.root.fen, Variant: s.request.Variant, WhiteToMove: board.WhiteToMove(), MoveNumber: board.MoveNumber(),
		Depth: latest.Depth, TimeMS: latest.TimeMS, Nodes: latest.Nodes, File: latest.File,
	}
	switch {
	case latest.Error != "":
		summary.State = api.Broken
	case latest.Type == api.Result:
		summary.State = api.Done
	case latest.Type == api.Waiting:
		summary.State = api.Queued
	}
	if len(latest.Lines) > 0 {
		summary.Best = &latest.Lines[0]
	}
	if s.request.File != nil {
		summary.FileName = s.request.File.Name
	}
	return summary
}

func (s *search) ponderHit() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hitAt.IsZero() {
		s.hitAt = time.Now()
		close(s.hit)
	}
}

// interrupt stops a search that no client asked to stop. Its open streams get
// the cause instead of a result, so that a client that is alive starts it again.
func (s *search) interrupt(cause error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interruptLocked(cause)
}

func (s *search) interruptLocked(cause error) {
	if s.stopping.Err() == nil && !s.ended() {
		s.interrupted = cause
		s.stop()
	}
}

func (s *search) interruption() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.interrupted
}

var errAbandoned = api.Errorf(api.Unreachable, "the coordinator stopped the search, having lost its client")

// pollOnly lets a client that has no stream keep the search by asking about it.
func (s *search) pollOnly(lease time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A script may well sleep through the time that it asked for.
	s.polled, s.pollLease = true, lease+api.Duration(max(s.request.TimeMS, 0))
	s.renewLocked()
}

func (s *search) isPolled() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.polled
}

func (s *search) renew() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.renewLocked()
}

func (s *search) renewLocked() {
	if s.expiry != nil {
		s.expiry.Stop()
	}
	lease := s.lease
	if lease == 0 && s.clients == 0 {
		lease = s.pollLease
	}
	if lease > 0 && !s.request.Detach && !s.ended() {
		s.expiry = time.AfterFunc(lease, func() { s.interrupt(errAbandoned) })
	}
}

// stream is one client's place in a search's reports.
type stream struct {
	search  *search
	ctx     context.Context
	cancel  context.CancelFunc
	late    bool // it was opened after any interruption
	next    int  // in the history
	version int  // of the latest report that it has seen
	ended   bool
	release func()
}

func (s *search) follow(ctx context.Context) *stream {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients++
	s.renewLocked()
	st := &stream{search: s, late: s.interrupted != nil, release: sync.OnceFunc(s.release)}
	st.ctx, st.cancel = context.WithCancel(ctx)
	context.AfterFunc(st.ctx, st.release)
	return st
}

func (s *search) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients--
	if s.clients == 0 && !s.request.Detach {
		s.interruptLocked(errAbandoned)
	}
}

func (st *stream) ID() string { return st.search.request.ID }

func (st *stream) Close() {
	st.cancel()
	st.release()
}

func (st *stream) Next() (api.Report, error) {
	for !st.ended {
		if err := st.ctx.Err(); err != nil {
			return api.Report{}, err
		}
		report, changed, err := st.poll()
		if changed == nil {
			st.ended = err != nil || report.Type == api.Result
			return report, err
		}
		select {
		case <-changed:
		case <-st.ctx.Done():
		}
	}
	return api.Report{}, io.EOF
}

// poll returns a report, or a channel to wait on. A slow client misses updates,
// but never an iteration.
func (st *stream) poll() (report api.Report, changed <-chan struct{}, err error) {
	s := st.search
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.interrupted != nil && !st.late:
		return report, nil, s.interrupted
	case st.next < len(s.history):
		st.next++
		return s.history[st.next-1], nil, nil
	case st.version < s.version && slices.Contains([]api.Type{api.Update, api.Waiting}, s.latest.Type):
		st.version = s.version
		return s.latest, nil, nil
	}
	return report, s.changed, nil
}
