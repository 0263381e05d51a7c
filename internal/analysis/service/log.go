package service

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"brethren/internal/api"
)

// logResult writes the search's one line in the coordinator's log, by which a lost game can be explained.
// The positions of files and trees are too many for that, and are logged only for debugging.
func (s *search) logResult(result *api.Report) {
	request, level := &s.request, slog.LevelInfo
	if request.Whole && !request.Detach {
		level = slog.LevelDebug
	}
	logger := s.service.config.Logger
	if !logger.Enabled(context.Background(), level) {
		return
	}
	fields := []any{"id", request.ID, "client", request.Client, "priority", request.Priority}
	if request.File != nil {
		fields = append(fields, "file", request.File.Name)
	} else {
		fields = append(fields, "fen", s.root.FEN)
	}
	if request.Clock != nil {
		fields = append(fields, "clock", request.Clock.String())
	}
	elapsed := time.Since(s.started)
	used := s.runner.OnClock(elapsed)
	if s.runner.Pondering() {
		used = 0
	}
	if request.Ponder {
		fields = append(fields, "pondered", (elapsed - used).Round(time.Millisecond))
	}
	var workers []string
	for _, worker := range result.Workers {
		workers = append(workers, worker.Name)
	}
	fields = append(fields, "used", used.Round(time.Millisecond), "depth", result.Depth, "nodes", result.Nodes,
		"workers", strings.Join(workers, ","), "engine", result.Engine)
	if len(result.Lines) > 0 {
		fields = append(fields, "move", result.Lines[0].Move, "score", result.Lines[0].Score.String())
	}
	if fallback := s.fallback(result); fallback != "" {
		fields = append(fields, "fallback", fallback)
	}
	if request.Fallback != "" {
		fields = append(fields, "earlier_fallback", request.Fallback)
	}
	if result.Error != "" {
		fields = append(fields, "error", result.Error)
	}
	logger.Log(context.Background(), level, "a search ended", fields...)
}

// fallback says why the client did not get a searched move from this search, if it did not.
func (s *search) fallback(result *api.Report) string {
	if cause := s.interruption(); cause != nil {
		return cause.Error()
	}
	if result.Depth == 0 && len(result.Lines) > 0 {
		return "no worker finished a depth in time"
	}
	return ""
}
