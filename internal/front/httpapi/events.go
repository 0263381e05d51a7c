package httpapi

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"brethren/internal/api"
)

const (
	eventStream = "text/event-stream"
	// heartbeat is the longest that a stream stays silent.
	heartbeat = time.Second
	// writeTimeout is how long a client may leave its stream unread.
	writeTimeout = 30 * time.Second
)

// stream sends a search's reports as server-sent events, up to its result.
func (s *server) stream(w http.ResponseWriter, r *http.Request, isGame bool, open func() (api.Stream, error)) error {
	defer s.streams.Add(-1)
	if s.streams.Add(1) > api.MaxStreams && !isGame { // the limit on games bounds theirs
		return api.Errorf(api.Busy, "%d streams are open already", api.MaxStreams)
	}
	stream, err := open()
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", eventStream)
	w.Header().Set("Location", prefix+"/searches/"+stream.ID())
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the events back

	reports := make(chan api.Report)
	go func() {
		defer close(reports)
		for report, err := stream.Next(); err == nil; report, err = stream.Next() {
			reports <- report
		}
	}()
	writeEvents(w, r, reports)
	stream.Close()
	for range reports { // lets the reader end
	}
	return nil
}

func writeEvents(w http.ResponseWriter, r *http.Request, reports <-chan api.Report) {
	control := http.NewResponseController(w)
	defer control.SetWriteDeadline(time.Time{}) //nolint:errcheck // not every writer has deadlines
	pulse := time.NewTicker(heartbeat)
	defer pulse.Stop()
	for control.Flush() == nil {
		_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
		select {
		case report, ok := <-reports:
			data, err := json.Marshal(report)
			if !ok || err != nil {
				return
			}
			fmt.Fprintf(w, "data: %s\n\n", data)
			if report.Type == api.Result {
				return // the end of the body goes out with it, so the connection is free at once
			}
		case <-pulse.C:
			fmt.Fprint(w, ":\n\n")
		case <-r.Context().Done():
			return
		}
	}
}
