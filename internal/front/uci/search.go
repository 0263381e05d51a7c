package uci

import (
	"context"
	"errors"
	"sync"
	"time"

	"brethren/internal/api"
	"brethren/internal/game"
)

// goSearch is one go command, up to its bestmove. It may take several
// attempts, on the shared cluster and the private one in turn.
type goSearch struct {
	out     *printer
	private *privateCluster
	shared  *sharedCluster
	request api.Request
	board   game.Position
	showWDL bool

	stopping context.Context // ends at stop
	stop     context.CancelFunc
	hit      chan struct{} // closed at ponderhit
	finished chan struct{}

	mu      sync.Mutex
	began   time.Time // when the clock started; zero while pondering
	resumer api.Resumer
}

func newGoSearch(request api.Request, began time.Time) *goSearch {
	g := &goSearch{request: request, hit: make(chan struct{}), finished: make(chan struct{})}
	g.stopping, g.stop = context.WithCancel(context.Background())
	if !request.Ponder {
		g.began = began
	}
	return g
}

func (g *goSearch) stopped() bool { return g.stopping.Err() != nil }

// needsStop reports that only a command will end the search.
func (g *goSearch) needsStop() bool {
	_, running := g.elapsed()
	return g.request.Infinite || !running
}

func (g *goSearch) ponderHit() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.began.IsZero() {
		g.began = time.Now()
		close(g.hit)
	}
}

// elapsed is the time that the move has cost, if its clock is running.
func (g *goSearch) elapsed() (spent time.Duration, running bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.began.IsZero() {
		return 0, false
	}
	return time.Since(g.began), true
}

// allowance is the time within which the move must be made, if there is one.
func (g *goSearch) allowance() (time.Duration, bool) {
	ms := g.request.TimeMS
	if clock := g.request.Clock; clock != nil {
		own, _ := clock.Of(g.board.WhiteToMove())
		own -= clock.OverheadMS
		if ms == 0 || own < ms {
			ms = own
		}
	}
	return api.Duration(ms), g.request.TimeMS > 0 || g.request.Clock != nil
}

func (g *goSearch) bestSoFar() api.Report {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.resumer.Best
}

func (g *goSearch) observe(report api.Report) {
	g.mu.Lock()
	g.resumer.Note(report)
	g.mu.Unlock()
	g.out.report(&report, g.showWDL)
}

func (g *goSearch) run() {
	defer close(g.finished)
	defer g.stop()
	result, err := g.search()
	if err != nil {
		g.out.error(err)
		result = g.anyLegalMove()
	}
	if g.needsStop() { // even where there is nothing to search
		select {
		case <-g.stopping.Done():
		case <-g.hit:
		}
	}
	g.out.bestMove(&result)
}

// search alternates between the clusters until one of them gives a result.
func (g *goSearch) search() (api.Report, error) {
	remote := g.shared != nil
	if remote {
		if cause := g.shared.down(); cause != nil {
			g.shared.noteFallback(cause)
			remote = false
		}
	}
	for ; ; remote = !remote {
		var result api.Report
		var err error
		if remote {
			result, err = g.attempt(g.shared.cluster, newRemoteWatch(g))
		} else {
			result, err = g.searchLocally()
		}
		best := g.bestSoFar()
		switch {
		case err == nil:
			return result, nil
		case g.stopped() && best.Searched():
			return best, nil
		case !remote && !errors.Is(err, errClusterBack):
			return result, err
		case remote && api.KindOf(err) == api.Invalid:
			// The cluster is well, but refuses this request, as for an engine that it lacks.
			g.out.error(err)
			g.shared = nil
		case remote && !g.stopped():
			g.shared.noteFallback(err)
			g.shared.markDown(err)
		}
	}
}

func (g *goSearch) searchLocally() (api.Report, error) {
	cluster, err := g.private.cluster()
	if err != nil {
		return api.Report{}, err
	}
	return g.attempt(cluster, &localWatch{search: g})
}

// remainder is the request for what is left of the search.
func (g *goSearch) remainder() api.Request {
	spent, running := g.elapsed()
	g.mu.Lock()
	request := g.resumer.Resume(g.request, spent)
	g.mu.Unlock()
	request.ID, request.Ponder = api.NewID(), !running
	if request.None() { // go ponder without a clock, after ponderhit
		request.Infinite = true
	}
	if g.stopped() {
		request.Limits = api.Limits{Depth: 1}
	}
	return request
}

// anyLegalMove returns the best move so far or else any legal one, for when no cluster can search.
func (g *goSearch) anyLegalMove() api.Report {
	best := g.bestSoFar()
	if moves := g.board.Moves(); !best.Searched() && len(moves) > 0 {
		best.Lines = []api.Line{{Move: g.board.Coordinates(moves[0])}}
	}
	return best
}
