package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"brethren/coordinator"
	"brethren/internal/analysis/trace"
	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/game/variants"
)

var priorities = map[api.Priority]coordinator.Priority{
	api.Background: coordinator.Background, api.Interactive: coordinator.Interactive, api.Game: coordinator.Game,
}

// run takes a search from its start to its result.
func (s *search) run() {
	defer s.stop()
	endCheckpoints := s.keepCheckpoints()
	result, err := s.find()
	if errors.Is(err, coordinator.ErrClosed) {
		s.interrupt(errClosing)
	}
	if err != nil {
		result.Error = err.Error()
	}
	if s.remembers() && result.Searched() {
		s.service.store.keepResult(s.root, result)
	}
	endCheckpoints(result)
	s.publish(result)
}

func (s *search) find() (api.Report, error) {
	if s.request.File != nil {
		return s.analyseFile()
	}
	if len(s.root.moves) == 0 {
		result := s.blank(api.Result)
		result.Outcome = variants.Outcome(s.root.board)
		return result, nil
	}
	r := &runner{search: s}
	resume := s.root.progressOf(s.request.Resume)
	if resume != nil && s.request.Continue {
		r.spent.TimeMS, r.spent.Nodes = max(s.request.Resume.TimeMS, 0), s.request.Resume.Nodes
	}
	if !s.revived {
		r.open(resume)
	}
	limits := s.root.limitsOf(&s.request, &r.spent)
	if s.root.mode != swindle.Off {
		return r.swindle(limits, resume)
	}
	result, err := r.ordinary(limits, resume)
	report := r.convert(&result)
	if s.request.Trace {
		report.Trace = trace.JSON(result.Trace, s.root.board)
	}
	return report, err
}

// runner searches a position, in one or more of the coordinator's searches.
type runner struct {
	*search
	spent     api.Report // the time and counts of those before the present one
	evaluator string
}

// open publishes what is known before any worker starts.
func (r *runner) open(resume *game.Progress) {
	for _, warning := range r.root.warnings {
		r.warn(warning)
	}
	if r.remembers() {
		if earlier, ok := r.service.store.earlier(r.root); ok {
			earlier.Type, earlier.ID, earlier.FEN = api.Earlier, r.request.ID, r.root.fen
			r.publish(earlier)
		}
	}
	if resume != nil {
		known := coordinator.Report{Kind: coordinator.Iteration}
		known.Progress, known.SelDepth = *resume, r.request.Resume.SelDepth
		r.publish(r.convert(&known))
	}
}

// ordinary runs one search on the coordinator, and publishes all but its result.
func (r *runner) ordinary(limits game.Limits, resume *game.Progress) (coordinator.Report, error) {
	running, err := r.service.config.Coordinator.Search(coordinator.Request{
		Setup: r.root.setup, Moves: r.root.moves, MultiPV: min(r.request.MultiPV, len(r.root.moves)), Limits: limits,
		Priority: priorities[r.request.Priority], Whole: r.request.Whole, Resume: resume, Trace: r.request.Trace,
	})
	if err != nil {
		return coordinator.Report{Kind: coordinator.Result}, err
	}
	r.mu.Lock()
	r.running = running
	r.mu.Unlock()
	var settled []game.Line
	for stop, hit := r.stopping.Done(), r.hit; ; {
		select {
		case <-stop:
			stop = nil
			running.Stop()
		case <-hit:
			hit = nil
			running.PonderHit()
		case report := <-running.Reports():
			switch report.Kind {
			case coordinator.Result:
				report.Lines = inOrder(report.Lines, settled)
				return report, report.Err
			case coordinator.Iteration:
				settled = report.Lines
			}
			r.publish(r.convert(&report))
		}
	}
}

// inOrder returns a stopped search's lines, some of which may be a ply deeper
// than the rest. Where that leaves them out of order, the last iteration's stand.
func inOrder(lines, settled []game.Line) []game.Line {
	if settled == nil || slices.IsSortedFunc(lines, func(a, b game.Line) int { return cmp.Compare(b.Score, a.Score) }) {
		return lines
	}
	return settled
}

// swindle gives the ordinary search its share, then studies the opponent's mistakes.
func (r *runner) swindle(limits game.Limits, resume *game.Progress) (api.Report, error) {
	first, err := r.ordinary(swindle.SearchLimits(limits), resume)
	if err != nil || first.Depth == 0 {
		return r.convert(&first), err
	}
	began := time.Now()
	task := swindle.Task{
		Setup: r.root.setup, Moves: r.root.moves, Mode: r.root.mode, Mistakes: r.root.mistakes, Limits: limits,
		Searched: first.Progress, Nodes: first.Nodes, Elapsed: r.onClock(first.Elapsed),
	}
	study := func(ctx context.Context, question []byte) ([]byte, game.Counts, error) {
		return r.service.config.Coordinator.Study(ctx, r.root.setup, question, priorities[r.request.Priority])
	}
	choice, err := swindle.Choose(r.stopping, study, task, func(choice swindle.Choice) {
		r.publish(r.convertChoice(api.Update, first, &choice, time.Since(began)))
	})
	if err != nil {
		r.warn(err.Error()) // the choice still has the ordinary search's move
	}
	result := r.convertChoice(api.Result, first, &choice, time.Since(began))
	switch {
	case !limits.Infinite || r.stopping.Err() != nil:
	case choice.Winning:
		r.spent = result
		last, err := r.ordinary(limits, &first.Progress)
		return r.convert(&last), err
	default:
		<-r.stopping.Done()
	}
	return result, nil
}

// onClock is how much of a search's time came after any ponder hit.
func (r *runner) onClock(elapsed time.Duration) time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.hitAt.IsZero() {
		return elapsed
	}
	return time.Since(r.hitAt)
}
