package service

import (
	"context"

	"brethren/internal/api"
	"brethren/internal/scaling/trial"
)

// Trial runs one search of the scaling benchmark. It clears the cluster's tables.
func (s *Service) Trial(ctx context.Context, t api.Trial) (api.Measurement, error) {
	measurement, err := trial.Measure(ctx, s.config.Coordinator, t)
	return measurement, explain(err)
}
