package httpapi

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"brethren/internal/api"
)

const (
	prefix = "/api/v1"
	// versionHeader carries api.Version both ways. It also distinguishes a
	// coordinator from any other web server.
	versionHeader = "Brethren-Api"
)

// Backend is the cluster that a server offers.
type Backend interface {
	api.Cluster
	// Launch starts a search with no stream. Unless the request has a lease of
	// its own, it lives for leaseMS after it was last asked about.
	Launch(request api.Request, leaseMS int64) (id string, err error)
	// Tree returns a running search's split tree, and who searches what.
	Tree(ctx context.Context, id string) (api.Tree, error)
}

// ServerConfig describes a handler.
type ServerConfig struct {
	// Token, if set, must come with each request to /api as a bearer token.
	Token string
	// AnyHost lets a server with no token be called by any host name, which
	// opens it to DNS rebinding.
	AnyHost bool
	// PublicURL, if set, is where a reverse proxy offers this server. Its origin counts as the server's own.
	PublicURL *url.URL
	// Measure runs a trial of the scaling benchmark.
	Measure func(context.Context, api.Trial) (api.Measurement, error)
	// Trees, if set, are served below /trees.
	Trees api.Trees
	// Page, if set, serves every path outside /api.
	Page http.Handler
}

type server struct {
	ServerConfig
	backend Backend
	rates   rateLimiter
	origins http.CrossOriginProtection
	streams atomic.Int64
}

// A route's handler returns an error only if it has written nothing.
type route struct {
	method, path string
	handle       func(http.ResponseWriter, *http.Request) error
}

func (s *server) routes() []route {
	return append([]route{
		{"GET", "/status", s.status},
		{"GET", "/variants", listVariants},
		{"POST", "/positions", replay},
		{"POST", "/games", readGames},
		{"POST", "/files", s.startFile},
		{"POST", "/searches", s.start},
		{"GET", "/searches", s.list},
		{"GET", "/searches/{id}", s.latest},
		{"DELETE", "/searches/{id}", s.stop},
		{"POST", "/searches/{id}/ponderhit", s.ponderHit},
		{"POST", "/searches/{id}/resume", s.resume},
		{"DELETE", "/searches/{id}/record", s.delete},
		{"GET", "/searches/{id}/events", s.events},
		{"GET", "/searches/{id}/tree", s.tree},
		{"GET", "/searches/{id}/output", s.output},
		{"GET", "/results", s.listResults},
		{"GET", "/results/{id}/pgn", s.resultPGN},
		{"DELETE", "/results/{id}", s.deleteResult},
		{"POST", "/demand", s.announce},
		{"POST", "/trials", s.trial},
		{"GET", "/table", s.dump},
		{"POST", "/table", s.load},
	}, s.treeRoutes()...)
}

// NewHandler serves /api and the page. Its server must set no write timeout.
func NewHandler(backend Backend, config ServerConfig) http.Handler {
	s := &server{ServerConfig: config, backend: backend}
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, route := range s.routes() {
		mux.Handle(route.method+" "+prefix+route.path, s.guarded(route.handle))
		methods[route.path] = append(methods[route.path], route.method)
	}
	for path, allowed := range methods {
		mux.Handle(prefix+path, s.guarded(wrongMethod(allowed)))
	}
	mux.Handle("/api/", s.guarded(func(_ http.ResponseWriter, r *http.Request) error {
		return api.Errorf(api.NotFound, "no route %.200q: this coordinator serves %s", r.URL.Path, prefix)
	}))
	if config.Page != nil {
		mux.Handle("/", config.Page)
	}
	return mux
}

func (s *server) guarded(handle func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set(versionHeader, strconv.Itoa(api.Version))
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		err := s.admit(r)
		if err == nil {
			err = handle(w, r)
		}
		if err != nil {
			writeError(w, err)
		}
	})
}

func wrongMethod(allowed []string) func(http.ResponseWriter, *http.Request) error {
	list := strings.Join(slices.Sorted(slices.Values(allowed)), ", ")
	return func(w http.ResponseWriter, _ *http.Request) error {
		w.Header().Set("Allow", list)
		return refusal{http.StatusMethodNotAllowed, "this route takes " + list}
	}
}

// refusal is an error with an HTTP status that no api.Kind maps to.
type refusal struct {
	status int
	cause  string
}

func (r refusal) Error() string { return r.cause }

var statusOfKind = map[api.Kind]int{
	api.Failed:      http.StatusInternalServerError,
	api.Invalid:     http.StatusBadRequest,
	api.NotFound:    http.StatusNotFound,
	api.Conflict:    http.StatusConflict,
	api.Denied:      http.StatusUnauthorized,
	api.Busy:        http.StatusTooManyRequests,
	api.Unreachable: http.StatusServiceUnavailable,
}

type errorBody struct {
	Error string `json:"error"`
}

func writeError(w http.ResponseWriter, err error) {
	status := statusOfKind[api.KindOf(err)]
	if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	}
	switch status {
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	}
	writeJSON(w, status, errorBody{err.Error()})
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // it fails only if the client has gone
}

// answer writes a value as JSON if err is nil, and returns err.
func answer(w http.ResponseWriter, value any, err error) error {
	if err == nil {
		writeJSON(w, http.StatusOK, value)
	}
	return err
}
