package metrics

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"brethren/coordinator"
)

// Timings are a coordinator's histograms. They are fed as events happen, unlike the other metrics.
type Timings struct {
	roundTrip prometheus.Histogram
	firstLine *prometheus.HistogramVec
}

// NewTimings returns empty histograms.
func NewTimings() *Timings {
	t := &Timings{
		roundTrip: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "brethren_round_trip_seconds", Help: "Round trips between the coordinator and its workers.",
			Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1},
		}),
		firstLine: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "brethren_first_line_seconds", Help: "The time from a search's start to its first line, waiting included.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 30, 120, 600},
		}, []string{"priority"}),
	}
	for _, priority := range []coordinator.Priority{coordinator.Background, coordinator.Interactive, coordinator.Game} {
		t.firstLine.WithLabelValues(priorityLabel(priority)) // starts at zero, or rate would miss the first search
	}
	return t
}

// RoundTrip records a round trip to a worker.
func (t *Timings) RoundTrip(took time.Duration) { t.roundTrip.Observe(took.Seconds()) }

// FirstLine records how long a search took to report a line.
func (t *Timings) FirstLine(priority coordinator.Priority, took time.Duration) {
	t.firstLine.WithLabelValues(priorityLabel(priority)).Observe(took.Seconds())
}

func priorityLabel(priority coordinator.Priority) string {
	switch priority {
	case coordinator.Background:
		return "background"
	case coordinator.Game:
		return "game"
	default:
		return "interactive"
	}
}
