package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"brethren/internal/api"
	"brethren/internal/game/variants"
)

const (
	// tickEvery is how often a growth looks at the workers, its lease and the stop column.
	tickEvery = 500 * time.Millisecond
	// keptChanges bounds a growth's list of changes of the best move.
	keptChanges = 10
)

// ending is a reason to end a growth that is no failure.
type ending string

func (e ending) Error() string { return string(e) }

const (
	errStopped   ending = "stopped"
	errAbandoned ending = "stopped, because its client has gone"
	errTime      ending = "its time is up"
	errPositions ending = "it has searched the positions that were asked for"
	errProven    ending = "the result is proven"
	errExhausted ending = "every line ends in a proven result, a repetition or shuffling"
)

// growth is one run of growing a tree. One goroutine owns its graph and its header.
// Each search has another, which sends one answer.
type growth struct {
	*header
	trees *Trees
	graph *graph
	path  []int64 // from the root to the node below which the tree grows

	ctx  context.Context
	stop context.CancelCauseFunc
	done chan struct{}

	workers   int
	evaluator string
	began     time.Time // as if the runs before a restart had led straight into this one
	lastHeard time.Time // when the last answer came
	answers   chan answer
	searches  sync.WaitGroup
	inFlight  map[int64]bool // by node
	newOnes   int            // of those, the nodes that have their first search

	renewed atomic.Pointer[time.Time]
	// unsaved is the growth's state and message while the database cannot be written.
	unsaved atomic.Pointer[api.Growth]
}

func newGrowth(t *Trees, h *header) *growth {
	gr := &growth{
		header: h, trees: t, graph: newGraph(t.db, h.id),
		done: make(chan struct{}), answers: make(chan answer), inFlight: map[int64]bool{},
	}
	gr.ctx, gr.stop = context.WithCancelCause(t.closing)
	return gr
}

func (gr *growth) renew() { gr.renewed.Store(new(time.Now())) }

func (gr *growth) save() error { return save(gr.trees.db, gr.header, gr.graph) }

func (gr *growth) focus() *node { return gr.graph.node(gr.path[len(gr.path)-1]) }

// run grows the tree until the growth ends, and saves why it did.
func (gr *growth) run() {
	progress := &gr.Growth
	gr.began, gr.lastHeard = time.Now().Add(-api.Duration(progress.TimeMS)), time.Now()
	gr.renew()
	if progress.TotalTimeMS > 0 {
		defer time.AfterFunc(api.Duration(progress.TotalTimeMS-progress.TimeMS), func() { gr.stop(errTime) }).Stop()
	}
	cause := gr.grow()
	gr.stop(cause)
	gr.searches.Wait()

	_, orderly := errors.AsType[ending](cause)
	switch closing := errors.Is(cause, errClosing); {
	case closing && gr.Resume:
	case closing:
		progress.State, progress.Message = api.Done, errStopped.Error()
	case orderly:
		progress.State, progress.Message = api.Done, cause.Error()
	default:
		progress.State, progress.Message = api.Errored, cause.Error()
	}
	progress.TimeMS = time.Since(gr.began).Milliseconds()
	if gr.graph.err != nil { // its changes are unsound, but the cause can still be saved
		gr.graph.close()
		gr.graph = newGraph(gr.trees.db, gr.id)
	}
	if err := gr.save(); err != nil {
		progress.State, progress.Message = api.Errored, fmt.Sprintf("%v; the last searches are lost", err)
		gr.unsaved.Store(progress)
	} else {
		gr.unsaved.Store(nil)
	}
	if progress.State == api.Errored {
		gr.trees.config.Logger.Warn("a tree's growth has failed", "tree", gr.name, "error", progress.Message)
	}
}

// grow keeps the workers supplied, and returns the reason for its end. Each answer
// is committed before the next is awaited, so a kill loses only the searches in flight.
func (gr *growth) grow() error {
	ticker := time.NewTicker(tickEvery)
	defer ticker.Stop()
	gr.tick()
	for unsaved := true; ; {
		if gr.ctx.Err() != nil {
			return context.Cause(gr.ctx)
		}
		full := gr.unsaved.Load() != nil
		if !full {
			gr.launch()
		}
		if gr.graph.err != nil {
			return gr.graph.err
		}
		if unsaved || full {
			gr.checkpoint()
		}
		switch stillFull := gr.unsaved.Load() != nil; {
		case full && !stillFull:
			continue
		case !stillFull && len(gr.inFlight) == 0:
			return gr.whyIdle()
		}
		select {
		case <-gr.ctx.Done():
		case <-ticker.C:
			unsaved = gr.tick()
		case first := <-gr.answers:
			if err := gr.takeAll(first); err != nil {
				return err
			}
			unsaved = true
		}
	}
}

// checkpoint saves the tree. If it cannot, as on a full disk, the growth waits with
// its results in memory, and tries again at every tick.
func (gr *growth) checkpoint() {
	gr.Growth.TimeMS = time.Since(gr.began).Milliseconds()
	err := gr.save()
	if err == nil {
		gr.unsaved.Store(nil)
	} else if gr.unsaved.Swap(&api.Growth{State: api.Queued, Message: fmt.Sprintf("%v; trying again", err)}) == nil {
		gr.trees.config.Logger.Warn("cannot save a tree; trying again", "tree", gr.name, "error", err)
	}
}

func (gr *growth) whyIdle() ending {
	switch {
	case gr.Growth.Limit > 0 && gr.Growth.Positions >= gr.Growth.Limit:
		return errPositions
	case !gr.focus().open():
		return errProven
	}
	return errExhausted
}

// tick looks at what lies outside the growth, and reports whether its record should be saved.
func (gr *growth) tick() (changed bool) {
	var stop bool
	_ = gr.trees.db.QueryRow(`SELECT stop FROM trees WHERE id = ?`, gr.id).Scan(&stop) // the next tick asks again
	if stop {
		gr.stop(errStopped)
	}
	if gr.LeaseMS > 0 && time.Since(*gr.renewed.Load()) > api.Duration(gr.LeaseMS) {
		gr.stop(errAbandoned)
	}
	status, err := gr.trees.config.Cluster.Status(gr.ctx)
	if err != nil {
		return false // the searches notice an outage
	}
	gr.workers, _ = status.Ready()
	gr.evaluator = status.Evaluator
	gr.announce()
	progress := &gr.Growth
	state, message := api.Running, gr.obstacle(&status)
	if message != "" {
		state = api.Queued
	}
	const clockEvery = 5 * time.Second // while searches take longer
	changed = message != progress.Message || time.Since(gr.began)-api.Duration(progress.TimeMS) > clockEvery
	progress.State, progress.Message = state, message
	return changed
}

// announce tells the cluster's metrics how many positions the growth still wants searched.
func (gr *growth) announce() {
	const withoutLimit = 1000
	left := withoutLimit
	if gr.Growth.Limit > 0 {
		left = max(0, gr.Growth.Limit-gr.Growth.Positions)
	}
	_ = gr.trees.config.Cluster.Announce(gr.ctx, api.Demand{ID: fmt.Sprint("tree-", gr.id), Positions: left})
}

// obstacle says why the growth gets no worker, or "".
func (gr *growth) obstacle(status *api.Status) string {
	if gr.workers == 0 {
		return api.WhyNoWorkers(status.Problem)
	}
	for _, search := range status.Searches {
		if search.State == api.Running && search.FileName == "" && time.Since(gr.lastHeard) > 2*time.Second {
			return fmt.Sprintf("the cluster is busy with the search %s (%s priority)", search.ID, search.Priority)
		}
	}
	return ""
}

// takeAll takes in an answer and any others that have come, to be saved together.
func (gr *growth) takeAll(a answer) error {
	for more := true; more; {
		if err := gr.take(a); err != nil {
			return err
		}
		select {
		case a = <-gr.answers:
		default:
			more = false
		}
	}
	return nil
}

// take puts a search's result into the tree.
func (gr *growth) take(a answer) error {
	if a.err != nil {
		return a.err
	}
	g, progress := gr.graph, &gr.Growth
	if a.searched {
		if err := gr.acceptEngine(a.engine); err != nil {
			return err
		}
		progress.Searches++
		progress.Nodes += a.nodes
	}
	delete(gr.inFlight, a.id)
	gr.lastHeard = time.Now()
	if n := g.node(a.id); n.state == unsearched {
		g.recordFirst(n, a.line)
		gr.newOnes--
		progress.Positions++
	} else {
		g.recordNext(n, a.line, a.child)
	}
	best := gr.bestMove()
	if best != nil && progress.Best != nil && best.Move != progress.Best.Move {
		progress.Changes = append(progress.Changes[max(len(progress.Changes)-keptChanges+1, 0):], *best)
	}
	progress.Best = best
	return nil
}

// acceptEngine records who has scores in the tree, and refuses a second engine unless the user allows it.
func (gr *growth) acceptEngine(engine string) error {
	if !slices.Contains(gr.Engines, engine) {
		if len(gr.Engines) > 0 && !gr.MixEngines {
			return fmt.Errorf("the tree has the scores of %s, and %s has searched now: choose the engine with --engine, or give --mix-engines",
				api.Printable(gr.Engines[0]), api.Printable(engine))
		}
		gr.Engines = append(gr.Engines, engine)
	}
	gr.Settings.Engine, gr.Engine = engine, engine
	if engine == api.OwnEngine && gr.evaluator != "" && gr.evaluator != gr.Evaluator {
		if gr.Evaluator != "" {
			gr.Growth.Warnings = append(gr.Growth.Warnings,
				fmt.Sprintf("the tree's earlier scores are from the network %s, and the new ones from %s", gr.Evaluator, gr.evaluator))
		}
		gr.Evaluator = gr.evaluator
	}
	return nil
}

// bestMove is the best move where the tree grows, or nil if that has no search yet.
func (gr *growth) bestMove() *api.BestMove {
	n := gr.focus()
	if n.state != searched {
		return nil
	}
	choices := gr.graph.choices(n)
	if len(choices) == 0 {
		return nil // a read has failed
	}
	best := &api.BestMove{Move: choices[0].move, Score: variants.Score(choices[0].value.score), Positions: gr.Growth.Positions}
	if last := gr.Growth.Best; last != nil && last.Move == best.Move {
		best.SAN = last.SAN
	} else if board, err := gr.rules.open(n.fen); err == nil {
		_, san := notate(board, []string{best.Move})
		best.SAN = cmp.Or(san...)
	}
	return best
}
