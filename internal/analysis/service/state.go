package service

import (
	"errors"
	"sync"

	"brethren/internal/analysis/store"
	"brethren/internal/api"
)

// state is the state folder. A private cluster opens it only when an analysis first
// needs it, so that an engine which only plays games never does.
type state struct {
	once  sync.Once
	store *store.Store
	err   error
}

// Store returns the open state folder, or why there is none.
func (s *Service) Store() (*store.Store, error) {
	s.state.once.Do(func() { s.state.store, s.state.err = s.openStore() })
	return s.state.store, s.state.err
}

func (s *Service) openStore() (*store.Store, error) {
	if s.config.StateDir == "" {
		return nil, api.Invalidf("this cluster keeps nothing: give it a folder with --state")
	}
	opened, err := store.Open(s.config.StateDir, s.config.Logger)
	if err == nil {
		err = opened.Migrate(!s.config.Private)
		if err != nil {
			opened.Close()
			opened = nil
		}
	}
	if err != nil && s.config.Private {
		s.config.Logger.Warn("results will not be kept", "error", err)
	}
	return opened, err
}

func (s *Service) closeStore() {
	s.state.once.Do(func() { s.state.err = errors.New("the cluster has stopped") })
	if s.state.store != nil {
		s.state.store.Close()
	}
}
