package service

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"brethren/internal/api"
	"brethren/internal/game/swindle"
)

// A detached search is checked for a new iteration this often, and saved at
// least that often, for the time that it has spent.
const (
	checkpointCheck = 500 * time.Millisecond
	checkpointPause = 10 * time.Second
)

// prepare does what must succeed before a client is told that its search runs.
func (s *search) prepare() error {
	store, file := s.service.store, s.request.File
	switch {
	case file != nil && (!s.request.Detach || len(file.Content) == 0):
		return api.Invalidf("a file goes to /files, and must not be empty")
	case file != nil && (store == nil || s.service.config.RunFile == nil):
		return api.Invalidf("this coordinator has nowhere to keep a file: start it with --state")
	case !s.request.Detach:
		return nil
	case store == nil:
		s.warn("this coordinator has no --state, so the search would not survive its restart")
		return nil
	}
	err := store.create(&s.request)
	if err != nil {
		return fmt.Errorf("keeping a detached search: %w", err)
	}
	if file != nil {
		s.request.File = new(*file)
		s.request.File.Content = nil // it is read back only while it runs
	}
	return store.save(s.checkpoint())
}

func (s *search) checkpoint() checkpoint {
	s.mu.Lock()
	defer s.mu.Unlock()
	return checkpoint{s.request, s.started, slices.Clone(s.history), s.latest}
}

// keepCheckpoints saves a detached search until end is called with its result,
// which is on disk before any client hears of it.
func (s *search) keepCheckpoints() (end func(result api.Report)) {
	store := s.service.store
	if store == nil || !s.request.Detach {
		return func(api.Report) {}
	}
	save := func(saved checkpoint) {
		if err := store.save(saved); err != nil {
			s.service.config.Logger.Warn("cannot checkpoint a detached search", "id", s.request.ID, "error", err)
		}
	}
	quit, gone := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(gone)
		for reports, savedAt := 0, time.Now(); ; {
			select {
			case <-quit:
				return
			case <-time.After(checkpointCheck):
			}
			if saved := s.checkpoint(); len(saved.History) != reports || time.Since(savedAt) > checkpointPause {
				save(saved)
				reports, savedAt = len(saved.History), time.Now()
			}
		}
	}()
	return func(result api.Report) {
		close(quit)
		<-gone
		saved := s.checkpoint()
		if s.interruption() == nil {
			saved.History, saved.Latest = append(saved.History, result), result
		} else {
			saved.Latest.TimeMS, saved.Latest.Nodes = result.TimeMS, result.Nodes
		}
		save(saved)
	}
}

// revive takes up a detached search after a restart. It needs s.mu.
func (s *Service) revive(saved checkpoint) error {
	request := saved.Request
	var best api.Report
	for _, report := range saved.History {
		if report.Searched() {
			best = report
		}
	}
	if best.Searched() {
		resume := best
		resume.TimeMS, resume.Nodes = max(best.TimeMS, saved.Latest.TimeMS), max(best.Nodes, saved.Latest.Nodes)
		request.Resume, request.Continue = &resume, true
	}
	search, err := s.newSearch(request, saved.Started)
	if err != nil {
		return err
	}
	if saved.Latest.Type == api.Result {
		search.stop()
		search.publish(saved.Latest)
		s.searches[request.ID] = search
		return nil
	}
	search.history, search.best, search.revived = saved.History, best, true
	s.config.Logger.Info("resuming a detached search", "id", request.ID, "depth", best.Depth)
	s.launch(search)
	return nil
}

// analyseFile reports the file's progress as updates.
func (s *search) analyseFile() (api.Report, error) {
	began, config, store := time.Now(), s.service.config, s.service.store
	request := s.request
	request.File = new(*request.File)
	var err error
	request.File.Content, err = os.ReadFile(store.inputPath(request.ID))
	if err != nil {
		return s.blank(api.Result), errors.Unwrap(err)
	}
	dir := store.searchDir(request.ID)
	request.ID, request.LeaseMS = "", 0 // each position is a search of its own
	err = config.RunFile(s.stopping, s.service, request, dir, func(progress api.Progress) {
		update := s.blank(api.Update)
		update.File, update.TimeMS = &progress, time.Since(began).Milliseconds()
		s.publish(update)
	})
	result := s.newest()
	result.Type, result.TimeMS = api.Result, time.Since(began).Milliseconds()
	if s.stopping.Err() != nil {
		result.Message, err = "stopped before the end of the file", nil
	}
	return result, err
}

// remembers reports whether the search's result is kept by position, and an
// earlier one shown: it is for analysis of all the moves, on their merits.
func (s *search) remembers() bool {
	request := &s.request
	return s.service.store != nil && request.Priority != api.Game && !request.Whole && request.File == nil &&
		!s.root.narrowed && s.root.mode == swindle.Off
}
