package uci

import (
	"cmp"
	"context"
	"errors"

	"brethren/internal/analysis/savefile"
	"brethren/internal/api"
)

// save writes the latest search, which may still be running.
func (s *session) save(path string) error {
	path, cluster, err := s.fileAndCluster(path)
	if err != nil {
		return err
	}
	if s.last == nil {
		return errors.New("nothing to save: no search has run")
	}
	note, err := savefile.Save(context.Background(), path, cluster, savefile.Analysis{Request: s.last.request, Report: s.last.bestSoFar()})
	if err == nil {
		s.out.info("%s", note)
	}
	return err
}

// load fills the table and sets the position, whose next search then goes on
// from the saved depth.
func (s *session) load(path string) error {
	path, cluster, err := s.fileAndCluster(path)
	if err != nil {
		return err
	}
	analysis, err := savefile.Open(path)
	if err != nil {
		return err
	}
	warning, err := analysis.Restore(context.Background(), path, cluster)
	if err != nil {
		return err
	}
	if warning != "" {
		s.out.info("warning: %s", warning)
	}
	position := analysis.Request.Position
	s.loaded, s.position, s.rejected = analysis, position, false
	s.options.variant, s.options.definition = position.Variant, position.Definition
	s.options.chess960 = s.options.chess960 || position.Chess960
	s.out.info("loaded depth %d of %s", analysis.Report.Depth, analysis.Report.FEN)
	return nil
}

// fileAndCluster returns the file to use, and the cluster that searches now go to.
func (s *session) fileAndCluster(path string) (string, api.Cluster, error) {
	path = cmp.Or(path, s.options.analysisFile)
	if path == "" {
		return "", nil, errors.New("name a file, or set the option Analysis File")
	}
	if shared := s.connection(); shared != nil && shared.down() == nil {
		return path, shared.cluster, nil
	}
	cluster, err := s.private.cluster()
	return path, cluster, err
}
