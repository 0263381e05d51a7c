package api

import (
	"context"
	"time"
)

// Results are the finished analyses that a state folder keeps.
type Results interface {
	// Results lists them, newest first.
	Results(ctx context.Context, query ResultQuery) ([]KeptResult, error)
	// DeleteResult removes one.
	DeleteResult(ctx context.Context, id int64) error
}

// ResultQuery selects kept results. Zero values select all.
type ResultQuery struct {
	ID     int64
	FEN    string // this board, with any clock, history and options
	Before int64  // IDs below this one, for the next page
	Limit  int    // by default DefaultResults, and at most MaxResults
}

// The length of a list of results.
const (
	DefaultResults = 100
	MaxResults     = 1000
)

// KeptResult is a search's lines, with the request that they answer.
type KeptResult struct {
	ID   int64     `json:"id"`
	Kept time.Time `json:"kept"`
	// Request has the position and the options that change its scores, and no limits.
	Request Request `json:"request"`
	Report  Report  `json:"report"`

	WhiteToMove bool `json:"white_to_move"`
	MoveNumber  int  `json:"move_number"`
}

// FindResult returns the kept result with an ID.
func FindResult(ctx context.Context, results Results, id int64) (KeptResult, error) {
	found, err := results.Results(ctx, ResultQuery{ID: id})
	if err != nil {
		return KeptResult{}, err
	}
	if len(found) == 0 {
		return KeptResult{}, Errorf(NotFound, "no kept result has the id %d", id)
	}
	return found[0], nil
}
