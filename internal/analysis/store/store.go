// Package store keeps detached searches and finished results in the state folder.
package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/natefinch/atomic"

	"brethren/internal/analysis/root"
	"brethren/internal/api"
)

const storeVersion = 1

// Store is the state folder:
//
//	searches/search-ID/checkpoint.json   a detached search; a file's input and output lie beside it
//	results/KEY.json                     the deepest result for a position
type Store struct {
	dir     string
	logger  *slog.Logger
	results sync.Mutex // between reading a result and replacing it
}

// Search is a detached search on disk.
type Search struct {
	Request api.Request  `json:"request"`
	Started time.Time    `json:"started"`
	History []api.Report `json:"history"`
	// Latest is the result, or has the time and nodes spent.
	Latest api.Report `json:"latest"`
}

// versioned is the form of every JSON file in the store.
type versioned[T any] struct {
	Version int `json:"version"`
	Value   T   `json:"value"`
}

// Open makes the folder if it is missing.
func Open(dir string, logger *slog.Logger) (*Store, error) {
	for _, sub := range []string{"searches", "results"} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o700); err != nil {
			return nil, err
		}
	}
	return &Store{dir: dir, logger: logger}, nil
}

// SearchDir is a detached search's folder.
func (s *Store) SearchDir(id string) string { return filepath.Join(s.dir, "searches", "search-"+id) }

// InputPath is where an uploaded file is kept.
func (s *Store) InputPath(id string) string { return filepath.Join(s.SearchDir(id), "upload") }

// Save replaces a detached search's record.
func (s *Store) Save(saved Search) error {
	return writeJSON(filepath.Join(s.SearchDir(saved.Request.ID), "checkpoint.json"), saved)
}

// Create makes a detached search's folder, with its file if it has one.
func (s *Store) Create(request *api.Request) error {
	if err := os.Mkdir(s.SearchDir(request.ID), 0o700); errors.Is(err, fs.ErrExist) {
		return api.Invalidf("the id %s is taken by a search in the state folder", request.ID)
	} else if err != nil || request.File == nil {
		return err
	}
	return atomic.WriteFile(s.InputPath(request.ID), bytes.NewReader(request.File.Content))
}

// Searches returns the detached searches, oldest first. One that cannot be
// read is left where it is, with a warning.
func (s *Store) Searches() (all []Search) {
	entries, err := os.ReadDir(filepath.Join(s.dir, "searches"))
	if err != nil {
		s.logger.Warn("cannot list the detached searches", "error", err)
	}
	for _, entry := range entries {
		dir := filepath.Join(s.dir, "searches", entry.Name())
		saved, err := readJSON[Search](filepath.Join(dir, "checkpoint.json"))
		if err == nil && s.SearchDir(saved.Request.ID) != dir {
			err = errors.New("it is of another search")
		}
		if err == nil {
			all = append(all, saved)
		} else if entry.IsDir() {
			s.logger.Warn("cannot read a detached search", "folder", dir, "error", err)
		}
	}
	slices.SortFunc(all, func(a, b Search) int { return a.Started.Compare(b.Started) })
	return all
}

// CopyOutput copies what the analysis of a file has written so far.
func (s *Store) CopyOutput(id string, to io.Writer) error {
	file, err := os.Open(filepath.Join(s.SearchDir(id), "output"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil // nothing has been written yet
	} else if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}

// resultPath depends on the position and all else that changes its scores or notation.
func (s *Store) resultPath(r *root.Root) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %v %d %v", r.Setup.Variant, r.Setup.Definition,
		api.WithoutCounters(r.FEN), r.Setup.Chess960, r.Setup.Contempt, r.Setup.IgnoreFiftyMoves))
	return filepath.Join(s.dir, "results", hex.EncodeToString(key[:16])+".json")
}

// Result returns the deepest result that a position has had.
func (s *Store) Result(r *root.Root) (api.Report, bool) {
	report, err := readJSON[api.Report](s.resultPath(r))
	return report, err == nil && report.Searched()
}

// KeepResult stores a result, unless the position has a deeper one.
func (s *Store) KeepResult(r *root.Root, result api.Report) {
	s.results.Lock()
	defer s.results.Unlock()
	if old, ok := s.Result(r); ok && old.Depth > result.Depth {
		return
	}
	result.Trace = nil
	if err := writeJSON(s.resultPath(r), result); err != nil {
		s.logger.Warn("cannot keep a result", "error", err)
	}
}

func writeJSON[T any](path string, value T) error {
	data, err := json.Marshal(versioned[T]{storeVersion, value})
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

func readJSON[T any](path string) (T, error) {
	var file versioned[T]
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err == nil && file.Version != storeVersion {
		err = fmt.Errorf("it has format version %d, and this release reads version %d", file.Version, storeVersion)
	}
	return file.Value, err
}
