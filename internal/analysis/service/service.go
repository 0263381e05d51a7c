package service

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"slices"
	"sync"
	"time"

	"brethren/coordinator"
	"brethren/internal/analysis/store"
	"brethren/internal/api"
)

// How many ended searches stay in memory. Detached ones always do.
const (
	KeptResults   = 1000
	keptHistories = 32 // with their iterations
)

// Config describes a Service.
type Config struct {
	Coordinator *coordinator.Coordinator
	// StateDir keeps detached searches and finished results. "" keeps nothing.
	StateDir string
	// Private says that other processes may use the folder too, and that a coordinator
	// among them owns its detached searches. This service then keeps only results.
	Private bool
	Version string
	Logger  *slog.Logger
	// RunFile analyses a request's file into the file "output" in dir. Called
	// again, it goes on from what is there.
	RunFile func(ctx context.Context, cluster api.Cluster, request api.Request, dir string, progress func(api.Progress)) error
}

// Service is the api.Cluster in this process.
type Service struct {
	config  Config
	state   state
	records *store.Store // of detached searches; nil if they are not kept
	runners sync.WaitGroup
	demands demands

	mu       sync.Mutex
	closed   bool
	searches map[string]*search
	live     int // searches that have not ended, other than games
	games    int
	files    int       // of the live ones
	ended    []*search // oldest first
}

var _ api.Cluster = (*Service)(nil)

// New starts a service, and with it the detached searches that had not ended.
func New(config Config) (*Service, error) {
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	s := &Service{config: config, searches: map[string]*search{}}
	if config.StateDir == "" || config.Private {
		return s, nil
	}
	var err error
	s.records, err = s.Store()
	if err != nil {
		return nil, err
	}
	records, err := s.records.Searches()
	if err != nil {
		s.closeStore()
		return nil, fmt.Errorf("reading the detached searches: %w", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, record := range records {
		if err := s.revive(record); err != nil {
			config.Logger.Warn("cannot resume a detached search", "id", record.Request.ID, "error", err)
		}
	}
	return s, nil
}

// Close saves the detached searches and ends every stream without a
// result, so that clients resume. Call it before closing the coordinator.
func (s *Service) Close() {
	s.mu.Lock()
	s.closed = true
	for _, search := range s.searches {
		search.interrupt(errClosing)
	}
	s.mu.Unlock()
	s.runners.Wait()
	s.closeStore()
}

var errClosing = api.Errorf(api.Unreachable, "the coordinator is shutting down")

// Start implements api.Cluster.
func (s *Service) Start(ctx context.Context, request api.Request) (api.Stream, error) {
	var stream api.Stream
	err := s.start(request, func(search *search) { stream = search.follow(ctx) })
	return stream, err
}

// Launch starts a search with no stream. Unless the request has a lease of its
// own, the search lives for leaseMS after it was last asked about.
func (s *Service) Launch(request api.Request, leaseMS int64) (id string, err error) {
	err = s.start(request, func(search *search) {
		id = search.request.ID
		search.allowPolling(api.Duration(leaseMS))
	})
	return id, err
}

var idPattern = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,63}$`)

// start joins or makes the request's search. It calls attach first, so that the
// search has a client before it can end.
func (s *Service) start(request api.Request, attach func(*search)) error {
	request.ID = cmp.Or(request.ID, api.NewID())
	if !idPattern.MatchString(request.ID) {
		return api.Invalidf("an id has at most 64 lower-case letters, digits and dashes")
	}
	fresh, err := s.newSearch(request, time.Now())
	if err == nil {
		err = fresh.runner.CheckEngine()
	}
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch old := s.searches[request.ID]; {
	case s.closed:
		return errClosing
	case old != nil && !old.isSameRequest(fresh):
		return api.Errorf(api.Conflict, "the id %s is taken by another request", request.ID)
	case old != nil && old.interruption() == nil:
		attach(old)
		return nil
	}
	if err := s.checkRoom(fresh); err != nil {
		return err
	}
	if err := fresh.prepare(); err != nil {
		return err
	}
	attach(fresh)
	s.launch(fresh)
	return nil
}

// checkRoom needs s.mu.
func (s *Service) checkRoom(fresh *search) error {
	switch {
	case *s.queueOf(fresh) >= api.MaxSearches:
		return api.Errorf(api.Busy, "the queue is full, with %d searches", api.MaxSearches)
	case fresh.request.File != nil && s.files >= api.MaxFiles:
		return api.Errorf(api.Busy, "the queue is full, with %d files", s.files)
	}
	return nil
}

// launch needs s.mu.
func (s *Service) launch(search *search) {
	s.searches[search.request.ID] = search
	s.count(search, 1)
	search.runner.Order = s.orderOf(search)
	s.runners.Go(func() {
		search.run()
		s.retire(search)
	})
}

// queueOf returns the count that limits a search. Games have their own, so analysis never crowds one out.
func (s *Service) queueOf(search *search) *int {
	if search.request.Priority == api.Game {
		return &s.games
	}
	return &s.live
}

func (s *Service) count(search *search, change int) {
	*s.queueOf(search) += change
	if search.request.File != nil {
		s.files += change
	}
}

// retire moves a search to the ended ones, and forgets the oldest. The positions
// of a file are too many to keep, and are forgotten at once.
func (s *Service) retire(ended *search) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count(ended, -1)
	if ended.request.Whole && !ended.request.Detach && !ended.isPolled() {
		s.forget(ended)
		return
	}
	s.ended = append(s.ended, ended)
	if n := len(s.ended); n > keptHistories {
		s.ended[n-1-keptHistories].dropHistory()
	}
	if len(s.ended) > KeptResults {
		if !s.ended[0].request.Detach {
			s.forget(s.ended[0])
		}
		s.ended = slices.Delete(s.ended, 0, 1)
	}
}

func (s *Service) forget(search *search) {
	if s.searches[search.request.ID] == search {
		delete(s.searches, search.request.ID)
	}
}

// find also renews the search's lease.
func (s *Service) find(id string) (*search, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.findLocked(id)
}

func (s *Service) findLocked(id string) (*search, error) {
	search := s.searches[id]
	switch {
	case s.closed:
		return nil, errClosing
	case search == nil:
		return nil, api.Errorf(api.NotFound, "no search has the id %.70q", id)
	}
	search.renew()
	return search, nil
}

// Attach implements api.Cluster.
func (s *Service) Attach(ctx context.Context, id string) (api.Stream, error) {
	search, err := s.find(id)
	if err != nil {
		return nil, err
	}
	return search.follow(ctx), nil
}

// Stop implements api.Cluster. It returns once the search has its result, with an
// error if that could not be written to disk.
func (s *Service) Stop(ctx context.Context, id string) error {
	search, err := s.find(id)
	if err != nil {
		return err
	}
	search.stop()
	select {
	case <-search.done:
		return search.unsaved()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// PonderHit implements api.Cluster.
func (s *Service) PonderHit(_ context.Context, id string) error {
	search, err := s.find(id)
	if err != nil {
		return err
	}
	if !search.request.Ponder {
		return api.Invalidf("the search %s is not pondering", id)
	}
	search.runner.PonderHit()
	return nil
}

// Latest implements api.Cluster.
func (s *Service) Latest(_ context.Context, id string) (api.Report, error) {
	search, err := s.find(id)
	if err != nil {
		return api.Report{}, err
	}
	report := search.newest()
	if err := search.unsaved(); err != nil {
		report.Message = err.Error()
	}
	return report, nil
}

// Searches implements api.Cluster.
func (s *Service) Searches(context.Context) ([]api.Summary, error) {
	return s.summaries(func(*search) bool { return true }), nil
}

func (s *Service) summaries(wanted func(*search) bool) []api.Summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	list := []api.Summary{}
	for _, search := range s.searches {
		if wanted(search) && (!search.request.Whole || search.request.Detach) {
			list = append(list, search.summary())
		}
	}
	slices.SortFunc(list, func(a, b api.Summary) int { return a.Started.Compare(b.Started) })
	return list
}

// Output implements api.Cluster.
func (s *Service) Output(_ context.Context, id string, to io.Writer) error {
	search, err := s.find(id)
	if err != nil {
		return err
	}
	if search.request.File == nil {
		return api.Invalidf("the search %s is of a position, not a file", id)
	}
	return s.records.CopyOutput(id, to)
}
