package tree

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"brethren/internal/api"
	"brethren/internal/game/variants"
)

// retryEvery is the pause before a search that the cluster had no room for is tried again.
const retryEvery = 250 * time.Millisecond

// task is one search of a node, with all that its goroutine needs.
type task struct {
	id      int64
	fen     string
	expand  string // the move that gets its own position, or "" in a first search
	exclude []string
}

// answer is the end of a task.
type answer struct {
	id    int64
	line  line
	child position // that the expanded move leads to

	searched bool // false if no move was left to search
	engine   string
	nodes    uint64
	err      error
}

func (gr *growth) limits() api.Limits {
	return api.Limits{TimeMS: gr.Settings.TimeMS, Depth: gr.Settings.Depth, Nodes: gr.Settings.Nodes}
}

// capacity keeps a few searches queued, so that no worker waits while the tree is
// saved. More would be chosen on older scores. Until the first answer has named the
// tree's engine, searches could go to different engines, so there is only one.
func (gr *growth) capacity() int {
	if gr.Engine == "" {
		return 1
	}
	return gr.workers + gr.workers/4 + 1
}

// candidates yields the nodes that have a search to make, in the order to make them.
// With onlyRequested, it keeps to the user's own lines.
func (gr *growth) candidates(onlyRequested func() bool) iter.Seq[*node] {
	g := gr.graph
	return func(yield func(*node) bool) {
		for _, id := range gr.path {
			if n := g.node(id); g.searchCost(n, forRequested) != never && !yield(n) {
				return
			}
		}
		for n := range g.leaves(gr.focus(), forRequested) {
			if !yield(n) {
				return
			}
		}
		for n := range g.leaves(gr.focus(), plans[gr.Settings.Side]) {
			if onlyRequested() || !yield(n) {
				return
			}
		}
	}
}

// launch starts the cheapest searches that are not in flight. At the limit on
// positions, it starts only those that let the user's lines count in the scores.
func (gr *growth) launch() {
	if len(gr.inFlight) >= gr.capacity() {
		return
	}
	atLimit := func() bool { return gr.Growth.Limit > 0 && gr.Growth.Positions+gr.newOnes >= gr.Growth.Limit }
	for n := range gr.candidates(atLimit) {
		if gr.inFlight[n.id] || n.state == unsearched && atLimit() {
			continue
		}
		t := task{id: n.id, fen: n.fen, exclude: gr.graph.excluded(n)}
		if n.state == searched {
			t.expand = n.restMove()
		} else {
			gr.newOnes++
		}
		gr.inFlight[n.id] = true
		request := api.Request{Limits: gr.limits(), Engine: gr.Engine, Whole: true, Unkept: true, Priority: api.Background}
		gr.searches.Go(func() {
			a := t.run(gr.ctx, gr.trees.config.Cluster, gr.rules, request)
			if gr.ctx.Err() != nil {
				return // the search may have been cut short
			}
			select {
			case gr.answers <- a:
			case <-gr.ctx.Done():
			}
		})
		if len(gr.inFlight) >= gr.capacity() {
			return
		}
	}
}

func (t *task) run(ctx context.Context, cluster api.Cluster, r rules, request api.Request) answer {
	a := answer{id: t.id, line: noLine}
	board, err := r.open(t.fen)
	if err != nil {
		return answer{err: err}
	}
	if t.expand != "" {
		move, err := board.ParseMove(t.expand)
		if err != nil {
			return answer{err: fmt.Errorf("the tree is damaged at %s: %w", t.fen, err)}
		}
		a.child = r.describe(board.Play(move))
	}
	if len(t.exclude) >= len(board.Moves()) {
		if t.expand != "" {
			return a
		}
		t.exclude = nil // a first search must give the node a score and a move
	}
	request.Position, request.Exclude = r.at(r.describe(board).searched), t.exclude
	report, err := search(ctx, cluster, request)
	if err == nil && slices.Contains(t.exclude, report.Lines[0].Move) {
		err = errors.New("the engine chose a move that it was told to leave out")
	}
	if err != nil {
		return answer{err: fmt.Errorf("searching %s: %w", t.fen, err)}
	}
	best := report.Lines[0]
	a.line = line{variants.GameScore(best.Score), report.Depth, strings.Join(best.PV, " ")}
	a.searched, a.engine, a.nodes = true, report.Engine, report.Nodes
	return a
}

// search returns a result that has a line. It waits while the cluster is full or
// going down, and tries again a few times after a result that came too soon for a score.
func search(ctx context.Context, cluster api.Cluster, request api.Request) (api.Report, error) {
	const tries = 5
	for empty := 0; ; {
		report, err := api.Await(ctx, cluster, request)
		switch kind := api.KindOf(err); {
		case err == nil && !report.Searched():
			empty++
			if empty == tries {
				return report, errors.New("the search ends before it has a score: give it more time")
			}
		case kind != api.Busy && kind != api.Unreachable:
			return report, err
		}
		select {
		case <-ctx.Done():
			return report, ctx.Err()
		case <-time.After(retryEvery):
		}
	}
}
