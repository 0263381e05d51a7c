package coordinator

import "brethren/coordinator/internal/schedule"

// These types are defined and documented in the scheduler.
type (
	// Request asks for a search.
	Request = schedule.Request
	// Priority orders searches.
	Priority = schedule.Priority
	// Method turns off parts of the distributed search, to measure them.
	Method = schedule.Method
	// Scheme is a way to share a search among workers.
	Scheme = schedule.Scheme
	// Report gives a client the state of its search.
	Report = schedule.Report
	// Kind says why a Report was made.
	Kind = schedule.Kind
	// Contribution is one worker's part in a search.
	Contribution = schedule.Contribution
	// Span is a period in which a worker ran one job.
	Span = schedule.Span
	// Tree is a search's live split tree.
	Tree = schedule.Tree
	// Status is the state of the cluster.
	Status = schedule.Status
	// WorkerStatus is the state of one worker.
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
	RootSplit = schedule.RootSplit
	Lazy      = schedule.Lazy
)

// The kinds of report.
const (
	Waiting   = schedule.Waiting
	Update    = schedule.Update
	Iteration = schedule.Iteration
	Result    = schedule.Result
	Warning   = schedule.Warning
)

// OwnEngine is the name of the built-in search, which every worker has.
const OwnEngine = schedule.OwnEngine
