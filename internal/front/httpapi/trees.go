package httpapi

import (
	"context"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"brethren/internal/api"
)

type treesBody struct {
	Trees []api.TreeSummary `json:"trees"`
}

func (s *server) treeRoutes() []route {
	routes := []route{
		{"GET", "/trees", s.listTrees},
		{"GET", "/trees/{name}", s.treeSummary},
		{"DELETE", "/trees/{name}", s.deleteTree},
		{"POST", "/trees/{name}/grow", s.growTree},
		{"POST", "/trees/{name}/stop", s.stopTree},
		{"GET", "/trees/{name}/position", s.showTree},
		{"GET", "/trees/{name}/export", s.exportTree},
	}
	if s.Trees == nil {
		for i := range routes {
			routes[i].handle = func(http.ResponseWriter, *http.Request) error {
				return api.Errorf(api.NotFound, "this coordinator keeps no trees")
			}
		}
	}
	return routes
}

func (s *server) listTrees(w http.ResponseWriter, r *http.Request) error {
	trees, err := s.Trees.ListTrees(r.Context())
	return answer(w, treesBody{trees}, err)
}

func (s *server) treeSummary(w http.ResponseWriter, r *http.Request) error {
	summary, err := s.Trees.TreeSummary(r.Context(), r.PathValue("name"))
	return answer(w, summary, err)
}

func (s *server) deleteTree(w http.ResponseWriter, r *http.Request) error {
	return answer(w, struct{}{}, s.Trees.DeleteTree(r.Context(), r.PathValue("name")))
}

func (s *server) growTree(w http.ResponseWriter, r *http.Request) error {
	var request api.GrowRequest
	data, err := readBody(w, r, api.MaxFileBytes) // it may hold a repertoire
	if err == nil {
		err = decode(data, &request)
	}
	if err != nil {
		return err
	}
	summary, err := s.Trees.GrowTree(r.Context(), r.PathValue("name"), request)
	return answer(w, summary, err)
}

func (s *server) stopTree(w http.ResponseWriter, r *http.Request) error {
	summary, err := s.Trees.StopTree(r.Context(), r.PathValue("name"))
	return answer(w, summary, err)
}

func queryMoves(r *http.Request) []string {
	return strings.Fields(strings.Join(r.URL.Query()["moves"], " "))
}

func (s *server) showTree(w http.ResponseWriter, r *http.Request) error {
	position, err := s.Trees.ShowTree(r.Context(), r.PathValue("name"), queryMoves(r))
	return answer(w, position, err)
}

func (s *server) exportTree(w http.ResponseWriter, r *http.Request) error {
	name, format := r.PathValue("name"), api.PGN
	if query := r.URL.Query(); query.Has("format") {
		format = api.TreeFormat(query.Get("format"))
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if format == api.Polyglot {
		w.Header().Set("Content-Type", "application/octet-stream")
	}
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + "." + string(format)}))
	body := &download{to: w}
	err := body.end(s.Trees.ExportTree(r.Context(), name, queryMoves(r), format, body))
	if err != nil {
		w.Header().Del("Content-Disposition")
	}
	return err
}

var _ api.Trees = (*Client)(nil)

func treePath(name string) string { return "/trees/" + url.PathEscape(name) }

// GrowTree implements api.Trees.
func (c *Client) GrowTree(ctx context.Context, name string, request api.GrowRequest) (summary api.TreeSummary, err error) {
	body, err := json.Marshal(request)
	if err == nil {
		err = c.ask(ctx, call{method: "POST", path: treePath(name) + "/grow", body: body, contentType: "application/json", slow: request.PGN != ""}, &summary)
	}
	return summary, err
}

// StopTree implements api.Trees.
func (c *Client) StopTree(ctx context.Context, name string) (summary api.TreeSummary, err error) {
	err = c.ask(ctx, call{method: "POST", path: treePath(name) + "/stop"}, &summary)
	return summary, err
}

// TreeSummary implements api.Trees.
func (c *Client) TreeSummary(ctx context.Context, name string) (summary api.TreeSummary, err error) {
	err = c.ask(ctx, call{method: "GET", path: treePath(name)}, &summary)
	return summary, err
}

// ListTrees implements api.Trees.
func (c *Client) ListTrees(ctx context.Context) ([]api.TreeSummary, error) {
	var list treesBody
	err := c.ask(ctx, call{method: "GET", path: "/trees"}, &list)
	return list.Trees, err
}

// ShowTree implements api.Trees.
func (c *Client) ShowTree(ctx context.Context, name string, moves []string) (position api.TreePosition, err error) {
	query := url.Values{"moves": {strings.Join(moves, " ")}}
	err = c.ask(ctx, call{method: "GET", path: treePath(name) + "/position?" + query.Encode()}, &position)
	return position, err
}

// ExportTree implements api.Trees. A large tree is read through before its first byte is sent.
func (c *Client) ExportTree(ctx context.Context, name string, moves []string, format api.TreeFormat, to io.Writer) error {
	query := url.Values{"moves": {strings.Join(moves, " ")}, "format": {string(format)}}
	body, err := c.send(ctx, call{method: "GET", path: treePath(name) + "/export?" + query.Encode(), slow: true})
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(to, body)
	return err
}

// DeleteTree implements api.Trees.
func (c *Client) DeleteTree(ctx context.Context, name string) error {
	return c.ask(ctx, call{method: "DELETE", path: treePath(name), slow: true}, nil)
}
