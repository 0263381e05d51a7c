package schedule

import (
	"time"

	"brethren/internal/game"
	"brethren/internal/parallel/split"
	"brethren/wire"
)

// Priority orders searches. A higher one takes the workers of a lower, which
// then resumes. Equals wait their turn, except that games share the workers.
type Priority int

// The priorities. Only a Game's time runs while it waits.
const (
	Background Priority = iota
	Interactive
	Trial // a benchmark's, which goes on while the workers are reserved
	Game
)

// Request asks for a search.
type Request struct {
	Setup    game.Setup
	Moves    []game.Move // the root's moves to search; not empty
	MultiPV  int
	Limits   game.Limits
	Priority Priority
	// Whole gives the position to one worker, unsplit. Many such run side by side,
	// and each reports only its result.
	Whole bool
	// Resume goes on from earlier progress, with the iteration after its last.
	Resume *game.Progress

	Method  Method
	Workers []string // the only ones to use, if any are named
	Trace   bool     // record who did what when, in the result

	Question []byte // for a job.Studier, instead of a search
}

// Scheme is a way to share a search among workers.
type Scheme uint8

const (
	// YBWC splits the root and the PV nodes, and starts younger brothers early
	// where workers would otherwise have little to do.
	YBWC Scheme = iota
	// PVSplit splits the root and the PV nodes, and younger brothers always wait.
	PVSplit
	// RootSplit splits only the root.
	RootSplit
	// Lazy splits nothing: every worker deepens the whole position.
	Lazy
)

// Method takes parts out of the distributed search, to measure what they are
// worth. The zero Method is the best known.
type Method struct {
	Scheme                                      Scheme
	NoPush, NoProbe, NoHelp, NoMarks, NoHistory bool
}

// Kind says why a Report was made.
type Kind uint8

const (
	// Waiting says that the search has no worker, and gives its Place.
	Waiting Kind = iota
	// Update comes within an iteration: now and then, and when the root changes.
	// Its first line may be a bound, of depth Depth+1.
	Update
	// Iteration comes as each depth ends.
	Iteration
	// Result is the last. Without Err it has a line: if no worker gave one in
	// time, the first of the root's moves, at depth zero with no bound.
	Result
)

// Report tells a client how its search stands.
type Report struct {
	Kind Kind
	split.Iteration

	Place       int // in the queue, from 1; zero if the cluster has no worker
	HashFull    int // thousandths
	CurrentMove game.Move
	Workers     []Contribution
	Hash        wire.Traffic

	Engine string // another engine that did the search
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
	Busy    float64 // the share of the search's time
	Behind  time.Duration
	Traffic wire.Traffic
}

// Span is a time for which a worker had a job at the head of its plan.
type Span struct {
	Worker     string
	Start, End time.Duration
	Task       Task
	Lane       int // zero for the job's first worker, more for helpers
}

// Task describes a job, for display.
type Task struct {
	Kind        string // "whole", "study", "descend", "scout" or "early"
	Path        []game.Move
	Moves       []game.Move // that are scouted
	Depth       game.Depth
	Alpha, Beta game.Score
	Workers     []string
}

// Tree is a search's live split tree.
type Tree struct {
	Spine []split.Branch
	Tasks []Task
}
