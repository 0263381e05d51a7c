package api

// Trial is one run of the scaling benchmark: a search from cleared tables, on
// some of a cluster's workers, with nothing else running.
type Trial struct {
	FEN        string `json:"fen,omitempty"`
	Chess960   bool   `json:"chess960,omitempty"`
	Variant    string `json:"variant,omitempty"`
	Definition string `json:"variant_definition,omitempty"`

	Workers int `json:"workers"`
	// WorkerNames chooses the workers. Without it, they are the first by name.
	WorkerNames []string `json:"worker_names,omitempty"`
	Depth       int      `json:"depth"`
	TimeMS      int64    `json:"time_ms,omitempty"` // ends the search before its depth
	// Solutions are moves in coordinates. The search ends once one of them has stayed best for some plies.
	Solutions []string `json:"solutions,omitempty"`
	MultiPV   int      `json:"multipv,omitempty"`
	// Engine chooses among the workers' engines, as in a Request, but "" is OwnEngine.
	Engine string `json:"engine,omitempty"`
	// KeepShards clears only the local tables.
	KeepShards bool `json:"keep_shards,omitempty"`

	Method
}

// Method turns parts of the distributed search off, to measure what they are worth.
type Method struct {
	Scheme    string `json:"scheme,omitempty"` // root, ybwc or lazy
	NoPush    bool   `json:"no_push,omitempty"`
	NoProbe   bool   `json:"no_probe,omitempty"`
	NoHelp    bool   `json:"no_help,omitempty"`
	NoMarks   bool   `json:"no_marks,omitempty"`
	NoHistory bool   `json:"no_history,omitempty"`
}

// Measurement is the outcome of a Trial.
type Measurement struct {
	Threads       int     `json:"threads"` // of all its workers
	Depth         int     `json:"depth"`
	Move          string  `json:"move"`
	Seconds       float64 `json:"seconds"`
	Nodes         uint64  `json:"nodes"`
	MostNodes     uint64  `json:"most_nodes"` // of any one worker
	Engine        string  `json:"engine"`
	Busy          float64 `json:"busy"`   // the workers' mean share of the time
	Behind        float64 `json:"behind"` // the share by which paced workers missed their pace
	EBF           float64 `json:"ebf"`    // over the last two iterations
	MeanBranching float64 `json:"mean_branching"`

	Jobs        uint64 `json:"jobs"`
	Messages    uint64 `json:"messages"` // into and out of workers
	Bytes       uint64 `json:"bytes"`
	MostBytesIn uint64 `json:"most_bytes_in"` // into any one worker
	Stores      uint64 `json:"stores"`
	Probes      uint64 `json:"probes"`
	Hits        uint64 `json:"hits"`
	Drops       uint64 `json:"drops"`

	RoundTripMS    float64 `json:"round_trip_ms"` // between coordinator and worker
	MembersChanged bool    `json:"members_changed"`

	WorkerNames []string `json:"worker_names"`
	// SolvedSeconds is the time from which a solution stayed best, or zero if none did.
	SolvedSeconds float64 `json:"solved_seconds"`
	// OtherSearches were waiting when the trial began, or began during it.
	OtherSearches int `json:"other_searches"`
	// SearchesBefore counts all that the coordinator had begun before this one.
	SearchesBefore uint64 `json:"searches_before"`
}
