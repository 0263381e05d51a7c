package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"brethren/internal/game"
)

// OwnEngine is the name of the built-in search, which every worker has.
const OwnEngine = "Brethren"

// knownEngine is another engine that a worker has had since the coordinator started.
type knownEngine struct {
	name, program      string
	ignoresSearchMoves bool
}

// isCalled matches the engine's own name, the first word of that, or its program's name, in any case.
func (e *knownEngine) isCalled(name string) bool {
	word, _, _ := strings.Cut(e.name, " ")
	return strings.EqualFold(name, e.name) || strings.EqualFold(name, word) || strings.EqualFold(name, e.program)
}

// engine is the one that the worker was started with.
func (m *member) engine() string { return cmp.Or(m.Engine, OwnEngine) }

func (s *Scheduler) noteEngine(m *member) {
	if m.Engine == "" {
		return
	}
	i := slices.IndexFunc(s.engines, func(e knownEngine) bool { return e.name == m.Engine && e.program == m.Program })
	if i < 0 {
		i, s.engines = len(s.engines), append(s.engines, knownEngine{name: m.Engine, program: m.Program})
	}
	s.engines[i].ignoresSearchMoves = s.engines[i].ignoresSearchMoves || m.IgnoresSearchMoves
}

// threadsOf counts the threads of the ready workers that were started with an engine.
func (s *Scheduler) threadsOf(engine string) (threads int) {
	for _, m := range s.members {
		if s.ready(m) && m.engine() == engine {
			threads += max(m.Threads, 1)
		}
	}
	return threads
}

// Engine returns the full name of the engine that a request's Engine stands for. Of several that match, as
// all do for "", it is the one with the most threads. The name is "" while there is no worker to ask.
func (s *Scheduler) Engine(name string) (string, error) {
	if strings.EqualFold(name, OwnEngine) {
		return OwnEngine, nil
	}
	best, most, names := "", -1, []string{OwnEngine}
	if name == "" {
		most = 0
		if own := s.threadsOf(OwnEngine); own > 0 {
			best, most = OwnEngine, own-1 // another engine wins a tie
		}
	}
	for _, e := range s.engines {
		if threads := s.threadsOf(e.name); threads > most && (name == "" || e.isCalled(name)) {
			best, most = e.name, threads
		}
		if !slices.Contains(names, e.name) {
			names = append(names, e.name)
		}
	}
	if best == "" && name != "" && slices.ContainsFunc(s.members, s.ready) {
		return "", fmt.Errorf("no worker was started with the engine %.80q: choose one of %s", name, strings.Join(names, ", "))
	}
	return best, nil
}

func (q *search) otherEngine() bool { return q.engine != "" && q.engine != OwnEngine }

// followsWorker reports that the search takes the engine of whichever worker it gets.
func (q *search) followsWorker() bool { return q.Whole && q.Engine == "" && !q.engineFixed }

func (q *search) hasEngine(m *member) bool {
	if q.Engine != "" && !q.engineFixed {
		return false
	}
	return q.followsWorker() || q.engine == OwnEngine || q.engine == m.Engine
}

// chooseEngine settles which engine searches. Without a name it follows the cluster's default until the
// first line arrives. After that the search waits for its engine's workers if they leave.
func (q *search) chooseEngine(byDefault string) {
	s := q.scheduler
	switch {
	case q.engineFixed || q.phase != searching || q.followsWorker():
	case q.Engine != "":
		name, err := s.Engine(q.Engine)
		// After a coordinator's restart, the workers with that engine may be the last to come back.
		if err != nil && s.now > rejoinTime && q.Resume == nil {
			q.fail(err)
		} else if name != "" {
			q.useEngine(name)
			q.engineFixed = true
		}
	case q.otherEngine() && q.clockRuns() && len(q.workers) > 0 && len(q.progress.Lines) == 0 && q.elapsed > q.enginePatience():
		q.useOwnEngine(q.engine + " gave no line in time")
	case byDefault != "":
		q.useEngine(byDefault)
	}
	q.waitReason = ""
	if q.Engine != "" && !q.engineFixed || q.otherEngine() && !q.followsWorker() && s.threadsOf(q.engine) == 0 {
		q.waitReason = fmt.Sprintf("no worker has the engine %.80s: start one with `brethren worker --engine PATH`", cmp.Or(q.Engine, q.engine))
	}
}

// enginePatience is how long a game waits for another engine's first line.
func (q *search) enginePatience() time.Duration { return max(q.budget.Deadline()/2, minEnginePatience) }

// useEngine drops any lines of another engine, since their scores do not compare.
func (q *search) useEngine(name string) {
	if name == q.engine {
		return
	}
	if len(q.progress.Lines) > 0 && !q.alone() {
		q.warn(fmt.Sprintf("the lines so far are by %s, so %s starts from depth 1", q.engine, name))
	}
	q.cancelJobs()
	q.engine, q.progress, q.failure, q.leader = name, game.Progress{}, nil, nil
}

func (q *search) useOwnEngine(why string) {
	q.warn(why + ": " + OwnEngine + " searches instead")
	q.progress, q.excluded = game.Progress{}, nil
	q.useEngine(OwnEngine)
	q.engineFixed = true
}

// engineFailed handles another engine that has failed on every worker. The search keeps its lines. If they
// are shallow and the request named no engine, the built-in search takes over.
func (q *search) engineFailed(cause error) {
	switch {
	case q.Engine == "" && q.progress.Depth < keepDepth:
		q.useOwnEngine(cause.Error())
	case len(q.progress.Lines) > 0:
		q.warn(fmt.Sprintf("%v: the search ends at depth %d", cause, q.progress.Depth))
		q.end()
	default:
		q.fail(cause)
	}
}
