package httpapi

import (
	"bytes"
	"encoding/json"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"brethren/internal/api"
	"brethren/internal/cluster/private"
	"brethren/internal/testkit/testenv"
)

func newBackend(t *testing.T) *private.Cluster {
	cluster := testenv.Must(private.Start(private.Config{Workers: 1, Threads: 1, Hash: 2 << 20}))
	t.Cleanup(cluster.Close)
	return cluster
}

func TestRefusals(t *testing.T) {
	backend := newBackend(t)
	open, closed := NewHandler(backend, ServerConfig{}), NewHandler(backend, ServerConfig{Token: "hush"})
	for _, c := range []struct {
		handler            http.Handler
		call, header, body string
		status             int
		says               string
	}{
		{open, "GET /status", "", "", 200, `"workers"`},
		{open, "GET /status", "Host: [::1]:7940", "", 200, ""},
		{open, "GET /status", "Host: rebound.example:7940", "", 403, "rebound.example"},
		{open, "GET /status", "Sec-Fetch-Site: same-site", "", 403, "origin"},
		{open, "POST /searches", "Origin: http://elsewhere.example", "{}", 403, "origin"},
		{open, "POST /positions", "Origin: http://localhost:7940", `{"pgn":"1. f3 e5 2. g4 Qh4#"}`, 200, "checkmate"},
		{open, "GET /variants", "", "", 200, "Knight"},
		{open, "GET /status", "Brethren-Api: 2", "", 400, "same release"},
		{closed, "GET /status", "", "", 401, "Bearer"},
		{closed, "GET /nothing", "Authorization: Bearer hus", "", 401, "wrong secret"},
		{closed, "GET /status", "Authorization: bearer hush", "", 200, ""},
		{open, "GET /nothing", "", "", 404, "no route"},
		{open, "DELETE /searches/nothing", "", "", 404, "no search"},
		{open, "PUT /searches", "", "", 405, "GET, POST"},
		{open, "POST /searches", "", `{"dpeth":1}`, 400, "dpeth"},
		{open, "POST /searches", "", `{"depth":"1"}`, 400, "depth"},
		{open, "POST /searches", "", `{"depth":1}{}`, 400, "goes on"},
		{open, "POST /searches", "", `{"id":"taken","depth":1}`, 200, "taken"},
		{open, "POST /searches", "", `{"id":"taken","depth":2}`, 409, "another request"},
		{open, "GET /results?limit=many", "", "", 400, "limit"},
		{open, "GET /results/7/pgn", "", "", 404, "no kept result"},
		{open, "POST /searches", "", `{"id":"../up"}`, 400, "an id"},
		{open, "POST /searches", "", `{"variant":"../../configs/brethren.yaml"}`, 400, "unknown variant"},
		{open, "POST /searches", "", `{"file":{"name":"games.pgn"},"detach":true}`, 400, "/files"},
		{open, "POST /searches", "", `{"priority":"first"}`, 400, "priority"},
		{open, "POST /searches", "", `{"contempt":99999}`, 400, "contempt"},
		{open, "POST /searches", "", `{"moves":` + strings.Repeat("[", 100_000), 400, "depth"},
		{open, "POST /searches", "", strings.Repeat(" ", api.MaxRequestBytes+1), 413, "1 MiB"},
		{open, "POST /files", "", "1. e4", 400, "form"},
		{open, "POST /table", "", "odd", 400, "batch"},
	} {
		method, path, _ := strings.Cut(c.call, " ")
		request := httptest.NewRequest(method, "http://localhost:7940"+prefix+path, strings.NewReader(c.body))
		if name, value, _ := strings.Cut(c.header, ": "); name == "Host" {
			request.Host = value
		} else if name != "" {
			request.Header.Set(name, value)
		}
		response := httptest.NewRecorder()
		c.handler.ServeHTTP(response, request)
		var body errorBody
		err := json.Unmarshal(response.Body.Bytes(), &body)
		if err != nil || response.Code != c.status || (body.Error == "") != (c.status == 200) || !strings.Contains(response.Body.String(), c.says) {
			t.Errorf("%s %s %.40s: %d %.200s", c.call, c.header, c.body, response.Code, response.Body)
		}
	}
}

func TestOneAddressCannotUseUpAnothersRate(t *testing.T) {
	var limiter rateLimiter
	allowed := 0
	for limiter.allow("a") {
		allowed++
		if allowed > 1000*api.MaxRequestRate {
			t.Fatal("there is no limit")
		}
	}
	if allowed < api.MaxRequestRate || !limiter.allow("b") {
		t.Errorf("%d requests were allowed", allowed)
	}
}

func TestAnUploadKeepsItsBytes(t *testing.T) {
	const content = "[White \"M\xfcller\"]\r\r1. e4"
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	testenv.Must(testenv.Must(form.CreateFormFile("file", "games.pgn")).Write([]byte(content)))
	testenv.Must(testenv.Must(form.CreateFormField("request")).Write([]byte(`{"depth":7}`)))
	form.Close()
	upload := httptest.NewRequest("POST", "/", &body)
	upload.Header.Set("Content-Type", form.FormDataContentType())
	request := testenv.Must(readUpload(httptest.NewRecorder(), upload))
	if string(request.File.Content) != content || request.File.Name != "games.pgn" || request.Depth != 7 || !request.Detach {
		t.Errorf("%+v with %+v", request, request.File)
	}
}
