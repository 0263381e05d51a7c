package api

import (
	"cmp"
	"time"
)

// Status is a cluster at one moment.
type Status struct {
	Version   string    `json:"version"`
	Evaluator string    `json:"evaluator"`
	NPS       uint64    `json:"nps"`
	Workers   []Worker  `json:"workers"`
	Searches  []Summary `json:"searches"` // those that have not ended
	// Problem says why no worker is ready, if the cause is not that none was started: the broker is down, say.
	Problem string `json:"problem,omitempty"`
}

// Worker is a worker at one moment.
type Worker struct {
	Name     string  `json:"name"`
	Threads  int     `json:"threads"`
	State    string  `json:"state"`
	Reason   string  `json:"reason,omitempty"` // why it is not used
	NPS      uint64  `json:"nps"`
	Busy     float64 `json:"busy"`
	Jobs     uint64  `json:"jobs"`
	Shards   int     `json:"shards"`
	Entries  int     `json:"entries"` // in its shards
	HashFull int     `json:"hashfull"`

	Version         string `json:"version"`
	Address         string `json:"address,omitempty"` // where it gossips; a private cluster's workers have none
	HashBytes       int64  `json:"hash_bytes"`
	ShardBytes      int64  `json:"shard_bytes"`
	TablebasePieces int    `json:"tablebase_pieces"` // in its largest tablebases; zero if it has none
	Engine          string `json:"engine"`           // that it was started with
}

// State is how far a search has come.
type State string

// The states of a search.
const (
	Queued  State = "waiting"
	Running State = "running"
	Done    State = "done"
	Errored State = "failed"
)

// Summary is a search in a list.
type Summary struct {
	ID       string    `json:"id"`
	State    State     `json:"state"`
	Priority Priority  `json:"priority"`
	Detached bool      `json:"detached"`
	Started  time.Time `json:"started"`
	Client   string    `json:"client,omitempty"`
	Clock    *Clock    `json:"clock,omitempty"`  // as it stood when the search was asked for
	Ponder   bool      `json:"ponder,omitempty"` // it is still pondering
	Engine   string    `json:"engine,omitempty"`

	Restricted bool `json:"restricted,omitempty"` // to some of the moves, by SearchMoves or Exclude
	// Conditional says that its scores rest on more than its FEN: on repetitions, contempt or other rules.
	Conditional bool `json:"conditional,omitempty"`

	FEN         string `json:"fen"`
	Variant     string `json:"variant,omitempty"`
	WhiteToMove bool   `json:"white_to_move"`
	MoveNumber  int    `json:"move_number"`

	Depth  int    `json:"depth"`
	TimeMS int64  `json:"time_ms"`
	Nodes  uint64 `json:"nodes"`
	Best   *Line  `json:"best,omitempty"`

	FileName string    `json:"file_name,omitempty"`
	File     *Progress `json:"file,omitempty"`
}

// Tree is a running search's split tree at one moment.
type Tree struct {
	Depth int        `json:"depth"` // of the iteration
	Nodes []TreeNode `json:"nodes"`
}

// TreeNode is a node whose moves are being shared out, or a job that is running.
type TreeNode struct {
	SAN     []string `json:"san"` // the path from the root
	Depth   int      `json:"depth"`
	Moves   int      `json:"moves,omitempty"`
	Solved  int      `json:"solved,omitempty"`
	Kind    string   `json:"kind,omitempty"`    // of a job
	Workers []string `json:"workers,omitempty"` // a job's owner, then its helpers
}

// NoWorkers is what a client is told when nothing can search.
const NoWorkers = "the cluster has no workers: start one with `brethren worker --join HOST`, or see `brethren status` for why those that joined are not used"

// WhyNoWorkers is what a client is told when nothing can search. It takes a Status's Problem.
func WhyNoWorkers(problem string) string {
	return cmp.Or(Printable(problem), NoWorkers)
}

// Ready counts the workers that can take work, and their threads.
func (s *Status) Ready() (workers, threads int) {
	for _, worker := range s.Workers {
		if worker.Reason == "" {
			workers, threads = workers+1, threads+worker.Threads
		}
	}
	return workers, threads
}
