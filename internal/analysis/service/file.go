package service

import (
	"fmt"
	"time"

	"brethren/internal/api"
)

// stoppedFile is the message on the result of a file that has positions left.
const stoppedFile = "stopped before the end of the file"

// analyseFile reports the file's progress as updates.
func (s *search) analyseFile() (api.Report, error) {
	began, records := time.Now(), s.service.records
	content, err := records.Upload(s.request.ID)
	if err != nil {
		return s.runner.Blank(api.Result), fmt.Errorf("reading the uploaded file: %w", err)
	}
	request := s.request
	request.File = new(*request.File)
	request.File.Content = content
	request.ID, request.LeaseMS = "", 0 // each position is a search of its own
	request.Resume, request.Continue = nil, false
	err = s.service.config.RunFile(s.stopping, s.service, request, records.FileDir(s.request.ID), func(progress api.Progress) {
		update := s.runner.Blank(api.Update)
		update.File, update.TimeMS = &progress, time.Since(began).Milliseconds()
		s.observe(update)
	})
	result := s.newest()
	result.Type, result.TimeMS = api.Result, time.Since(began).Milliseconds()
	if s.stopping.Err() != nil {
		result.Message, err = stoppedFile, nil
	}
	return result, err
}
