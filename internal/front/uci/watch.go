package uci

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"brethren/internal/api"
)

// watch decides when to abandon an attempt and switch to the other cluster.
type watch interface {
	// heard takes in a report, or returns why the attempt must be abandoned.
	heard(report *api.Report) error
	// check returns why the attempt is over, or when to be called again.
	check(a *attempt) (time.Duration, error)
}

// How long the shared cluster may be silent: a fraction of the time for the move,
// within bounds, so that enough is left to search on the private cluster.
const (
	timeoutDivisor  = 6
	minTimeout      = 30 * time.Millisecond
	gameTimeout     = 1500 * time.Millisecond
	analysisTimeout = 3 * time.Second
	stopTimeout     = 200 * time.Millisecond
	// moveTimeGrace is how late the result of a search for a fixed time may be.
	moveTimeGrace = 200 * time.Millisecond
)

// remoteWatch gives up on a shared cluster that is silent, late, has no workers, or
// keeps a game waiting.
type remoteWatch struct {
	search    *goSearch
	lastHeard atomic.Pointer[time.Time]
	pinging   atomic.Bool
	waiting   string // why the search waits, if it does
	waitedAt  time.Time
	emptyAt   time.Time // since when the cluster has had no workers, or zero
	stoppedAt time.Time
}

func newRemoteWatch(g *goSearch) *remoteWatch {
	w := &remoteWatch{search: g}
	w.lastHeard.Store(new(time.Now()))
	return w
}

func (w *remoteWatch) heard(report *api.Report) error {
	w.lastHeard.Store(new(time.Now()))
	if report.Type != api.Waiting {
		w.waiting = ""
	} else if w.waiting == "" {
		w.waiting, w.waitedAt = report.Message, time.Now()
	}
	if report.Type != api.Waiting || report.Place > 0 {
		w.emptyAt = time.Time{}
	} else if w.emptyAt.IsZero() {
		w.waiting, w.emptyAt = report.Message, time.Now()
	}
	if report.Type == api.Result && report.Depth == 0 && report.Outcome == "" {
		return errors.New("no worker took the search in time")
	}
	return nil
}

func (w *remoteWatch) check(a *attempt) (time.Duration, error) {
	g, address := w.search, w.search.shared.cluster.Address()
	silence, timeout := time.Since(*w.lastHeard.Load()), analysisTimeout
	allowance, timed := g.allowance()
	if spent, running := g.elapsed(); timed && running {
		deadline := allowance * 9 / 10
		if allowance == api.Duration(g.request.TimeMS) {
			deadline = allowance + moveTimeGrace
		}
		timeout = min(max(deadline/timeoutDivisor, minTimeout), gameTimeout)
		if g.request.Clock == nil {
			timeout = min(deadline, gameTimeout) // no game is lost by waiting
		}
		silence = min(silence, spent)
		if spent > max(deadline, minTimeout) {
			return 0, fmt.Errorf("%s did not answer in time", address)
		}
		if w.waiting != "" && min(time.Since(w.waitedAt), spent) > timeout/2 {
			return 0, errors.New(w.waiting)
		}
	}
	if !w.emptyAt.IsZero() && time.Since(w.emptyAt) > analysisTimeout {
		return 0, errors.New(w.waiting)
	}
	if g.stopped() {
		if w.stoppedAt.IsZero() {
			w.stoppedAt = time.Now()
		}
		silence, timeout = time.Since(w.stoppedAt), min(timeout, stopTimeout)
	}
	if silence > timeout {
		return 0, fmt.Errorf("%s has been silent for %v", address, silence.Round(time.Millisecond))
	}
	if silence > timeout/3 && !w.pinging.Swap(true) {
		a.calls.Go(func() { w.ping(a) })
	}
	return timeout / 8, nil
}

func (w *remoteWatch) ping(a *attempt) {
	defer w.pinging.Store(false)
	if _, err := a.cluster.Latest(a.ctx, a.id); err == nil {
		w.lastHeard.Store(new(time.Now()))
	}
}

var errClusterBack = errors.New("the cluster is back")

const warningPause = 5 * time.Second

// localWatch keeps warning that the cluster is lost, and hands an analysis back
// to it when it returns. A move on the clock is finished here.
type localWatch struct {
	search   *goSearch
	warnedAt time.Time
}

func (*localWatch) heard(*api.Report) error { return nil }

func (w *localWatch) check(*attempt) (time.Duration, error) {
	g := w.search
	if g.shared == nil {
		return time.Hour, nil
	}
	_, timed := g.allowance()
	switch cause := g.shared.down(); {
	case g.stopped():
	case cause == nil && !timed:
		return 0, errClusterBack
	case cause != nil && time.Since(w.warnedAt) > warningPause:
		w.warnedAt = time.Now()
		g.shared.warn(cause)
	}
	return probePause / 2, nil
}
