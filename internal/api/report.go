package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// Type tells a search's reports apart.
type Type string

// The types of report. A search sends any number of the others, then one Result.
const (
	Waiting   Type = "waiting"   // not running yet, or pre-empted: see Place and Message
	Earlier   Type = "earlier"   // what an earlier search of this position found
	Update    Type = "update"    // in the middle of an iteration, or of a file
	Iteration Type = "iteration" // a depth has ended
	Warning   Type = "warning"   // only Message is set
	Result    Type = "result"
)

// Report is what a search knows at one moment. Nodes and time count from its
// start, and scores are for the side to move.
type Report struct {
	Type     Type    `json:"type"`
	ID       string  `json:"id,omitempty"`
	FEN      string  `json:"fen"`
	BestMove *string `json:"bestmove"` // nil where the game is over
	Depth    int     `json:"depth"`
	SelDepth int     `json:"seldepth"`
	TimeMS   int64   `json:"time_ms"`
	Nodes    uint64  `json:"nodes"`
	NPS      uint64  `json:"nps"`

	EBF           float64 `json:"ebf"`  // nodes(N) / nodes(N-1)
	EBF2          float64 `json:"ebf2"` // the square root of nodes(N) / nodes(N-2)
	MeanBranching float64 `json:"mean_branching"`

	Lines   []Line        `json:"lines"` // best first
	Workers []WorkerShare `json:"workers"`
	Hash    HashTraffic   `json:"hash"`

	TablebaseHits uint64 `json:"tbhits"`
	HashFull      int    `json:"hashfull"` // in thousandths

	// Outcome is Checkmate or Stalemate where the game is over, with no Lines.
	Outcome string `json:"outcome,omitempty"`
	// Engine names who searched: OwnEngine, or what another engine calls itself.
	Engine string `json:"engine,omitempty"`
	// Evaluator names the network that the scores of OwnEngine come from.
	Evaluator string `json:"evaluator,omitempty"`

	// Checkpoint is the search's state at this depth, which Request.Resume goes on from. It is opaque.
	Checkpoint string `json:"checkpoint,omitempty"`

	// Horizon, in swindle mode, is the number of plies within which the opponent may err.
	Horizon int `json:"horizon,omitempty"`

	CurrentMove       string `json:"currmove,omitempty"`
	CurrentMoveNumber int    `json:"currmovenumber,omitempty"`

	Place   int       `json:"place,omitempty"` // in the queue, from 1
	Message string    `json:"message,omitempty"`
	File    *Progress `json:"file,omitempty"`
	// Trace, on a result, is the timeline that was asked for, in the Trace Event format.
	Trace json.RawMessage `json:"trace,omitempty"`
	// Error, on a result, says that the search failed, and why.
	Error string `json:"error,omitempty"`
}

// Searched reports whether this is a whole iteration or a result, with a move.
func (r *Report) Searched() bool {
	return (r.Type == Iteration || r.Type == Result) && len(r.Lines) > 0 && r.Depth > 0
}

// The outcomes of a game that is over.
const (
	Checkmate = "checkmate"
	Stalemate = "stalemate"
)

// Line is a root move with its score and continuation, which is always legal.
type Line struct {
	Move  string   `json:"move"`
	Score Score    `json:"score"`
	Bound string   `json:"bound,omitempty"` // "lower" or "upper" after a fail high or low
	PV    []string `json:"pv"`
	SAN   []string `json:"san"`

	// In swindle mode, the move's value with best play and with one mistake.
	E0   *Score `json:"e0,omitempty"`
	E1   *Score `json:"e1,omitempty"`
	Trap *Trap  `json:"trap,omitempty"`
}

// Trap is a line from the root in which the opponent goes wrong.
type Trap struct {
	PV  []string `json:"pv"`
	SAN []string `json:"san"`
	// Mistake is the index of the tempting reply. Its refutation follows it.
	Mistake int `json:"mistake"`
}

// WorkerShare is one worker's part in a search.
type WorkerShare struct {
	Name    string  `json:"name"`
	Threads int     `json:"threads"`
	Nodes   uint64  `json:"nodes"`
	Jobs    uint64  `json:"jobs"`
	Busy    float64 `json:"busy"` // its share of the time, from 0 to 1
}

// HashTraffic counts the distributed table's traffic.
type HashTraffic struct {
	Stores uint64 `json:"stores"`
	Probes uint64 `json:"probes"`
	Hits   uint64 `json:"hits"`
}

// Progress counts a file's positions.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
	// Warning says why the analysis is held up, such as a full disk.
	Warning string `json:"warning,omitempty"`
}

// Score is in centipawns, or for a mate in moves, negative when being mated.
// A mate in 0 is the side to move's loss.
type Score struct {
	Value int
	Mate  bool
}

// Negate returns the score from the other side.
func (s Score) Negate() Score { return Score{-s.Value, s.Mate} }

// String writes the score for people: +0.31, #3, #-2.
func (s Score) String() string {
	switch {
	case s.Mate:
		return fmt.Sprintf("#%d", s.Value)
	case s.Value == 0:
		return "0.00"
	}
	return fmt.Sprintf("%+.2f", float64(s.Value)/100)
}

// EvalText writes the score as PGN's [%eval] has it: from White's side, with no plus sign.
func (s Score) EvalText(whiteToMove bool) string {
	if !whiteToMove {
		s = s.Negate()
	}
	return strings.TrimPrefix(s.String(), "+")
}

// MarshalJSON writes {"cp":N} or {"mate":N}.
func (s Score) MarshalJSON() ([]byte, error) {
	if s.Mate {
		return fmt.Appendf(nil, `{"mate":%d}`, s.Value), nil
	}
	return fmt.Appendf(nil, `{"cp":%d}`, s.Value), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Score) UnmarshalJSON(data []byte) error {
	var fields struct{ CP, Mate *int }
	switch err := json.Unmarshal(data, &fields); {
	case err != nil:
		return err
	case fields.Mate != nil:
		*s = Score{*fields.Mate, true}
	case fields.CP != nil:
		*s = Score{Value: *fields.CP}
	default:
		return errors.New(`a score is {"cp":N} or {"mate":N}`)
	}
	return nil
}
