package service

import (
	"context"
	"errors"
	"sync"
	"time"

	"brethren/coordinator"
	"brethren/internal/analysis/root"
	"brethren/internal/analysis/runner"
	"brethren/internal/api"
	"brethren/internal/game/swindle"
)

// search is one request: its reports so far, and its clients.
type search struct {
	service *Service
	request api.Request
	root    *root.Root
	runner  *runner.Runner
	started time.Time
	revived bool // read from the store, with its first reports already in history

	stopping context.Context
	stop     context.CancelFunc
	done     chan struct{} // closed once there is a result

	mu      sync.Mutex
	history []api.Report  // every report but updates and waiting ones
	latest  api.Report    // the last report that is not a warning or an earlier result
	version int           // counts the changes of latest
	changed chan struct{} // closed and replaced at every report
	leases
}

func (s *Service) newSearch(request api.Request, started time.Time) (*search, error) {
	at, err := root.Read(&request)
	if err != nil {
		return nil, err
	}
	request.Priority, request.MultiPV = priorityOf(&request), max(request.MultiPV, 1)
	if _, ok := runner.Priorities[request.Priority]; !ok {
		return nil, api.Invalidf("a priority is background, interactive or game, not %.40q", request.Priority)
	}
	search := &search{service: s, request: request, root: at, started: started, done: make(chan struct{}), changed: make(chan struct{})}
	search.runner = runner.New(s.config.Coordinator, &search.request, at, search.publish)
	search.lease = api.Duration(max(request.LeaseMS, 0))
	search.stopping, search.stop = context.WithCancel(context.Background())
	search.latest = search.runner.Blank(api.Waiting)
	return search, nil
}

func priorityOf(request *api.Request) api.Priority {
	switch {
	case request.Priority != "":
		return request.Priority
	case request.Clock != nil:
		return api.Game
	case request.Detach || request.Whole:
		return api.Background
	}
	return api.Interactive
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
	if report.Type == api.Result {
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
		s.latest.Trace = nil
		s.history = []api.Report{s.latest}
	}
}

func (s *search) summary() api.Summary {
	latest, board := s.newest(), s.root.Board
	summary := api.Summary{
		ID: s.request.ID, State: api.Running, Priority: s.request.Priority, Detached: s.request.Detach, Started: s.started,
		FEN: s.root.FEN, Variant: s.request.Variant, WhiteToMove: board.WhiteToMove(), MoveNumber: board.MoveNumber(),
		Depth: latest.Depth, TimeMS: latest.TimeMS, Nodes: latest.Nodes, File: latest.File,
	}
	switch {
	case latest.Error != "":
		summary.State = api.Errored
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

// run takes a search from its start to its result.
func (s *search) run() {
	defer s.stop()
	endCheckpoints := s.keepCheckpoints()
	analyse := s.analysePosition
	if s.request.File != nil {
		analyse = s.analyseFile
	}
	result, err := analyse()
	if errors.Is(err, coordinator.ErrClosed) {
		s.interrupt(errClosing)
	}
	if err != nil {
		result.Error = err.Error()
	}
	if s.keepsResult() && result.Searched() {
		s.service.store.KeepResult(s.root, result)
	}
	endCheckpoints(result)
	s.publish(result)
}

// analysePosition first publishes what is known before any worker starts.
func (s *search) analysePosition() (api.Report, error) {
	if !s.revived {
		for _, warning := range s.root.Warnings {
			s.runner.Warn(warning)
		}
		if s.keepsResult() {
			if earlier, ok := s.service.store.Result(s.root); ok {
				earlier.Type, earlier.ID, earlier.FEN = api.Earlier, s.request.ID, s.root.FEN
				s.publish(earlier)
			}
		}
		s.runner.PublishResumed()
	}
	return s.runner.Run(s.stopping)
}

// keepsResult reports whether the result is stored by position, and an earlier
// one shown. That is done for ordinary analysis of all the legal moves.
func (s *search) keepsResult() bool {
	request := &s.request
	return s.service.store != nil && request.Priority != api.Game && !request.Whole && request.File == nil &&
		!s.root.Narrowed && s.root.Swindle == swindle.Off
}
