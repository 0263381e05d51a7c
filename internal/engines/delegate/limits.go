package delegate

import (
	"context"
	"errors"
	"strconv"
	"sync"
	"time"

	"brethren/internal/engines/uciclient"
	"brethren/internal/game"
	"brethren/internal/parallel/split"
)

const (
	// An engine is asked to stop once it has been silent for Config.Patience, and for silenceFactor times
	// as long as it had searched before. If it answers within as long again, it searches on. If not, it has
	// hung. isready would be gentler, but some engines answer it only after the search.
	defaultPatience = 4 * time.Second
	silenceFactor   = 4
	// retryPatience multiplies the patience after a restart, for an engine that loads much before it speaks.
	retryPatience = 4
	// startTime is how long a stop waits for the engine's first words. Some engines miss an earlier one.
	startTime = 200 * time.Millisecond
	// nodeSlack, and an eighth, is how far past a node limit an engine may go and still count as obeying it.
	nodeSlack = 2048
)

// Why an engine was told to stop.
var (
	errLimit  = errors.New("a limit is reached")
	errSilent = errors.New("the engine is silent")
	errAgain  = errors.New("the engine needs another command")
)

// think runs one go command, and stops the engine at the task's limits or when onInfo gives a reason. stop
// is that reason, or nil if the engine finished by itself. The limits hold once the search has a line.
//
// Engines tell their nodes only now and then. With estimate, the count between two of their reports follows
// from their speed so far.
func (s *search) think(ctx context.Context, command uciclient.Search, lines int, estimate bool, onInfo func(uciclient.Info) error) (result uciclient.Result, stop, err error) {
	process := s.engine.process
	if process.HasOption("MultiPV") {
		if err := process.SetOption("MultiPV", strconv.Itoa(lines)); err != nil {
			return result, nil, err
		}
	}
	if ctx.Err() != nil {
		return result, ctx.Err(), nil
	}
	running, halt := context.WithCancelCause(context.WithoutCancel(ctx))
	defer halt(nil)
	spoke := make(chan struct{})
	speak := sync.OnceFunc(func() { close(spoke) })
	defer speak()
	haltSoon := func(cause error) {
		select {
		case <-spoke:
		case <-time.After(startTime):
		}
		halt(cause)
	}
	defer context.AfterFunc(ctx, func() { haltSoon(ctx.Err()) })()
	limit := time.AfterFunc(split.Forever, func() { haltSoon(errLimit) })
	silence := time.AfterFunc(split.Forever, func() { halt(errSilent) })
	defer limit.Stop()
	defer silence.Stop()

	before, nodesDue := s.counts, split.Forever
	arm := func(newCount bool) {
		elapsed, most := time.Since(s.start), s.task.Limits.Nodes
		silence.Reset(max(s.patience, silenceFactor*elapsed))
		if !limit.Stop() {
			return // the engine is being stopped, so a report that was on its way must not move nodesDue
		}
		if estimate && newCount && most > 0 && s.counts.Nodes > 0 {
			nodesDue = time.Duration(min(float64(elapsed)*float64(most)/float64(s.counts.Nodes), float64(split.Forever/2)))
		}
		switch {
		case len(s.best.Lines) == 0:
			limit.Reset(split.Forever)
		case s.budget.Spent(elapsed, s.counts.Nodes):
			halt(errLimit)
		default:
			limit.Reset(min(s.budget.Deadline(), nodesDue) - elapsed)
		}
	}
	arm(false)
	command.StopTimeout = s.patience
	command.OnInfo = func(info uciclient.Info) {
		speak()
		newCount := before.Nodes+info.Nodes > s.counts.Nodes
		if newCount {
			s.counts.Nodes = before.Nodes + info.Nodes
			s.counts.Add(game.Counts{SelDepth: info.SelDepth})
			s.counts.TablebaseHits = max(s.counts.TablebaseHits, before.TablebaseHits+info.TablebaseHits)
			s.observe(split.EngineUpdate{Counts: s.counts})
		}
		if cause := onInfo(info); cause != nil {
			halt(cause)
		}
		arm(newCount)
	}
	result, err = process.Go(running, command)
	stop = context.Cause(running)
	if time.Since(s.start) >= nodesDue && errors.Is(stop, errLimit) {
		s.counts.Nodes = max(s.counts.Nodes, s.task.Limits.Nodes)
		s.observe(split.EngineUpdate{Counts: s.counts})
	}
	if errors.Is(stop, errSilent) && err == nil {
		// An engine that falls silent twice at one depth has nothing more to search, and waits for a stop.
		s.over, s.silentAt = s.silentAt == s.best.Depth, s.best.Depth
	}
	if err != nil && errors.Is(stop, errLimit) {
		s.over = true // it failed only to say bestmove
	}
	return result, stop, err
}
