package service

import (
	"context"
	"errors"
	"slices"

	"brethren/coordinator"
	"brethren/hashtable"
	"brethren/internal/api"
	"brethren/internal/game"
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
			Busy: rounded(worker.Busy), Jobs: worker.Effort.Jobs, Shards: worker.Shards, Entries: worker.Entries, HashFull: worker.HashFull,
		})
	}
	return status, nil
}

// Tree returns a search's split tree, which is empty unless it is running.
func (s *Service) Tree(_ context.Context, id string) (api.Tree, error) {
	search, err := s.find(id)
	if err != nil {
		return api.Tree{}, err
	}
	search.mu.Lock()
	running := search.running
	tree := api.Tree{Depth: search.latest.Depth + 1, Nodes: []api.TreeNode{}}
	search.mu.Unlock()
	if running == nil {
		return api.Tree{Nodes: tree.Nodes}, nil
	}
	from := running.Tree()
	san := func(path []game.Move) []string {
		_, san := search.root.notation(path)
		return san
	}
	for _, branch := range from.Spine {
		tree.Nodes = append(tree.Nodes, api.TreeNode{
			SAN: san(branch.Path), Depth: int(branch.Depth), Moves: branch.Moves, Solved: branch.Solved,
		})
	}
	for _, task := range from.Tasks {
		if len(task.Workers) > 0 { // a job of several brothers stands at the first
			path := slices.Concat(task.Path, task.Moves[:min(len(task.Moves), 1)])
			tree.Nodes = append(tree.Nodes, api.TreeNode{SAN: san(path), Depth: int(task.Depth), Kind: task.Kind, Workers: task.Workers})
		}
	}
	return tree, nil
}

// Dump implements api.Cluster.
func (s *Service) Dump(ctx context.Context, batch func([]byte) error) error {
	return explain(s.config.Coordinator.Dump(ctx, batch))
}

// Load implements api.Cluster.
func (s *Service) Load(ctx context.Context, packed []byte) error {
	if err := hashtable.Unpack(packed, func(*hashtable.Entry) {}); err != nil {
		return api.Invalidf("a batch of table entries: %w", err)
	}
	return explain(s.config.Coordinator.Load(ctx, packed))
}

func explain(err error) error {
	switch {
	case errors.Is(err, coordinator.ErrNoWorkers):
		return api.Errorf(api.Unreachable, "%s", api.NoWorkers)
	case errors.Is(err, coordinator.ErrClosed):
		return errClosing
	}
	return err
}
