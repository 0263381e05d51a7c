package service

import (
	"cmp"
	"context"
	"slices"

	"brethren/internal/analysis/store"
	"brethren/internal/api"
	"brethren/internal/game/swindle"
)

// leastMoveDepth is the depth from which a GUI's search that is not in analysis mode
// is still kept. Shallower ones come by the million from matches and data generators.
const leastMoveDepth = 8

// isAnalysis reports whether the search adds to the kept results. A game's moves
// never touch the store.
func (s *search) isAnalysis() bool {
	request := &s.request
	isMove := request.Priority == api.Game || request.Ponder || request.Playing && request.Depth < leastMoveDepth
	return s.service.config.StateDir != "" && !isMove && !request.Unkept && request.File == nil && s.root.Swindle == swindle.Off
}

// recall publishes the kept result that suits the request best. An open-ended search
// goes on from it.
func (s *search) recall() {
	results, err := s.service.Store()
	if err != nil {
		return // which Store has logged
	}
	kept, err := results.Find(s.stopping, s.root.Basis)
	if err != nil && s.stopping.Err() == nil {
		s.service.config.Logger.Warn("cannot read the kept results", "error", err)
	}
	engine, evaluator := s.runner.Searcher()
	kept = slices.DeleteFunc(kept, func(result *store.Result) bool { return cmp.Or(result.Report.Engine, api.OwnEngine) != engine })
	if len(kept) == 0 {
		return
	}
	canResume := func(result *store.Result) bool {
		return result.Checkpoint != nil && (result.Report.Evaluator == evaluator || evaluator == "") &&
			s.root.Resume(&result.Report, s.request.MultiPV) != nil
	}
	best := slices.IndexFunc(kept, canResume)
	earlier := kept[max(best, 0)].Report
	earlier.Type, earlier.ID, earlier.FEN = api.Earlier, s.request.ID, s.root.FEN
	s.publish(earlier)
	if best >= 0 && s.request.Limits == (api.Limits{Infinite: true}) {
		s.runner.ResumeFrom(&earlier)
	}
}

// keep adds a report to the kept results, unless it only repeats what the search went on from.
func (s *search) keep(report *api.Report) {
	if !s.isAnalysis() || !report.Searched() || report.Depth <= s.runner.ResumedDepth() {
		return
	}
	if results, err := s.service.Store(); err == nil {
		results.Keep(&s.request, s.root, *report)
	}
}

// Results implements api.Cluster.
func (s *Service) Results(ctx context.Context, query api.ResultQuery) ([]api.KeptResult, error) {
	if s.config.StateDir == "" {
		return []api.KeptResult{}, nil
	}
	results, err := s.Store()
	if err != nil {
		return nil, err
	}
	return results.Results(ctx, query)
}

// DeleteResult implements api.Cluster.
func (s *Service) DeleteResult(ctx context.Context, id int64) error {
	results, err := s.Store()
	if err != nil {
		return err
	}
	return results.DeleteResult(ctx, id)
}
