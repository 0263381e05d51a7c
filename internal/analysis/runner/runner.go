// Package runner runs the search of one position on a coordinator, with its
// swindle if one is asked for, and turns the coordinator's reports into a client's.
package runner

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"brethren/coordinator"
	"brethren/internal/analysis/root"
	"brethren/internal/api"
	"brethren/internal/game"
	"brethren/internal/game/swindle"
	"brethren/internal/game/variants"
)

// Priorities maps a request's priority to the coordinator's.
var Priorities = map[api.Priority]coordinator.Priority{
	api.Background: coordinator.Background, api.Interactive: coordinator.Interactive, api.Game: coordinator.Game,
}

// Runner searches a position, in one or more of the coordinator's searches.
type Runner struct {
	// Order is the search's place among background work, as in coordinator.Request. Set it before Run.
	Order int64

	coordinator *coordinator.Coordinator
	request     *api.Request
	root        *root.Root
	publish     func(api.Report)

	resume           *root.Checkpoint // nil to start at depth 1
	resumedSelDepth  int
	resumedEngine    string
	resumedEvaluator string
	engine           string     // that the search was to get at its start; "" if the cluster had no workers
	spent            api.Report // the time and counts from before the current search
	evaluator        string
	running          atomic.Pointer[coordinator.Search]

	hit     chan struct{} // closed at the ponder hit
	hitOnce sync.Once
	hitAt   time.Time // set before hit is closed
}

// New returns a runner that calls publish with every report but the result.
func New(c *coordinator.Coordinator, request *api.Request, at *root.Root, publish func(api.Report)) *Runner {
	r := &Runner{coordinator: c, request: request, root: at, publish: publish, hit: make(chan struct{})}
	r.engine, _ = c.Engine(r.wantedEngine()) // CheckEngine gives the error
	r.ResumeFrom(request.Resume)
	if request.Resume != nil && request.Continue {
		r.spent.TimeMS, r.spent.Nodes = max(request.Resume.TimeMS, 0), request.Resume.Nodes
	}
	return r
}

// ResumeFrom makes the search go on from an earlier report, if that holds for this
// root and is the deepest yet. Call it before Run.
func (r *Runner) ResumeFrom(report *api.Report) {
	if report == nil || r.engine != "" && r.engine != cmp.Or(report.Engine, api.OwnEngine) {
		return
	}
	if checkpoint := r.root.Resume(report, r.request.MultiPV); checkpoint != nil && int(checkpoint.Progress.Depth) > r.ResumedDepth() {
		r.resume, r.resumedSelDepth, r.resumedEngine = checkpoint, report.SelDepth, cmp.Or(report.Engine, api.OwnEngine)
		r.resumedEvaluator = report.Evaluator
	}
}

// ResumedDepth is the depth that the search goes on from, or zero.
func (r *Runner) ResumedDepth() int {
	if r.resume == nil {
		return 0
	}
	return int(r.resume.Progress.Depth)
}

func (r *Runner) resumed() *game.Progress {
	if r.resume == nil {
		return nil
	}
	return &r.resume.Progress
}

// PublishResumed publishes the iteration that the search goes on from, or a warning
// if the request's earlier report could not be used.
func (r *Runner) PublishResumed() {
	switch given := r.request.Resume; {
	case r.resume != nil:
		known := coordinator.Report{Kind: coordinator.Iteration, Engine: r.resumedEngine}
		known.Progress, known.SelDepth = r.resume.Progress, r.resumedSelDepth
		r.publish(r.convert(&known))
	case given != nil && len(given.Lines) > 0:
		r.Warn("the report to resume is of another position, history, clock, contempt, engine or choice of moves, " +
			"or has too few lines: the search starts from depth 1")
	}
}

// Run searches until a limit is reached or ctx ends, and returns the result.
func (r *Runner) Run(ctx context.Context) (api.Report, error) {
	if len(r.root.Moves) == 0 {
		result := r.Blank(api.Result)
		result.Outcome = variants.Outcome(r.root.Board)
		return result, nil
	}
	r.warnOfOwnEngine()
	limits := r.root.Limits(r.request, r.spent.TimeMS, r.spent.Nodes)
	if r.root.Swindle != swindle.Off {
		return r.swindle(ctx, limits)
	}
	result, err := r.search(ctx, limits, r.resumed())
	report := r.convert(&result)
	if r.request.Trace {
		report.Trace = traceJSON(result.Trace, r.root.Board)
	}
	return report, err
}

// PonderHit puts a pondering search on the clock.
func (r *Runner) PonderHit() {
	r.hitOnce.Do(func() {
		r.hitAt = time.Now()
		close(r.hit)
	})
}

// Pondering reports whether the search still waits for its ponder hit.
func (r *Runner) Pondering() bool {
	select {
	case <-r.hit:
		return false
	default:
		return r.request.Ponder
	}
}

// OnClock is how much of a search's time came after any ponder hit.
func (r *Runner) OnClock(elapsed time.Duration) time.Duration {
	select {
	case <-r.hit:
		return time.Since(r.hitAt)
	default:
		return elapsed
	}
}

// search runs one search on the coordinator, and publishes all but its result.
func (r *Runner) search(ctx context.Context, limits game.Limits, resume *game.Progress) (coordinator.Report, error) {
	running, err := r.coordinator.Search(coordinator.Request{
		Setup: r.root.Setup, Moves: r.root.Moves, MultiPV: min(r.request.MultiPV, len(r.root.Moves)), Limits: limits,
		Priority: Priorities[r.request.Priority], Order: r.Order, Whole: r.request.Whole, Resume: resume, Trace: r.request.Trace,
		Engine: r.wantedEngine(), ResumeEngine: r.resumedEngine, Pieces: r.root.Pieces(), Ranking: r.root.Ranking,
	})
	if err != nil {
		return coordinator.Report{Kind: coordinator.Result}, err
	}
	r.running.Store(running)
	defer r.running.Store(nil)
	var lastIteration []game.Line
	for stop, hit := ctx.Done(), r.hit; ; {
		select {
		case <-stop:
			stop = nil
			running.Stop()
		case <-hit:
			hit = nil
			running.PonderHit()
		case report := <-running.Reports():
			if len(report.Ranking) > 0 && r.resume != nil && !r.resume.Ranked {
				r.resume = nil // the tablebases overrule it, so even the shallower reports are news
			}
			switch report.Kind {
			case coordinator.Result:
				report.Lines = inOrder(report.Lines, lastIteration)
				return report, report.Err
			case coordinator.Warning:
				r.Warn(report.Message)
				continue
			case coordinator.Iteration:
				lastIteration = report.Lines
			}
			r.publish(r.convert(&report))
		}
	}
}

// inOrder returns a stopped search's lines, some of which may be a ply deeper than
// the rest. If that leaves their scores out of order, it returns the last iteration's.
func inOrder(lines, lastIteration []game.Line) []game.Line {
	if lastIteration == nil || slices.IsSortedFunc(lines, func(a, b game.Line) int { return cmp.Compare(b.Score, a.Score) }) {
		return lines
	}
	return lastIteration
}

// SplitTree returns the nodes and jobs of the running search. It is empty between searches.
func (r *Runner) SplitTree() []api.TreeNode {
	nodes, running := []api.TreeNode{}, r.running.Load()
	if running == nil {
		return nodes
	}
	tree := running.Tree()
	for _, branch := range tree.Spine {
		_, san := r.root.Notation(branch.Path)
		nodes = append(nodes, api.TreeNode{SAN: san, Depth: int(branch.Depth), Moves: branch.Moves, Solved: branch.Solved})
	}
	for _, task := range tree.Tasks {
		if len(task.Workers) > 0 { // a job of several brothers is shown at the first of them
			_, san := r.root.Notation(slices.Concat(task.Path, task.Moves[:min(len(task.Moves), 1)]))
			nodes = append(nodes, api.TreeNode{SAN: san, Depth: int(task.Depth), Kind: task.Kind, Workers: task.Workers})
		}
	}
	return nodes
}
