package schedule

import (
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Priority orders searches. A higher one pre-empts a lower one, which resumes afterwards. A game whose
// clock runs goes before one that ponders. Games share the workers. So do interactive searches, which take
// turns if they outnumber them. The others run in order of arrival.
type Priority int

// The priorities. Only the time of a Game whose clock runs counts while it waits.
const (
	Background Priority = iota
	Interactive
	Trial // a benchmark run, which may use the workers while they are reserved
	Game
)

// Request asks for a search.
type Request struct {
	Setup    game.Setup
	Moves    []game.Move // the root's moves to search; not empty
	MultiPV  int
	Limits   game.Limits
	Priority Priority
	// Order ranks Background searches, lowest first, ahead of their order of arrival. It lets work that comes
	// in many searches, or again after a restart, keep its place.
	Order int64
	// Whole gives the position to one worker, unsplit. Such searches run in parallel on different workers,
	// and report only their results.
	Whole bool
	// Resume goes on from earlier progress, with the iteration after its last.
	Resume       *game.Progress
	ResumeEngine string // that Resume is by; "" is OwnEngine. Another engine starts afresh.

	// Engine chooses by name among the workers' engines. With "", a Whole search uses the one that its worker
	// was started with, and any other search the one that has the most threads.
	Engine string
	// Pieces, if set, is how many the root has. Workers whose tablebases are that large rank its moves.
	Pieces int
	// Ranking is what the client's own tablebases say of the root.
	Ranking split.Ranking

	Method  Method
	Workers []string // if not empty, only these workers are used
	Prefer  []string // only these workers are used, while any of them is ready
	Trace   bool     // record the workers' jobs in Report.Trace

	Question []byte // for a job.Studier, instead of a search
}

// Scheme is a way to share a search among workers.
type Scheme uint8

const (
	// YBWC (the Young Brothers Wait Concept) splits the root and the PV nodes.
	YBWC Scheme = iota
	// RootSplit splits only the root.
	RootSplit
	// Lazy splits nothing: every worker deepens the whole position.
	Lazy
)

// Method turns off parts of the distributed search, to measure what they are worth. The zero Method is the
// best known.
type Method struct {
	Scheme                                      Scheme
	NoPush, NoProbe, NoHelp, NoMarks, NoHistory bool
}

// Kind says why a Report was made.
type Kind uint8

const (
	// Waiting says that the search has no worker, and gives its Place.
	Waiting Kind = iota
	// Update comes within an iteration: periodically, and when the best move or its bound changes. Its
	// first line may be a bound, of depth Depth+1.
	Update
	// Iteration comes as each depth ends.
	Iteration
	// Result is the last report. Without Err it has a line. If no worker gave one in time, that is the
	// first of the root's moves, at depth zero with no bound.
	Result
	// Warning has only a Message and Engine.
	Warning
)

// Report gives a client the state of its search.
type Report struct {
	Kind Kind
	split.Iteration

	Place       int // in the queue, from 1; zero if the cluster has no worker
	HashFull    int // thousandths
	CurrentMove game.Move
	Workers     []Contribution
	Hash        wire.Traffic

	Engine  string // that the lines are by; "" while no worker has been chosen
	Message string // a warning, or why the search waits if the queue is not the reason
	// Ranking is what tablebases say of the root. A Result names the workers that have those tables.
	Ranking          split.Ranking
	TablebaseWorkers []string

	Answer []byte
	Trace  []Span
	Err    error
}

// Contribution is one worker's part in a search.
type Contribution struct {
	Name    string
	Threads int
	Nodes   uint64
	Jobs    uint64
	Busy    float64 // as a fraction of the search's time
	Behind  time.Duration
	Traffic wire.Traffic
}

// Span is a period in which a job was the first in a worker's plan.
type Span struct {
	Worker     string
	Start, End time.Duration
	Task       Task
	Lane       int // the helper index: zero for the job's first worker
}

// Task describes a job, for display.
type Task struct {
	Kind        string // "whole", "part", "study", "descend", "scout", or "early" for work that is needed only later
	Path        []game.Move
	Moves       []game.Move // that are scouted, or in the part
	Depth       game.Depth
	Alpha, Beta game.Score
	Workers     []string
}

// Tree is a search's live split tree.
type Tree struct {
	Spine []split.Branch
	Tasks []Task
}
