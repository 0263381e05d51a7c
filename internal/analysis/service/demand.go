package service

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"time"

	"brethren/internal/api"
)

// maxDemand bounds each count in a demand, so that the sums cannot overflow.
const maxDemand = 1 << 30

// demands holds what clients have announced, by ID.
type demands struct {
	mu     sync.Mutex
	latest map[string]demand
}

type demand struct {
	api.Demand
	since, at time.Time // the first announcement, and the latest
}

// expire needs d.mu.
func (d *demands) expire() {
	maps.DeleteFunc(d.latest, func(_ string, old demand) bool { return time.Since(old.at) > api.DemandLifetime })
}

// Announce implements api.Cluster.
func (s *Service) Announce(_ context.Context, announced api.Demand) error {
	if !idPattern.MatchString(announced.ID) || min(announced.Searches, announced.Positions) < 0 || max(announced.Searches, announced.Positions) > maxDemand {
		return api.Invalidf("a demand needs an id of at most 64 lower-case letters, digits and dashes, and counts from 0 to %d", maxDemand)
	}
	d := &s.demands
	d.mu.Lock()
	defer d.mu.Unlock()
	if _, known := d.latest[announced.ID]; !known {
		d.expire()
		if len(d.latest) >= api.MaxSearches {
			return api.Errorf(api.Busy, "%d demands are announced already", len(d.latest))
		}
	}
	if d.latest == nil {
		d.latest = map[string]demand{}
	}
	now := time.Now()
	d.latest[announced.ID] = demand{announced, cmp.Or(d.latest[announced.ID].since, now), now}
	return nil
}

// orderOf returns a search's place among background work, which is the time when that work came. A position
// of a file or a tree does not say which it belongs to, so it takes the place of the oldest one in progress.
// Otherwise a later search without a limit would stop a file half-way. It needs s.mu.
func (s *Service) orderOf(search *search) int64 {
	order := search.queued.UnixNano()
	if !search.request.Whole || search.request.Detach {
		return order
	}
	if s.files > 0 {
		for _, other := range s.searches {
			if other.request.File != nil && !other.ended() {
				order = min(order, other.queued.UnixNano())
			}
		}
	}
	d := &s.demands
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire()
	for _, demand := range d.latest {
		if demand.Positions > 0 {
			order = min(order, demand.since.UnixNano())
		}
	}
	return order
}

// Workload sums up the work that the cluster has been asked for.
func (s *Service) Workload() (load api.Workload) {
	load.Single = len(s.summaries(func(search *search) bool { return !search.ended() && search.request.File == nil }))
	d := &s.demands
	d.mu.Lock()
	defer d.mu.Unlock()
	d.expire()
	for _, demand := range d.latest {
		load.Searches += demand.Searches
		load.Positions += demand.Positions
	}
	return load
}
