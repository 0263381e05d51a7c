package service

import (
	"context"
	"errors"

	"brethren/coordinator"
	"brethren/hashtable"
	"brethren/internal/api"
)

// Status implements api.Cluster.
func (s *Service) Status(context.Context) (api.Status, error) {
	from := s.config.Coordinator.Status()
	status := api.Status{
		Version: s.config.Version, Evaluator: from.Evaluator, NPS: uint64(from.NPS), Workers: []api.Worker{},
		Searches: s.summaries(func(search *search) bool { return !search.ended() }),
	}
	for _, worker := range from.Workers {
		status.Workers = append(status.Workers, api.Worker{
			Name: worker.Name, Threads: worker.Threads, State: worker.State, Reason: worker.Reason, NPS: uint64(worker.NPS),
			Busy: api.Rounded(worker.Busy), Jobs: worker.Effort.Jobs, Shards: worker.Shards, Entries: worker.Entries, HashFull: worker.HashFull,
			Version: worker.Release, Address: worker.Address, HashBytes: worker.HashBytes, ShardBytes: worker.ShardBytes,
			TablebasePieces: worker.TablebasePieces, Engine: worker.Engine,
		})
	}
	if ready, _ := status.Ready(); ready == 0 {
		status.Problem = s.config.Coordinator.Diagnose()
	}
	return status, nil
}

// Tree returns a search's split tree, which is empty unless it is running.
func (s *Service) Tree(_ context.Context, id string) (api.Tree, error) {
	search, err := s.find(id)
	if err != nil {
		return api.Tree{}, err
	}
	tree := api.Tree{Nodes: search.runner.SplitTree()}
	if !search.ended() {
		tree.Depth = search.newest().Depth + 1
	}
	return tree, nil
}

// Dump implements api.Cluster.
func (s *Service) Dump(ctx context.Context, batch func([]byte) error) error {
	return s.explain(s.config.Coordinator.Dump(ctx, batch))
}

// Load implements api.Cluster.
func (s *Service) Load(ctx context.Context, packed []byte) error {
	if err := hashtable.Unpack(packed, func(*hashtable.Entry) {}); err != nil {
		return api.Invalidf("a batch of table entries: %w", err)
	}
	return s.explain(s.config.Coordinator.Load(ctx, packed))
}

// explain gives the coordinator's errors their kind, and a cure.
func (s *Service) explain(err error) error {
	switch {
	case errors.Is(err, coordinator.ErrNoWorkers):
		return api.Errorf(api.Unreachable, "%s", api.WhyNoWorkers(s.config.Coordinator.Diagnose()))
	case errors.Is(err, coordinator.ErrClosed):
		return errClosing
	}
	return err
}
