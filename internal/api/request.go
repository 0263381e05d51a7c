package api

import (
	"fmt"
	"strings"
	"time"
)

// Position names a position and its history. The zero value is the start of chess.
type Position struct {
	FEN        string   `json:"fen,omitempty"`
	Moves      []string `json:"moves,omitempty"` // played from FEN, in SAN or coordinates
	Chess960   bool     `json:"chess960,omitempty"`
	Variant    string   `json:"variant,omitempty"`
	Definition string   `json:"variant_definition,omitempty"` // a variant file's content
}

// WithoutCounters drops the move counters of a FEN, which leaves the position.
func WithoutCounters(fen string) string { return firstFields(fen, 4) }

// WithoutMoveNumber drops only the last counter, and leaves the fifty-move clock.
func WithoutMoveNumber(fen string) string { return firstFields(fen, 5) }

func firstFields(text string, n int) string {
	fields := strings.Fields(text)
	return strings.Join(fields[:min(len(fields), n)], " ")
}

// Limits end a search: the first one reached does. With none it takes DefaultTimeMS.
type Limits struct {
	TimeMS   int64  `json:"time_ms,omitempty"`
	Depth    int    `json:"depth,omitempty"`
	Nodes    uint64 `json:"nodes,omitempty"`
	Mate     int    `json:"mate,omitempty"`
	Clock    *Clock `json:"clock,omitempty"`
	Infinite bool   `json:"infinite,omitempty"`
	Ponder   bool   `json:"ponder,omitempty"`
}

// The time for a search with no limit, alone and in a file.
const (
	DefaultTimeMS     = 10_000
	DefaultFileTimeMS = 1_000
)

// None reports that no limit is set.
func (l Limits) None() bool { return l == Limits{} }

// Clock is both sides' time in a game, as UCI gives it.
type Clock struct {
	WhiteMS          int64 `json:"wtime_ms"`
	BlackMS          int64 `json:"btime_ms"`
	WhiteIncrementMS int64 `json:"winc_ms,omitempty"`
	BlackIncrementMS int64 `json:"binc_ms,omitempty"`
	MovesToGo        int   `json:"movestogo,omitempty"`
	OverheadMS       int64 `json:"overhead_ms,omitempty"`
}

// Of returns one side's time and increment.
func (c *Clock) Of(white bool) (remainingMS, incrementMS int64) {
	if white {
		return c.WhiteMS, c.WhiteIncrementMS
	}
	return c.BlackMS, c.BlackIncrementMS
}

// String writes the clock for people: White's time and increment, then Black's.
func (c *Clock) String() string {
	side := func(white bool) string {
		remaining, increment := c.Of(white)
		return fmt.Sprintf("%.1f+%g", float64(remaining)/1000, float64(increment)/1000)
	}
	if c.MovesToGo > 0 {
		return fmt.Sprintf("%s, %s, %d to go", side(true), side(false), c.MovesToGo)
	}
	return side(true) + ", " + side(false)
}

// Duration converts milliseconds, clamped so that they cannot overflow.
func Duration(ms int64) time.Duration {
	return time.Duration(min(max(ms, -MaxTimeMS), MaxTimeMS)) * time.Millisecond
}

// Priority orders searches: a higher one pre-empts a lower. Games share the workers, and so do interactive
// searches. Background searches run in turn.
type Priority string

// The priorities. The default is Game on a clock, Background when detached or
// whole, and Interactive otherwise.
const (
	Background  Priority = "background"
	Interactive Priority = "interactive"
	Game        Priority = "game"
)

// OwnEngine is the name of the built-in search. Stored reports that name no engine are its too.
const OwnEngine = "Brethren"

// Request asks for a search.
type Request struct {
	// ID, if the client chooses one, makes the request safe to repeat: the second
	// request joins the search that the first one started. Any other is refused.
	ID string `json:"id,omitempty"`

	Position
	Limits

	MultiPV     int      `json:"multipv,omitempty"`
	SearchMoves []string `json:"searchmoves,omitempty"`
	Exclude     []string `json:"exclude,omitempty"`

	// Contempt is in centipawns, for White, or with Playing for the side to move.
	Contempt int    `json:"contempt,omitempty"`
	Playing  bool   `json:"playing,omitempty"`
	Swindle  string `json:"swindle,omitempty"`  // off, safe, bold or model
	Mistakes string `json:"mistakes,omitempty"` // plausible or any

	IgnoreFiftyMoves bool `json:"syzygy_ignore_50_move_rule,omitempty"`
	TablebaseDepth   int  `json:"syzygy_probe_depth,omitempty"`

	// Ranking is what the client's own tablebases say of the root.
	Ranking []Tier `json:"tablebase_ranking,omitempty"`

	// Client says who asks, for the list of searches and the log. The coordinator adds the address.
	Client string `json:"client,omitempty"`
	// Fallback, for the log, is why this client has had to search without the cluster since its last request.
	Fallback string `json:"fallback,omitempty"`

	// Engine chooses among the engines that the workers were started with, by name. "brethren" is the
	// built-in search, and "" is the cluster's default. It never names a program to run.
	Engine string `json:"engine,omitempty"`

	Priority Priority `json:"priority,omitempty"`
	// Whole gives the position to one worker, so that many run side by side.
	Whole bool `json:"whole,omitempty"`
	// Unkept leaves the result out of the kept ones, for a tree, which has its own. Only
	// code in the coordinator's process can set it.
	Unkept bool `json:"-"`
	// Detach lets the search outlive its client, and the coordinator's restart.
	Detach bool `json:"detach,omitempty"`
	// Resume is an earlier iteration or result of this position, to go on from.
	Resume *Report `json:"resume,omitempty"`
	// Continue counts Resume's time and nodes as spent, in limits and reports.
	Continue bool `json:"continue,omitempty"`
	// LeaseMS stops the search unless its latest report is asked for this often,
	// even with a stream open: a connection can outlive its client by minutes.
	LeaseMS int64 `json:"lease_ms,omitempty"`
	// Trace asks for a timeline of the jobs, in the result.
	Trace bool `json:"trace,omitempty"`
	// File is a file to analyse, with the limits applied to each position. It needs Detach.
	File *File `json:"file,omitempty"`
}

// IsGame reports whether the request has the priority Game, by its own word or by its clock.
func (r *Request) IsGame() bool { return r.Priority == Game || r.Priority == "" && r.Clock != nil }

// Tier is root moves that tablebases rank alike, with any bounds on their score. A ranking has the best tier first.
type Tier struct {
	Moves   []string `json:"moves"`
	AtLeast *Score   `json:"at_least,omitempty"`
	AtMost  *Score   `json:"at_most,omitempty"`
}

// File is a PGN or EPD file for the coordinator to analyse.
type File struct {
	Name        string `json:"name"` // a label, never a path that is opened
	Content     []byte `json:"-"`    // as its owner's program saved it
	JSON        bool   `json:"json,omitempty"`
	Last        bool   `json:"last,omitempty"`
	Variations  bool   `json:"variations,omitempty"`
	TotalTimeMS int64  `json:"total_time_ms,omitempty"`
	Encoding    string `json:"encoding,omitempty"` // of Content, by its WHATWG name
}
