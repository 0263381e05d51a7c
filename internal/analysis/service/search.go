package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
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
	queued  time.Time // when it was started, or last resumed

	stopping context.Context
	stop     context.CancelFunc
	done     chan struct{} // closed once there is a result

	mu      sync.Mutex
	history []api.Report  // every report but updates and waiting ones
	latest  api.Report    // the last report that is not a warning or an earlier result
	version int           // counts the changes of latest
	changed chan struct{} // closed and replaced at every report
	savedAt time.Time     // when a detached search was last saved
	failing bool          // its clients have been told that saving fails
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
	request.Client, request.Fallback = fmt.Sprintf("%.200s", request.Client), fmt.Sprintf("%.400s", request.Fallback)
	search := &search{service: s, request: request, root: at, started: started, queued: started, done: make(chan struct{}), changed: make(chan struct{})}
	search.runner = runner.New(s.config.Coordinator, &search.request, at, search.observe)
	search.lease = api.Duration(max(request.LeaseMS, 0))
	search.stopping, search.stop = context.WithCancel(context.Background())
	search.latest = search.runner.Blank(api.Waiting)
	return search, nil
}

func priorityOf(request *api.Request) api.Priority {
	switch {
	case request.Priority != "":
		return request.Priority
	case request.IsGame():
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
		Client: s.request.Client, Clock: s.request.Clock, Ponder: s.runner.Pondering() && latest.Type != api.Result, Engine: latest.Engine,
		Depth: latest.Depth, TimeMS: latest.TimeMS, Nodes: latest.Nodes, File: latest.File,
		Restricted:  len(s.request.SearchMoves)+len(s.request.Exclude) > 0,
		Conditional: s.root.Basis.History != "" || s.request.Contempt != 0 || s.request.IgnoreFiftyMoves || s.root.Swindle != swindle.Off,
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
	} else {
		s.keep(&result)
	}
	s.saveResult(result)
	s.logResult(&result)
	s.publish(result)
}

// analysePosition first publishes what is known before any worker starts, unless
// the search has been started before and its history has that already.
func (s *search) analysePosition() (api.Report, error) {
	if !slices.ContainsFunc(s.record().History, func(report api.Report) bool { return report.Type == api.Iteration }) {
		for _, warning := range s.root.Warnings {
			s.runner.Warn(warning)
		}
		if s.isAnalysis() && !s.request.Whole {
			s.recall()
		}
		s.runner.PublishResumed()
	}
	return s.runner.Run(s.stopping)
}

// observe takes every report but the result.
func (s *search) observe(report api.Report) {
	s.keep(&report)
	s.publish(report)
	s.saveProgress(&report)
}

// isSameRequest reports whether another request repeats this search's. A client that
// has lost its connection may add what it has heard so far.
func (s *search) isSameRequest(other *search) bool {
	own, theirs := s.request, other.request
	if own.Engine == "" && theirs.Continue || theirs.Engine == "" && own.Continue { // a search that continues names its engine
		own.Engine = theirs.Engine
	}
	own.Resume, own.Continue, own.LeaseMS = theirs.Resume, theirs.Continue, theirs.LeaseMS
	own.Client, own.Fallback = theirs.Client, theirs.Fallback
	ownJSON, _ := json.Marshal(own) // a request that was accepted can be written
	theirJSON, _ := json.Marshal(theirs)
	if !bytes.Equal(ownJSON, theirJSON) || own.File == nil {
		return bytes.Equal(ownJSON, theirJSON)
	}
	content, err := s.service.records.Upload(own.ID)
	return err == nil && bytes.Equal(content, theirs.File.Content)
}
