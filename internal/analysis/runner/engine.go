package runner

import (
	"cmp"
	"fmt"
	"strings"

	"brethren/internal/api"
	"brethren/internal/game/swindle"
)

// ownOnly names the kind of search that only the built-in engine can do, if this is one.
func (r *Runner) ownOnly() string {
	switch {
	case !r.root.IsChess():
		return "this game"
	case r.root.Swindle != swindle.Off:
		return "swindles"
	}
	return ""
}

// wantedEngine is the name by which the coordinator is asked for an engine.
func (r *Runner) wantedEngine() string {
	if r.ownOnly() != "" {
		return api.OwnEngine
	}
	return r.request.Engine
}

// CheckEngine refuses a new request for an engine that cannot search it. A search that continues, or a
// position of a file or a tree, may come before its engine's workers have rejoined a restarted coordinator.
func (r *Runner) CheckEngine() error {
	name := r.request.Engine
	if name == "" || strings.EqualFold(name, api.OwnEngine) {
		return nil
	}
	if what := r.ownOnly(); what != "" {
		return api.Invalidf("only %s can search %s, not %.80q", api.OwnEngine, what, name)
	}
	continues := r.request.Continue && r.request.Resume != nil && cmp.Or(r.request.Resume.Engine, api.OwnEngine) != api.OwnEngine
	if _, err := r.coordinator.Engine(name); err != nil && !continues && !r.request.Whole {
		return api.Invalidf("%w", err)
	}
	return nil
}

// warnOfOwnEngine tells a client that expects the cluster's other engine why it does not get it.
func (r *Runner) warnOfOwnEngine() {
	if what := r.ownOnly(); what != "" && r.request.Engine == "" && !r.request.Whole {
		if usual, _ := r.coordinator.Engine(""); usual != "" && usual != api.OwnEngine {
			r.Warn(fmt.Sprintf("%s cannot search %s, so %s does", usual, what, api.OwnEngine))
		}
	}
}

// Searcher names the engine and the evaluator that the search will get, as far as is known before it starts.
func (r *Runner) Searcher() (engine, evaluator string) {
	engine = cmp.Or(r.engine, r.request.Engine, api.OwnEngine)
	if engine == api.OwnEngine {
		evaluator = r.coordinator.Evaluator()
	}
	return engine, evaluator
}
