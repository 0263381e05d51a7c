package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"brethren/internal/api"
	"brethren/internal/game/variants"
)

// Migrate moves the JSON files of a version 1 state folder into the database:
//
//	searches/search-ID/checkpoint.json   a detached search
//	results/POSITION.json                the deepest result of a position
//
// They are deleted once the database has them. One that cannot be read is left where
// it is, with a warning. Unless the caller holds the coordinator's lock on the
// folder, nothing moves while a coordinator runs there, as it may be of that release.
func (s *Store) Migrate(holdsLock bool) error {
	searches, _ := fs.Glob(os.DirFS(s.dir), "searches/*/checkpoint.json") // the patterns are well formed
	results, _ := fs.Glob(os.DirFS(s.dir), "results/*.json")
	if len(searches)+len(results) == 0 {
		return nil
	}
	if !holdsLock {
		lock := flock.New(filepath.Join(s.dir, LockName))
		if free, err := lock.TryLock(); !free {
			return err
		}
		defer lock.Close()
	}
	var moved []string
	err := s.transact(func(tx *sql.Tx) error {
		for _, name := range append(searches, results...) {
			write, err := s.readVersion1(name)
			if err != nil {
				s.logger.Warn("cannot read a file in the state folder", "file", name, "error", err)
				continue
			}
			if err := write(tx); err != nil {
				return err
			}
			moved = append(moved, filepath.Join(s.dir, name))
		}
		return nil
	})
	if err == nil {
		_, err = s.DB.Exec("PRAGMA wal_checkpoint(FULL)") // so that it survives a power cut, before the files go
	}
	if err != nil {
		return fmt.Errorf("moving the state folder's files into its database: %w", err)
	}
	for _, file := range moved {
		if err := os.Remove(file); err != nil {
			return err
		}
		_ = os.Remove(filepath.Dir(file)) // it succeeds once the folder is empty
	}
	s.logger.Info("moved the state folder's files into its database", "files", len(moved))
	return nil
}

// readVersion1 reads a file, and returns the function that writes it to the database.
func (s *Store) readVersion1(name string) (write func(*sql.Tx) error, err error) {
	var file struct {
		Version int
		Value   json.RawMessage
	}
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil {
		return nil, err
	}
	if file.Version != 1 {
		return nil, fmt.Errorf("it has the unknown format version %d", file.Version)
	}
	if path.Dir(name) != "results" {
		search := new(Search)
		err := json.Unmarshal(file.Value, search)
		if err == nil && path.Base(path.Dir(name)) != "search-"+search.Request.ID {
			err = errors.New("it is of another search")
		}
		return func(tx *sql.Tx) error { return writeSearch(tx, search) }, err
	}
	result := &Result{position: strings.TrimSuffix(path.Base(name), ".json")}
	info, err := os.Stat(filepath.Join(s.dir, name))
	if err == nil {
		result.Kept, err = info.ModTime(), json.Unmarshal(file.Value, &result.Report)
	}
	if err == nil && (!result.Report.Searched() || len(strings.Fields(result.Report.FEN)) < 2) {
		err = errors.New("it holds no position with lines")
	}
	result.Request = api.Request{Position: api.Position{FEN: result.Report.FEN}, MultiPV: len(result.Report.Lines)}
	for _, variant := range variants.Names() { // the file does not name its game
		if _, _, err := variants.Read(api.Position{FEN: result.Report.FEN, Variant: variant}); err == nil {
			result.Request.Variant = variant
			break
		}
	}
	return func(tx *sql.Tx) error { return writeVersion1Result(tx, result) }, err
}

// writeVersion1Result skips a result that is there already, after a migration that a crash cut short.
func writeVersion1Result(tx *sql.Tx, result *Result) error {
	others, err := readResults(context.Background(), tx, "WHERE position = ?", result.position)
	same := func(other *Result) bool { return other.Checkpoint == nil && other.Report.Nodes == result.Report.Nodes }
	if err != nil || slices.ContainsFunc(others, same) {
		return err
	}
	return writeResult(tx, result)
}
