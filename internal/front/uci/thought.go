package uci

import (
	"context"
	"errors"
	"sync"
	"time"

	"brethren/internal/api"
	"brethren/internal/game"
)

// thought is one go, from the command to its one bestmove. It may take several
// attempts, on the shared cluster and the private one in turn.
type thought struct {
	out     *printer
	private *localCluster
	link    *link
	request api.Request
	board   game.Position
	showWDL bool

	stopping context.Context // ends at stop
	stop     context.CancelFunc
	hit      chan struct{} // closed at ponderhit
	finished chan struct{}

	mu    sync.Mutex
	began time.Time  // when the clock started; zero while pondering
	best  api.Report // the last iteration
}

func newThought(request api.Request, began time.Time) *thought {
	t := &thought{request: request, hit: make(chan struct{}), finished: make(chan struct{})}
	t.stopping, t.stop = context.WithCancel(context.Background())
	if !request.Ponder {
		t.began = began
	}
	return t
}

func (t *thought) stopped() bool { return t.stopping.Err() != nil }

// endless reports that only a command will end the search.
func (t *thought) endless() bool {
	_, running := t.elapsed()
	return t.request.Infinite || !running
}

func (t *thought) ponderHit() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.began.IsZero() {
		t.began = time.Now()
		close(t.hit)
	}
}

// elapsed is the time that the move has cost, if its clock is running.
func (t *thought) elapsed() (spent time.Duration, running bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.began.IsZero() {
		return 0, false
	}
	return time.Since(t.began), true
}

// allowance is the time within which the move must be made, if there is one.
func (t *thought) allowance() (time.Duration, bool) {
	ms := t.request.TimeMS
	if clock := t.request.Clock; clock != nil {
		own, _ := clock.Of(t.board.WhiteToMove())
		own -= clock.OverheadMS
		if ms == 0 || own < ms {
			ms = own
		}
	}
	return api.Duration(ms), t.request.TimeMS > 0 || t.request.Clock != nil
}

func (t *thought) bestSoFar() api.Report {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.best
}

func (t *thought) observe(report api.Report) {
	if report.Searched() {
		t.mu.Lock()
		t.best = report
		t.mu.Unlock()
	}
	t.out.report(&report, t.showWDL)
}

func (t *thought) think() {
	defer close(t.finished)
	defer t.stop()
	result, err := t.search()
	if err != nil {
		t.out.fault(err)
		result = t.lastResort()
	}
	if t.endless() { // even where there is nothing to search
		select {
		case <-t.stopping.Done():
		case <-t.hit:
		}
	}
	t.out.bestMove(&result)
}

// search moves between the clusters until one of them gives a result.
func (t *thought) search() (api.Report, error) {
	for remote := t.link != nil && t.link.down() == nil; ; remote = !remote {
		var result api.Report
		var err error
		if remote {
			result, err = t.attempt(t.link.client, newRemoteWatch(t))
		} else {
			result, err = t.searchLocally()
		}
		best := t.bestSoFar()
		switch {
		case err == nil:
			return result, nil
		case t.stopped() && best.Searched():
			return best, nil
		case !remote && !errors.Is(err, errClusterBack):
			return result, err
		case remote && !t.stopped():
			t.link.lose(err)
		}
	}
}

func (t *thought) searchLocally() (api.Report, error) {
	cluster, err := t.private.cluster()
	if err != nil {
		return api.Report{}, err
	}
	return t.attempt(cluster, &localWatch{thought: t})
}

// remainder is the request for what is left of the search.
func (t *thought) remainder() api.Request {
	request := t.request
	request.ID = api.NewID()
	if best := t.bestSoFar(); best.Searched() {
		request.Resume = &best
	}
	spent, running := t.elapsed()
	request.Ponder = !running
	if request.TimeMS > 0 {
		request.TimeMS = max(request.TimeMS-spent.Milliseconds(), 1)
	}
	if request.Clock != nil {
		clock := *request.Clock
		clock.WhiteMS -= spent.Milliseconds()
		clock.BlackMS -= spent.Milliseconds()
		request.Clock = &clock
	}
	if request.None() { // a ponder with no clock, now hit
		request.Infinite = true
	}
	if t.stopped() {
		request.Limits = api.Limits{Depth: 1}
	}
	return request
}

// lastResort is a legal move, where no cluster would search.
func (t *thought) lastResort() api.Report {
	best := t.bestSoFar()
	if moves := t.board.Moves(); !best.Searched() && len(moves) > 0 {
		best.Lines = []api.Line{{Move: t.board.Coordinates(moves[0])}}
	}
	return best
}
