package httpapi

import (
	"context"
	"encoding/json"
	"net/http"

	"brethren/internal/api"
)

func (s *server) announce(w http.ResponseWriter, r *http.Request) error {
	var demand api.Demand
	if err := readObject(w, r, &demand); err != nil {
		return err
	}
	return answer(w, struct{}{}, s.backend.Announce(r.Context(), demand))
}

// Announce implements api.Cluster.
func (c *Client) Announce(ctx context.Context, demand api.Demand) error {
	body, err := json.Marshal(demand)
	if err != nil {
		return err
	}
	return c.ask(ctx, call{method: "POST", path: "/demand", body: body, contentType: "application/json"}, nil)
}
