package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"brethren/internal/analysis/store"
	"brethren/internal/api"
)

// savePause is how often a detached search is saved within an iteration, for the
// time and nodes that it has spent.
const savePause = 10 * time.Second

// prepare does what must succeed before a client is told that its search runs.
func (s *search) prepare() error {
	records, file := s.service.records, s.request.File
	switch {
	case file != nil && (!s.request.Detach || len(file.Content) == 0):
		return api.Invalidf("a file goes to /files, and must not be empty")
	case file != nil && (records == nil || s.service.config.RunFile == nil):
		return api.Invalidf("this coordinator has nowhere to keep a file: start it with --state")
	case !s.request.Detach:
		return nil
	case records == nil:
		s.runner.Warn("this coordinator has no --state, so the search would not survive its restart")
		return nil
	case file != nil:
		if err := records.SaveUpload(s.request.ID, file.Content); err != nil {
			return fmt.Errorf("keeping the file: %w", err)
		}
		s.request.File = new(*file)
		s.request.File.Content = nil // it is read back only while it runs
	}
	records.SaveSearch(s.record())
	if err := records.Flush(); err != nil {
		_ = records.DeleteSearch(s.request.ID) // the first error has the cause
		return fmt.Errorf("keeping a detached search: %w", err)
	}
	return nil
}

func (s *search) isSaved() bool { return s.request.Detach && s.service.records != nil }

func (s *search) record() *store.Search {
	s.mu.Lock()
	defer s.mu.Unlock()
	return &store.Search{Request: s.request, Started: s.started, History: slices.Clone(s.history), Latest: s.latest}
}

// saveProgress saves a detached search after a report, and tells its clients when
// saving starts to fail.
func (s *search) saveProgress(report *api.Report) {
	if !s.isSaved() || report.Type == api.Warning {
		return
	}
	err := s.unsaved()
	s.mu.Lock()
	due, newFailure := report.Type == api.Iteration || time.Since(s.savedAt) > savePause, err != nil && !s.failing
	s.failing = err != nil
	if due {
		s.savedAt = time.Now()
	}
	s.mu.Unlock()
	if newFailure {
		s.runner.Warn(err.Error())
	}
	if due {
		s.service.records.SaveSearch(s.record())
	}
}

// saveResult puts a detached search's result on disk before any client hears of it.
// An interrupted search is saved as unfinished, so that it goes on after a restart.
func (s *search) saveResult(result api.Report) {
	if !s.isSaved() {
		return
	}
	record := s.record()
	if s.interruption() == nil {
		record.History, record.Latest = append(record.History, result), result
	} else {
		record.Latest.TimeMS, record.Latest.Nodes = result.TimeMS, result.Nodes
	}
	s.service.records.SaveSearch(record)
	if s.service.records.Flush() != nil {
		if err := s.unsaved(); err != nil {
			s.runner.Warn(err.Error())
		}
	}
}

// unsaved returns why the search's latest state is not on disk, if writing it has failed.
func (s *search) unsaved() error {
	if !s.isSaved() {
		return nil
	}
	if err := s.service.records.Unsaved(s.request.ID); err != nil {
		return fmt.Errorf("the coordinator cannot write the search to its state folder (%w): it holds it in memory, and keeps trying", err)
	}
	return nil
}

// rest returns the request for what a recorded search has left to do.
func rest(record *store.Search) api.Request {
	var resumer api.Resumer
	for _, report := range record.History {
		resumer.Note(report)
	}
	resumer.Note(record.Latest)
	return resumer.Resume(record.Request, api.Duration(max(record.Latest.TimeMS, resumer.Best.TimeMS)))
}

// revive takes up a detached search after a restart. It needs s.mu.
func (s *Service) revive(record *store.Search) error {
	search, err := s.newSearch(rest(record), record.Started)
	if err != nil {
		return err
	}
	if record.Latest.Type == api.Result {
		search.stop()
		search.publish(record.Latest)
		s.searches[search.request.ID] = search
		return nil
	}
	search.history = record.History
	s.config.Logger.Info("resuming a detached search", "id", search.request.ID, "depth", record.Latest.Depth)
	s.launch(search)
	return nil
}

// Resume implements api.Cluster.
func (s *Service) Resume(_ context.Context, id string, limits api.Limits) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	old, err := s.findLocked(id)
	if err != nil {
		return err
	}
	if !old.ended() {
		return api.Errorf(api.Conflict, "the search %s has not stopped", id)
	}
	record := old.record()
	request := rest(record)
	if err := extend(&request, &record.Latest, limits); err != nil {
		return err
	}
	if !request.Detach {
		request.Detach, request.Priority, request.LeaseMS, request.Trace = true, api.Background, 0, false
	}
	search, err := s.newSearch(request, record.Started)
	if err == nil {
		err = s.checkRoom(search)
	}
	if err != nil {
		return err
	}
	search.queued = time.Now()
	search.history = slices.DeleteFunc(record.History, func(report api.Report) bool { return report.Type != api.Iteration })
	if search.isSaved() {
		s.records.SaveSearch(search.record())
	}
	s.launch(search)
	return nil
}

// extend gives a stopped search new limits, whose time and nodes come on top of what
// it has spent. With none, it checks that the old limits leave something to do.
func extend(request *api.Request, result *api.Report, limits api.Limits) error {
	switch {
	case request.File != nil && !limits.None():
		return api.Invalidf("a file goes on with the limits that it was started with")
	case request.File != nil && result.Error == "" && result.Message != stoppedFile:
		return api.Invalidf("the file has been analysed to its end")
	case request.File != nil:
		return nil
	case result.Outcome != "":
		return api.Invalidf("the game is over in this position")
	case limits.Clock != nil || limits.Ponder:
		return api.Invalidf("a search cannot be resumed on a game's clock")
	case limits.None() && reached(request.Limits, result):
		return api.Invalidf("the search has reached its limits: give new ones, such as a time, a depth or infinite")
	case limits.None():
		return nil
	}
	if limits.TimeMS > 0 {
		limits.TimeMS = min(limits.TimeMS, api.MaxTimeMS) + result.TimeMS
	}
	if limits.Nodes > 0 {
		limits.Nodes = max(limits.Nodes, limits.Nodes+result.Nodes) // unless the sum overflows
	}
	request.Limits = limits
	return nil
}

func reached(limits api.Limits, result *api.Report) bool {
	if limits.None() {
		limits.TimeMS = api.DefaultTimeMS
	}
	return limits.Clock != nil || limits.Ponder || limits.TimeMS > 0 && result.TimeMS >= limits.TimeMS ||
		limits.Depth > 0 && result.Depth >= limits.Depth || limits.Nodes > 0 && result.Nodes >= limits.Nodes
}

// Delete implements api.Cluster.
func (s *Service) Delete(_ context.Context, id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	search, err := s.findLocked(id)
	if err != nil {
		return err
	}
	if !search.ended() {
		return api.Errorf(api.Conflict, "the search %s has not stopped: stop it first", id)
	}
	if search.isSaved() {
		if err := s.records.DeleteSearch(id); err != nil {
			return err
		}
	}
	s.forget(search)
	return nil
}
