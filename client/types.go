package client

import "brethren/internal/api"

type (
	// Request asks for a search. It embeds a Position and Limits, and has options
	// such as MultiPV, SearchMoves, Exclude and Contempt.
	Request = api.Request
	// Position is a FEN and the Moves played from it, in SAN or coordinates. The
	// zero value is the start of chess. Variant names another game.
	Position = api.Position
	// Limits end a search at the first of TimeMS, Depth, Nodes, Mate and Clock.
	// With none, and without Infinite, it takes ten seconds.
	Limits = api.Limits
	// Clock is both sides' time in a game.
	Clock = api.Clock
	// Priority orders the searches on a cluster: a higher one pre-empts a lower.
	Priority = api.Priority

	// Report is what a search knows at one moment: its Type, Depth, Nodes, TimeMS,
	// BestMove, and Lines with the best first.
	Report = api.Report
	// Type says why a report was sent.
	Type = api.Type
	// Line is a root Move with its Score, and its continuation as PV and as SAN.
	Line = api.Line
	// Score is for the side to move. Value is in centipawns, or in moves if Mate is set.
	Score = api.Score
	// Status describes a cluster's workers and running searches.
	Status = api.Status
	// Summary is a search in a list.
	Summary = api.Summary
	// KeptResult is an earlier search's Report with its Request, and ResultQuery selects some.
	KeptResult = api.KeptResult
	// ResultQuery selects kept results by ID or FEN. The zero value gives the newest.
	ResultQuery = api.ResultQuery

	// API is every call that a cluster answers, one for each route of the HTTP API.
	API = api.Cluster
	// Stream is one search's reports, from API's Start or Attach.
	Stream = api.Stream
)

// The types of report. A search sends any number of the others, then one Result.
const (
	Waiting   = api.Waiting   // the search has no workers yet: see Message
	Earlier   = api.Earlier   // what an earlier search of this position found
	Update    = api.Update    // from the middle of an iteration
	Iteration = api.Iteration // a depth has ended
	Warning   = api.Warning   // only Message is set
	Result    = api.Result
)

// The priorities, from lowest to highest.
const (
	Background  = api.Background
	Interactive = api.Interactive
	Game        = api.Game
)

// IsInvalid reports whether an error is the request's fault, as for a bad FEN or an illegal move.
func IsInvalid(err error) bool { return api.KindOf(err) == api.Invalid }
