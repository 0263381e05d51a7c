package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"brethren/internal/analysis/root"
	"brethren/internal/api"
)

// unverified is the message of a result whose basis is not known.
const unverified = "an older release kept this without its game history and fifty-move clock, so it may not hold here"

// Result is a kept result with its decoded checkpoint.
type Result struct {
	api.KeptResult
	// Checkpoint is nil for a result from a state folder of version 1.
	Checkpoint *root.Checkpoint

	position string
	written  bool // guarded by queue.mu
}

// covers reports whether the other result is better than this one in no respect.
func (r *Result) covers(other *Result) bool {
	own, theirs := &r.Report, &other.Report
	return r.Checkpoint != nil && other.Checkpoint != nil && r.Checkpoint.Covers(other.Checkpoint) &&
		own.Engine == theirs.Engine && own.Evaluator == theirs.Evaluator && (own.Depth > theirs.Depth || own.Nodes >= theirs.Nodes)
}

// Keep adds a report to the results, without waiting for the disk. It replaces only
// results that it covers, and is dropped if another covers it.
func (s *Store) Keep(request *api.Request, at *root.Root, report api.Report) {
	result := &Result{Checkpoint: root.Decode(&report), position: at.Basis.Position}
	if result.Checkpoint == nil {
		return
	}
	report.Type, report.Workers, report.Trace, report.Message = api.Result, []api.WorkerShare{}, nil, ""
	result.Kept, result.Report = time.Now(), report
	result.Request = api.Request{
		Position: request.Position, MultiPV: len(report.Lines), SearchMoves: request.SearchMoves, Exclude: request.Exclude,
		Contempt: int(at.Setup.Contempt), IgnoreFiftyMoves: request.IgnoreFiftyMoves,
	}
	if at.Basis.History == "" {
		result.Request.FEN, result.Request.Moves = at.FEN, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// A search's last iteration is most often the last in the queue.
	if last := len(s.results) - 1; last >= 0 && result.covers(s.results[last]) {
		s.results = s.results[:last]
	}
	s.results = append(s.results, result)
	s.wakeWriter()
}

func writeResult(tx *sql.Tx, result *Result) error {
	others, err := readResults(context.Background(), tx, "WHERE position = ?", result.position)
	if err != nil {
		return err
	}
	for _, other := range others {
		if other.covers(result) {
			return nil
		}
	}
	for _, other := range others {
		if result.covers(other) {
			if _, err := tx.Exec("DELETE FROM results WHERE id = ?", other.ID); err != nil {
				return err
			}
		}
	}
	request, requestErr := json.Marshal(result.Request)
	report, reportErr := json.Marshal(result.Report)
	if err := errors.Join(requestErr, reportErr); err != nil {
		return err
	}
	_, err = tx.Exec("INSERT INTO results (position, board, kept, request, report) VALUES (?, ?, ?, ?, ?)",
		result.position, api.WithoutCounters(result.Report.FEN), result.Kept.UnixMilli(), string(request), string(report))
	return err
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func readResults(ctx context.Context, db querier, clauses string, args ...any) (results []*Result, err error) {
	rows, err := db.QueryContext(ctx, "SELECT id, kept, request, report FROM results "+clauses, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		result := new(Result)
		var kept int64
		var request, report []byte
		if err := rows.Scan(&result.ID, &kept, &request, &report); err != nil {
			return nil, err
		}
		if err := errors.Join(json.Unmarshal(request, &result.Request), json.Unmarshal(report, &result.Report)); err != nil {
			return nil, err
		}
		result.Kept, result.Checkpoint = time.UnixMilli(kept), root.Decode(&result.Report)
		if result.Checkpoint == nil {
			result.Report.Message = unverified
		}
		results = append(results, result)
	}
	return results, rows.Err()
}

// Find returns the results that hold for a search, the deepest first, but those that
// tablebases decided before all others. If there are none, it returns
// those of the same position whose basis is not known.
func (s *Store) Find(ctx context.Context, basis root.Basis) ([]*Result, error) {
	s.mu.Lock()
	waiting := slices.Clone(s.results) // before the query, so that a result that is being written is in one of the two
	s.mu.Unlock()
	written, err := readResults(ctx, s.DB, "WHERE position = ?", basis.Position)
	var holding, unknown []*Result
	for _, result := range slices.Concat(waiting, written) {
		switch checkpoint := result.Checkpoint; {
		case checkpoint == nil && basis.Moves == "":
			unknown = append(unknown, result)
		case checkpoint != nil && checkpoint.HoldsFor(basis) && checkpoint.Basis.Moves == basis.Moves:
			holding = append(holding, result)
		}
	}
	if len(holding) == 0 {
		return unknown, err
	}
	slices.SortFunc(holding, func(a, b *Result) int {
		switch {
		case a.Checkpoint.Ranked && !b.Checkpoint.Ranked:
			return -1
		case b.Checkpoint.Ranked && !a.Checkpoint.Ranked:
			return 1
		}
		return cmp.Or(cmp.Compare(b.Report.Depth, a.Report.Depth), cmp.Compare(b.Report.Nodes, a.Report.Nodes))
	})
	return holding, err
}

// Results implements api.Results.
func (s *Store) Results(ctx context.Context, query api.ResultQuery) ([]api.KeptResult, error) {
	_ = s.Flush() // the writer logs a failure, and the list is then of what is on disk
	clauses, args := "WHERE true", []any{}
	if query.ID != 0 {
		clauses, args = clauses+" AND id = ?", append(args, query.ID)
	}
	if query.FEN != "" {
		clauses, args = clauses+" AND board = ?", append(args, api.WithoutCounters(query.FEN))
	}
	if query.Before != 0 {
		clauses, args = clauses+" AND id < ?", append(args, query.Before)
	}
	limit := min(cmp.Or(max(query.Limit, 0), api.DefaultResults), api.MaxResults)
	results, err := readResults(ctx, s.DB, clauses+" ORDER BY id DESC LIMIT ?", append(args, limit)...)
	list := []api.KeptResult{}
	for _, result := range results {
		fields := strings.Fields(result.Report.FEN)
		number, _ := strconv.Atoi(fields[len(fields)-1]) // only chess has one
		result.WhiteToMove, result.MoveNumber = slices.Contains(fields[1:2], "w"), max(number, 1)
		list = append(list, result.KeptResult)
	}
	return list, err
}

// DeleteResult implements api.Results.
func (s *Store) DeleteResult(ctx context.Context, id int64) error {
	done, err := s.DB.ExecContext(ctx, "DELETE FROM results WHERE id = ?", id)
	if err != nil {
		return err
	}
	if count, _ := done.RowsAffected(); count == 0 { // SQLite always knows
		return api.Errorf(api.NotFound, "no kept result has the id %d", id)
	}
	return nil
}
