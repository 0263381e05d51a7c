package store

import (
	"database/sql"
	"maps"
	"slices"
	"sync"
	"time"
)

const (
	// writePause lets writes gather, so that a burst of them costs one transaction.
	writePause = 100 * time.Millisecond
	retryPause = time.Second
)

// queue holds what has not been written yet. Readers look here as well as in the database.
type queue struct {
	writing sync.Mutex // held for a whole Flush

	mu       sync.Mutex
	results  []*Result
	searches map[string]*Search
	failure  error // of the last Flush

	wake, quit, gone chan struct{}
}

func (s *Store) startWriter() {
	s.searches = map[string]*Search{}
	s.wake, s.quit, s.gone = make(chan struct{}, 1), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(s.gone)
		for failing := false; ; {
			select {
			case <-s.quit:
				return
			case <-s.wake:
			}
			err, pause := s.Flush(), writePause
			if err != nil {
				pause = retryPause
				s.wakeWriter()
			}
			if err != nil && !failing {
				s.logger.Warn("cannot write to the state folder; results stay in memory until it works again", "folder", s.dir, "error", err)
			}
			failing = err != nil
			select {
			case <-s.quit:
			case <-time.After(pause):
			}
		}
	}()
}

func (s *Store) stopWriter() {
	close(s.quit)
	<-s.gone
}

func (s *Store) wakeWriter() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// Flush writes all that is waiting. After an error it is still waiting, and the
// store keeps trying.
func (s *Store) Flush() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	results, searches := slices.Clone(s.results), maps.Clone(s.searches)
	s.mu.Unlock()
	if len(results)+len(searches) == 0 {
		return nil
	}
	err := s.transact(func(tx *sql.Tx) error {
		for _, result := range results {
			if err := writeResult(tx, result); err != nil {
				return err
			}
		}
		for _, search := range searches {
			if err := writeSearch(tx, search); err != nil {
				return err
			}
		}
		return nil
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure = err
	if err != nil {
		return err
	}
	for _, result := range results {
		result.written = true
	}
	s.results = slices.DeleteFunc(s.results, func(result *Result) bool { return result.written })
	maps.DeleteFunc(s.searches, func(id string, search *Search) bool { return searches[id] == search })
	return nil
}

// Unsaved returns the error that keeps a search's latest record from the disk, or nil.
func (s *Store) Unsaved(id string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.searches[id] == nil {
		return nil
	}
	return s.failure
}
