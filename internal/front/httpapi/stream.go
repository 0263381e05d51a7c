package httpapi

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"sync"
	"time"

	"brethren/internal/api"
)

const (
	// A client renews its search's lease several times within it.
	lease   = 10 * time.Second
	renewal = 2 * time.Second

	retryPause   = 200 * time.Millisecond
	warningPause = 5 * time.Second
)

// remoteStream reads a search's events, across as many connections as it takes.
type remoteStream struct {
	client  *Client
	id      string
	request *api.Request // nil for a detached or attached search, which is never started again

	ctx     context.Context
	cancel  context.CancelFunc
	renewer sync.WaitGroup

	body   io.ReadCloser // nil while the coordinator is lost
	events *bufio.Scanner
	ended  bool

	resumer api.Resumer
	spent   time.Duration // by the search, at its last report
	heardAt time.Time     // the time of that report; zero while the search waits

	lostAt, warnedAt time.Time
	lostBy           error
}

// Start implements api.Cluster.
func (c *Client) Start(ctx context.Context, request api.Request) (api.Stream, error) {
	if request.ID == "" {
		request.ID = api.NewID()
	}
	s := c.newStream(ctx, request.ID)
	if !request.Detach {
		request.LeaseMS = lease.Milliseconds()
		s.request = &request
		s.renewer.Go(s.renew)
	}
	return s.opened(s.post(request))
}

// Attach implements api.Cluster.
func (c *Client) Attach(ctx context.Context, id string) (api.Stream, error) {
	s := c.newStream(ctx, id)
	return s.opened(s.attach())
}

func (c *Client) newStream(ctx context.Context, id string) *remoteStream {
	s := &remoteStream{client: c, id: id}
	s.ctx, s.cancel = context.WithCancel(ctx)
	return s
}

// opened returns the stream after its first try at connecting. It retries only
// if the coordinator was reached before: otherwise the address is probably wrong.
func (s *remoteStream) opened(err error) (api.Stream, error) {
	switch {
	case err == nil:
		s.client.reached.Store(true)
	case s.request != nil && s.client.reached.Load() && s.mayRetry(err):
		s.lostAt, s.lostBy = time.Now(), err
	default:
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *remoteStream) mayRetry(err error) bool {
	kind := api.KindOf(err)
	return s.client.config.Reconnect > 0 && (kind == api.Unreachable || kind == api.Busy)
}

func (s *remoteStream) ID() string { return s.id }

func (s *remoteStream) Close() {
	s.cancel() // which closes the connection, if it is still in use
	s.renewer.Wait()
}

func (s *remoteStream) renew() {
	for pause(s.ctx, renewal) {
		_, _ = s.client.Latest(s.ctx, s.id) // Next notices any fault
	}
}

func (s *remoteStream) post(request api.Request) error {
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	if request.File == nil {
		return s.open(call{method: "POST", path: "/searches", body: data, contentType: "application/json", events: true})
	}
	if len(request.File.Content) > api.MaxFileBytes {
		return api.Invalidf("a detached file may have %d MiB at most: split it", api.MaxFileBytes>>20)
	}
	var body bytes.Buffer // on which no write fails
	form := multipart.NewWriter(&body)
	_ = form.WriteField("request", string(data))
	part, _ := form.CreateFormField("file")
	_, _ = part.Write(request.File.Content)
	_ = form.Close()
	return s.open(call{method: "POST", path: "/files", body: body.Bytes(), contentType: form.FormDataContentType(), events: true})
}

func (s *remoteStream) attach() error {
	return s.open(call{method: "GET", path: searchPath(s.id) + "/events", events: true})
}

func (s *remoteStream) open(call call) error {
	body, err := s.client.send(s.ctx, call)
	if err != nil {
		return err
	}
	s.body, s.events = body, bufio.NewScanner(body)
	s.events.Buffer(nil, maxAnswerBytes)
	return nil
}

func (s *remoteStream) Next() (api.Report, error) {
	for !s.ended {
		if s.body == nil {
			return s.reconnect()
		}
		report, err := s.read()
		if err != nil {
			s.body.Close()
			s.body = nil
			if !s.mayRetry(err) {
				s.ended = true
				return report, err
			}
			s.lostAt, s.lostBy, s.warnedAt = time.Now(), err, time.Time{}
		} else if s.note(report) {
			return report, nil
		}
	}
	return api.Report{}, io.EOF
}

func (s *remoteStream) read() (report api.Report, err error) {
	for s.events.Scan() {
		if data, ok := bytes.CutPrefix(s.events.Bytes(), []byte("data: ")); ok {
			err = json.Unmarshal(data, &report)
			if err == nil {
				return report, nil
			}
			break // most likely cut short
		}
	}
	if err := s.events.Err(); err != nil {
		return report, err
	}
	return report, unreachable("the coordinator at %s ended the search early", s.client.Address())
}

// note records a report, and says whether it is new. After a reconnection the
// coordinator sends the earlier iterations again.
func (s *remoteStream) note(report api.Report) bool {
	switch report.Type {
	case api.Result:
		s.ended = true
		_, _ = io.Copy(io.Discard, s.body) // frees the connection for the next search
		s.body.Close()
	case api.Waiting:
		s.heardAt = time.Time{}
	case api.Iteration:
		if !s.lostAt.IsZero() && report.Depth <= s.resumer.Best.Depth {
			return false
		}
		fallthrough
	case api.Update:
		s.resumer.Note(report)
		s.spent, s.heardAt = api.Duration(report.TimeMS), time.Now()
	}
	return true
}

// reconnect tries to get the search back, until it has a warning, a result or an error to return.
func (s *remoteStream) reconnect() (api.Report, error) {
	for {
		if time.Since(s.warnedAt) > warningPause {
			s.warnedAt = time.Now()
			return s.warning("%v; trying again", s.lostBy), nil
		}
		if s.request != nil && s.request.TimeMS > 0 && s.resumer.Best.Searched() && s.timeSpent() >= api.Duration(s.request.TimeMS) {
			result := *s.resumer.Resume(*s.request, s.timeSpent()).Resume
			result.Type, s.ended = api.Result, true
			return result, nil
		}
		if !pause(s.ctx, retryPause) {
			return api.Report{}, s.ctx.Err()
		}
		s.lostBy = s.resume()
		if s.lostBy == nil {
			return s.warning("the coordinator is back: the search goes on"), nil
		}
		if !s.mayRetry(s.lostBy) || time.Since(s.lostAt) > s.client.config.Reconnect {
			s.ended = true
			return api.Report{}, s.lostBy
		}
	}
}

func (s *remoteStream) resume() error {
	if s.request == nil {
		return s.attach()
	}
	return s.post(s.resumer.Resume(*s.request, s.timeSpent()))
}

// timeSpent assumes that a running search has kept running since its last report.
func (s *remoteStream) timeSpent() time.Duration {
	if s.heardAt.IsZero() {
		return s.spent
	}
	return s.spent + time.Since(s.heardAt)
}

func (s *remoteStream) warning(format string, args ...any) api.Report {
	return api.Report{Type: api.Warning, ID: s.id, Message: fmt.Sprintf(format, args...)}
}

// pause waits, and reports false if the context ended first.
func pause(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}
