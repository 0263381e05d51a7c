package coordinator

import "brethren/coordinator/internal/schedule"

// What goes in and comes out is the scheduler's, which documents it.
type (
	// Request asks for a search.
	Request = schedule.Request
	// Priority orders searches.
	Priority = schedule.Priority
	// Method takes parts out of the distributed search, to measure them.
	Method = schedule.Method
	// Scheme is a way to share a search among workers.
	Scheme = schedule.Scheme
	// Report tells a client how its search stands.
	Report = schedule.Report
	// Kind says why a Report was made.
	Kind = schedule.Kind
	// Contribution is one worker's part in a search.
	Contribution = schedule.Contribution
	// Span is a time for which a worker had a job.
	Span = schedule.Span
	// Tree is a search's live split tree.
	Tree = schedule.Tree
	// Status is how the cluster stands.
	Status = schedule.Status
	// WorkerStatus is how a worker stands.
	WorkerStatus = schedule.WorkerStatus
)

// The priorities.
const (
	Background  = schedule.Background
	Interactive = schedule.Interactive
	Trial       = schedule.Trial
	Game        = schedule.Game
)

// The schemes.
const (
	YBWC      = schedule.YBWC
	PVSplit   = schedule.PVSplit
	RootSplit = schedule.RootSplit
	Lazy      = schedule.Lazy
)

// The kinds of report.
const (
	Waiting   = schedule.Waiting
	Update    = schedule.Update
	Iteration = schedule.Iteration
	Result    = schedule.Result
)
