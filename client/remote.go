package client

import (
	"context"

	"brethren/internal/analysis/root"
	"brethren/internal/api"
	"brethren/internal/front/httpapi"
	"brethren/internal/game/variants"
	"brethren/internal/parallel/split"
	"brethren/search"
)

// remoteCluster is a running cluster, whose searches get what this machine's tablebases say of their roots.
type remoteCluster struct {
	*httpapi.Client
	engine *variants.AllGames // nil without tablebases
	ranker *split.Ranker
}

func newRemoteCluster(client *httpapi.Client, options ConnectOptions) (*remoteCluster, error) {
	if options.SyzygyPath == "" {
		return &remoteCluster{Client: client}, nil
	}
	engine, err := variants.NewEngine(search.Config{SyzygyPath: options.SyzygyPath, Logger: options.Logger})
	if err != nil {
		return nil, api.Invalidf("%w", err)
	}
	return &remoteCluster{client, engine, split.NewRanker(engine)}, nil
}

// Start implements api.Cluster.
func (c *remoteCluster) Start(ctx context.Context, request api.Request) (api.Stream, error) {
	if c.engine == nil || request.File != nil {
		return c.Client.Start(ctx, request)
	}
	at, err := root.Read(&request)
	if err != nil {
		return nil, err
	}
	if pieces := at.Pieces(); pieces > 0 && pieces <= c.engine.TablebasePieces() {
		ranking, err := c.ranker.Rank(&split.Task{Setup: &at.Setup, Moves: at.Moves, MultiPV: request.MultiPV})
		if err != nil {
			return nil, err
		}
		request.Ranking = at.Tiers(ranking)
	}
	return c.Client.Start(ctx, request)
}

// Close closes the connection and the tablebases.
func (c *remoteCluster) Close() {
	c.Client.Close()
	if c.engine != nil {
		c.ranker.Close()
		c.engine.Close()
	}
}
