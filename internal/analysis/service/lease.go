package service

import (
	"time"

	"brethren/internal/api"
)

// leases stop a search whose clients have gone. The search's mutex guards them.
type leases struct {
	clients     int           // open streams
	lease       time.Duration // how long it lives after a client last asked about it; zero for ever
	pollLease   time.Duration // the same, but only while no stream is open
	expiry      *time.Timer
	interrupted error // why it was stopped, if no client asked for that
}

var errAbandoned = api.Errorf(api.Unreachable, "the coordinator stopped the search because its client had gone")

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

// allowPolling lets a client that has no stream keep the search alive by asking about it.
func (s *search) allowPolling(lease time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pollLease = lease + api.Duration(max(s.request.TimeMS, 0)) // a script may sleep for the time that it asked for
	s.renewLocked()
}

func (s *search) isPolled() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pollLease > 0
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

// release counts a stream as closed. The last one stops the search, unless it is detached.
func (s *search) release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.clients--
	if s.clients == 0 && !s.request.Detach {
		s.interruptLocked(errAbandoned)
	}
}
