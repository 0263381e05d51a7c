package service

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"brethren/internal/analysis/store"
	"brethren/internal/api"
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
		s.runner.Warn("this coordinator has no --state, so the search would not survive its restart")
		return nil
	}
	err := store.Create(&s.request)
	if err != nil {
		return fmt.Errorf("keeping a detached search: %w", err)
	}
	if file != nil {
		s.request.File = new(*file)
		s.request.File.Content = nil // it is read back only while it runs
	}
	return store.Save(s.checkpoint())
}

func (s *search) checkpoint() store.Search {
	s.mu.Lock()
	defer s.mu.Unlock()
	return store.Search{Request: s.request, Started: s.started, History: slices.Clone(s.history), Latest: s.latest}
}

// keepCheckpoints saves a detached search until end is called with its result,
// which is on disk before any client hears of it.
func (s *search) keepCheckpoints() (end func(result api.Report)) {
	if s.service.store == nil || !s.request.Detach {
		return func(api.Report) {}
	}
	save := func(saved store.Search) {
		if err := s.service.store.Save(saved); err != nil {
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
func (s *Service) revive(saved store.Search) error {
	var resumer api.Resumer
	for _, report := range append(slices.Clone(saved.History), saved.Latest) {
		resumer.Note(report)
	}
	request := resumer.Resume(saved.Request, api.Duration(max(saved.Latest.TimeMS, resumer.Best.TimeMS)))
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
	search.history, search.revived = saved.History, true
	s.config.Logger.Info("resuming a detached search", "id", request.ID, "depth", resumer.Best.Depth)
	s.launch(search)
	return nil
}

// analyseFile reports the file's progress as updates.
func (s *search) analyseFile() (api.Report, error) {
	began, config, store := time.Now(), s.service.config, s.service.store
	request := s.request
	request.File = new(*request.File)
	var err error
	request.File.Content, err = os.ReadFile(store.InputPath(request.ID))
	if err != nil {
		return s.runner.Blank(api.Result), errors.Unwrap(err)
	}
	dir := store.SearchDir(request.ID)
	request.ID, request.LeaseMS = "", 0 // each position is a search of its own
	err = config.RunFile(s.stopping, s.service, request, dir, func(progress api.Progress) {
		update := s.runner.Blank(api.Update)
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
