package httpapi

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"brethren/internal/analysis/export"
	"brethren/internal/api"
)

type resultsBody struct {
	Results []api.KeptResult `json:"results"`
}

func (s *server) listResults(w http.ResponseWriter, r *http.Request) error {
	values := r.URL.Query()
	query, limit := api.ResultQuery{FEN: values.Get("fen")}, int64(0)
	for name, field := range map[string]*int64{"id": &query.ID, "before": &query.Before, "limit": &limit} {
		if values.Has(name) {
			var err error
			*field, err = parseNumber(name, values.Get(name))
			if err != nil {
				return err
			}
		}
	}
	query.Limit = int(min(limit, api.MaxResults))
	results, err := s.backend.Results(r.Context(), query)
	return answer(w, resultsBody{results}, err)
}

func (s *server) resultPGN(w http.ResponseWriter, r *http.Request) error {
	id, err := parseNumber("id", r.PathValue("id"))
	if err != nil {
		return err
	}
	result, err := api.FindResult(r.Context(), s.backend, id)
	if err != nil {
		return err
	}
	text, err := export.PGN(&result)
	if err == nil {
		w.Header().Set("Content-Type", "application/x-chess-pgn")
		_, _ = io.WriteString(w, text) // it fails only if the client has gone
	}
	return err
}

func (s *server) deleteResult(w http.ResponseWriter, r *http.Request) error {
	id, err := parseNumber("id", r.PathValue("id"))
	if err != nil {
		return err
	}
	return answer(w, struct{}{}, s.backend.DeleteResult(r.Context(), id))
}

func parseNumber(name, text string) (int64, error) {
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number < 1 {
		return 0, api.Invalidf("%s must be a number from 1, not %.40q", name, text)
	}
	return number, nil
}

// Results implements api.Cluster.
func (c *Client) Results(ctx context.Context, query api.ResultQuery) ([]api.KeptResult, error) {
	values := url.Values{"fen": {query.FEN}}
	for name, number := range map[string]int64{"id": query.ID, "before": query.Before, "limit": int64(query.Limit)} {
		if number != 0 {
			values.Set(name, fmt.Sprint(number))
		}
	}
	var body resultsBody
	err := c.ask(ctx, call{method: "GET", path: "/results?" + values.Encode()}, &body)
	return body.Results, err
}

// DeleteResult implements api.Cluster.
func (c *Client) DeleteResult(ctx context.Context, id int64) error {
	return c.ask(ctx, call{method: "DELETE", path: fmt.Sprint("/results/", id)}, nil)
}
