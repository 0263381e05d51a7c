package coordinator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Search is a handle on a queued or running search.
type Search struct {
	coordinator *Coordinator
	id          uint64
	reports     chan Report
	priority    Priority
	submitted   time.Time // zero once the first line has been timed
}

// Search queues a search. It waits for workers if there are none, but a search with the priority Game
// still ends on time.
func (c *Coordinator) Search(request Request) (*Search, error) {
	if err := c.check(&request); err != nil {
		return nil, err
	}
	room, submitted := int(game.MaxDepth)+32, time.Now()
	if request.Whole || request.Question != nil {
		room, submitted = 8, time.Time{}
	}
	s := &Search{coordinator: c, reports: make(chan Report, room), priority: request.Priority, submitted: submitted}
	if !c.call(func() {
		c.lastID++
		s.id, c.searches[c.lastID] = c.lastID, s
		c.scheduler.Submit(s.id, request)
	}) {
		return nil, ErrClosed
	}
	return s, nil
}

func (c *Coordinator) check(request *Request) error {
	if len(request.Moves) == 0 && request.Question == nil {
		return errors.New("there is no move to search")
	}
	setup := wire.Encode(&wire.Plan{Roots: []wire.Root{{Setup: request.Setup}}})
	if len(setup) > c.batchBytes() || wire.Decode(setup, &wire.Plan{}) != nil {
		return fmt.Errorf("the position and its %d moves are too large to send to workers", len(request.Setup.Moves))
	}
	if err := request.Ranking.Check(request.Moves); err != nil {
		return err
	}
	if request.Resume != nil {
		if err := split.CheckProgress(request.Resume, request.Moves); err != nil {
			return fmt.Errorf("resuming: %w", err)
		}
	}
	return nil
}

// Reports gives the search's reports, and is closed after its Result. A reader
// that falls far behind misses some, but never the Result.
func (s *Search) Reports() <-chan Report { return s.reports }

// deliver passes a report on without waiting, and reports whether it was the last.
func (s *Search) deliver(report Report) bool {
	if observe := s.coordinator.config.OnFirstLine; observe != nil && !s.submitted.IsZero() && len(report.Lines) > 0 {
		observe(s.priority, time.Since(s.submitted))
		s.submitted = time.Time{}
	}
	if report.Kind == Result {
		s.reports <- report
		close(s.reports)
	} else if len(s.reports) < cap(s.reports)-1 {
		s.reports <- report
	}
	return report.Kind == Result
}

// Wait skips the other reports and returns the Result. It stops the search if ctx ends.
func (s *Search) Wait(ctx context.Context) (result Report) {
	defer context.AfterFunc(ctx, s.Stop)()
	for result = range s.reports {
		continue
	}
	return result
}

// Stop ends the search with the best lines found so far.
func (s *Search) Stop() { s.coordinator.call(func() { s.coordinator.scheduler.Stop(s.id) }) }

// PonderHit puts a pondering search on the clock.
func (s *Search) PonderHit() { s.coordinator.call(func() { s.coordinator.scheduler.PonderHit(s.id) }) }

// Tree describes who searches what. It is empty once the search has ended.
func (s *Search) Tree() (tree Tree) {
	s.coordinator.call(func() { tree = s.coordinator.scheduler.Tree(s.id) })
	return tree
}

// Study sends a swindle's question to the job.Studier of one worker: one of those in prefer, if any is
// ready. Studies run in parallel on different workers. The counts are valid even if ctx ends first.
func (c *Coordinator) Study(ctx context.Context, setup game.Setup, question []byte, priority Priority, prefer ...string) ([]byte, game.Counts, error) {
	if len(question) == 0 {
		return nil, game.Counts{}, errors.New("there is no question")
	}
	s, err := c.Search(Request{Setup: setup, Question: question, Priority: priority, Engine: OwnEngine, Prefer: prefer})
	if err != nil {
		return nil, game.Counts{}, err
	}
	result := s.Wait(ctx)
	if result.Err != nil && ctx.Err() != nil {
		result.Err = ctx.Err()
	}
	return result.Answer, result.Counts, result.Err
}
