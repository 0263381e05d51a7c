package api

import (
	"cmp"
	"time"
)

// Resumer follows a search's reports, so that the search can be started again
// where it was: on another cluster, or after its coordinator has restarted.
type Resumer struct {
	// Best is the last report that has a whole iteration.
	Best  Report
	nodes uint64
}

// Note takes in the search's next report.
func (r *Resumer) Note(report Report) {
	if report.Type != Earlier {
		r.nodes = max(r.nodes, report.Nodes)
	}
	if report.Searched() {
		r.Best = report
	}
}

// Resume returns the request for the rest of a search that has used so much of its time.
func (r *Resumer) Resume(request Request, spent time.Duration) Request {
	from := r.Best
	if !from.Searched() && request.Resume != nil {
		from = *request.Resume
	}
	if from.Searched() && request.Engine == "" && !request.Whole {
		// The default engine may differ while a restarted coordinator's workers come back.
		request.Engine = cmp.Or(from.Engine, OwnEngine)
	}
	from.TimeMS, from.Nodes = spent.Milliseconds(), r.nodes
	if from.Searched() || from.TimeMS > 0 {
		request.Resume, request.Continue = &from, true
	}
	return request
}
