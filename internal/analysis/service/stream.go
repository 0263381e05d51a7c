package service

import (
	"context"
	"io"
	"sync"

	"brethren/internal/api"
)

// stream is one client's place in a search's reports.
type stream struct {
	search  *search
	ctx     context.Context
	cancel  context.CancelFunc
	late    bool // opened after the search was interrupted, so it gets the result and not the cause
	next    int  // the index in the history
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
	case st.version < s.version && (s.latest.Type == api.Update || s.latest.Type == api.Waiting):
		st.version = s.version
		return s.latest, nil, nil
	}
	return report, s.changed, nil
}
