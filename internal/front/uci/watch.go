package uci

import (
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"brethren/internal/api"
)

// watch decides when an attempt should give way to the other cluster.
type watch interface {
	// heard takes in a report, or says why it will not do.
	heard(report *api.Report) error
	// check returns why the attempt is over, or when to be called again.
	check(a *attempt) (time.Duration, error)
}

// How long the shared cluster may be silent: a share of the time for the move,
// within bounds, so that enough is left to search here.
const (
	patienceShare    = 6
	leastPatience    = 30 * time.Millisecond
	gamePatience     = 1500 * time.Millisecond
	analysisPatience = 3 * time.Second
	stopPatience     = 200 * time.Millisecond
	// moveTimeGrace is how late the result of a search for a fixed time may be.
	moveTimeGrace = 200 * time.Millisecond
)

// remoteWatch gives up on a shared cluster that is silent, late, or keeps a
// game waiting.
type remoteWatch struct {
	thought   *thought
	lastHeard atomic.Pointer[time.Time]
	pinging   atomic.Bool
	waiting   string // why the search waits, if it does
	waitedAt  time.Time
	stoppedAt time.Time
}

func newRemoteWatch(t *thought) *remoteWatch {
	w := &remoteWatch{thought: t}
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
	if report.Type == api.Result && report.Depth == 0 && report.Outcome == "" {
		return errors.New("no worker took the search in time")
	}
	return nil
}

func (w *remoteWatch) check(a *attempt) (time.Duration, error) {
	t, address := w.thought, w.thought.link.client.Address()
	silence, patience := time.Since(*w.lastHeard.Load()), analysisPatience
	allowance, timed := t.allowance()
	if spent, running := t.elapsed(); timed && running {
		deadline := allowance * 9 / 10
		if allowance == api.Duration(t.request.TimeMS) {
			deadline = allowance + moveTimeGrace
		}
		patience = min(max(deadline/patienceShare, leastPatience), gamePatience)
		if t.request.Clock == nil {
			patience = min(deadline, gamePatience) // no game is lost by waiting
		}
		silence = min(silence, spent)
		if spent > max(deadline, leastPatience) {
			return 0, fmt.Errorf("%s did not answer in time", address)
		}
		if w.waiting != "" && min(time.Since(w.waitedAt), spent) > patience/2 {
			return 0, errors.New(w.waiting)
		}
	}
	if t.stopped() {
		if w.stoppedAt.IsZero() {
			w.stoppedAt = time.Now()
		}
		silence, patience = time.Since(w.stoppedAt), min(patience, stopPatience)
	}
	if silence > patience {
		return 0, fmt.Errorf("%s has been silent for %v", address, silence.Round(time.Millisecond))
	}
	if silence > patience/3 && !w.pinging.Swap(true) {
		a.calls.Go(func() { w.ping(a) })
	}
	return patience / 8, nil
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
	thought  *thought
	warnedAt time.Time
}

func (*localWatch) heard(*api.Report) error { return nil }

func (w *localWatch) check(*attempt) (time.Duration, error) {
	t := w.thought
	if t.link == nil {
		return time.Hour, nil
	}
	_, timed := t.allowance()
	switch fault := t.link.down(); {
	case t.stopped():
	case fault == nil && !timed:
		return 0, errClusterBack
	case fault != nil && time.Since(w.warnedAt) > warningPause:
		w.warnedAt = time.Now()
		t.link.warn(fault)
	}
	return probePause / 2, nil
}
