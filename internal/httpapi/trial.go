package httpapi

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"brethren/internal/api"
)

const maxTrialBytes = 1 << 20

// trialAnswer carries the error of a trial that failed after its answer began.
type trialAnswer struct {
	api.Measurement
	Error string `json:"error,omitempty"`
}

// trial answers when the search ends. Until then it sends white space, so that
// the client can tell a long search from a lost coordinator.
func (s *server) trial(w http.ResponseWriter, r *http.Request) error {
	var trial api.Trial
	data, err := readBody(w, r, maxTrialBytes)
	if err == nil {
		err = decode(data, &trial)
	}
	if err != nil {
		return err
	}
	var result trialAnswer
	done := make(chan error, 1)
	go func() {
		var err error
		result.Measurement, err = s.backend.Trial(r.Context(), trial)
		done <- err
	}()
	w.Header().Set("Content-Type", "application/json")
	for begun := false; ; begun = true {
		select {
		case <-time.After(patience / 4):
			_, _ = w.Write([]byte{'\n'}) // if the client has gone, the context ends the trial
			_ = http.NewResponseController(w).Flush()
		case err := <-done:
			if err != nil && !begun {
				return err
			} else if err != nil {
				result.Error = err.Error()
			}
			_ = json.NewEncoder(w).Encode(result)
			return nil
		}
	}
}

// Trial runs one search of the scaling benchmark. It clears the cluster's tables.
func (c *Client) Trial(ctx context.Context, trial api.Trial) (api.Measurement, error) {
	body, err := json.Marshal(trial)
	if err != nil {
		return api.Measurement{}, err
	}
	var result trialAnswer
	err = c.ask(ctx, call{method: "POST", path: "/trials", body: body, contentType: "application/json"}, &result)
	if err == nil && result.Error != "" {
		err = api.Errorf(api.Failed, "%s", result.Error)
	}
	return result.Measurement, err
}
