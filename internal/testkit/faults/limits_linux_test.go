package faults

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"brethren/internal/api"
)

// caller posts to the API over a connection that it keeps.
type caller struct {
	*harness
	client *http.Client
}

func (h *harness) caller() caller {
	client := &http.Client{Timeout: waitLimit, Transport: &http.Transport{DialContext: h.CoordinatorHost.Dial, ExpectContinueTimeout: waitLimit}}
	h.t.Cleanup(client.CloseIdleConnections)
	return caller{h, client}
}

// post takes headers as names and values in turn.
func (c caller) post(route, body string, headers ...string) (status int, answer string) {
	c.t.Helper()
	request, err := http.NewRequest(http.MethodPost, "http://"+c.HTTP.String()+"/api/v1/"+route, strings.NewReader(body))
	c.check(err)
	request.Header.Set("Authorization", "Bearer "+c.Secret)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.client.Do(request)
	c.check(err)
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body) // a refusal may close the connection
	return response.StatusCode, string(text)
}

func TestOversizedRequestsAreRefused(t *testing.T) {
	h, _ := startHarness(t, needs{}, "a")
	caller := h.caller()
	for what, c := range map[string]struct {
		body    string
		headers []string
		want    int
	}{
		"long headers": {"", []string{"Padding", strings.Repeat("x", 80<<10)}, http.StatusRequestHeaderFieldsTooLarge},
		"a large body": {strings.Repeat(" ", api.MaxRequestBytes+1), []string{"Expect", "100-continue"}, http.StatusRequestEntityTooLarge},
		"deep nesting": {`{"moves":` + strings.Repeat("[", 100_000), nil, http.StatusBadRequest},
		"a long FEN":   {`{"fen":"` + strings.Repeat("8/", api.MaxFENBytes) + `"}`, nil, http.StatusBadRequest},
		"a long game":  {`{"moves":[` + strings.Repeat(`"Nf3","Nf6","Ng1","Ng8",`, api.MaxMoves/4) + `"e4"]}`, nil, http.StatusBadRequest},
	} {
		sent := time.Now()
		if status, answer := caller.post("searches", c.body, c.headers...); status != c.want {
			t.Errorf("%s gave %d, want %d: %.200s", what, status, c.want, answer)
		}
		h.within(time.Second/4, sent, "a request with "+what+" was refused")
	}
	h.answer(h.analyse("--depth", "4"))
}

func TestFullQueuesRefuse(t *testing.T) {
	h := newHarness(t, needs{})
	h.check(h.StartCoordinator())
	h.until("the coordinator", h.ready)
	caller := h.caller()
	// fill may go past a limit, since a search that nobody asks about ends in a minute.
	fill := func(limit int, route, body string, headers ...string) {
		for taken, start := 0, time.Now(); time.Since(start) < waitLimit; {
			sent := time.Now()
			switch status, answer := caller.post(route, body, headers...); {
			case status == http.StatusOK:
				taken++
			case status == http.StatusTooManyRequests && strings.Contains(answer, "the queue is full") && taken >= limit:
				h.within(100*time.Millisecond, sent, "one too many "+route+" was refused")
				return
			default:
				t.Fatalf("after %d %s, got %d: %s", taken, route, status, answer)
			}
		}
		t.Fatalf("the queue of %s never filled", route)
	}
	const form = "--x\r\nContent-Disposition: form-data; name=\"file\"; filename=\"one.pgn\"\r\n\r\n1. e4 *\r\n--x--\r\n"
	fill(api.MaxFiles, "files", form, "Content-Type", "multipart/form-data; boundary=x")
	// The files' own positions take a few places.
	fill(api.MaxSearches*9/10, "searches", `{"depth":1}`)
	if status, answer := caller.post("searches", `{"depth":1,"clock":{"wtime_ms":60000}}`); status != http.StatusOK {
		t.Errorf("with the queue full of analysis, a game gets %d: %s", status, answer)
	}
	if !h.ready() {
		t.Error("with its queue full, the coordinator is not ready")
	}
}
