package service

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

	"brethren/internal/api"
)

const storeVersion = 1

// store is the state folder:
//
//	searches/search-ID/checkpoint.json   a detached search; a file's input and output lie beside it
//	results/KEY.json                     the deepest result for a position
type store struct {
	dir     string
	logger  *slog.Logger
	results sync.Mutex // between reading a result and replacing it
}

// checkpoint is a detached search on disk.
type checkpoint struct {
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

func openStore(dir string, logger *slog.Logger) (*store, error) {
	for _, sub := range []string{"searches", "results"} {
		if err := os.MkdirAll(filepath.Join(dir, sub), 0o700); err != nil {
			return nil, err
		}
	}
	return &store{dir: dir, logger: logger}, nil
}

func (s *store) searchDir(id string) string { return filepath.Join(s.dir, "searches", "search-"+id) }

func (s *store) inputPath(id string) string { return filepath.Join(s.searchDir(id), "upload") }

func (s *store) save(saved checkpoint) error {
	return writeJSON(filepath.Join(s.searchDir(saved.Request.ID), "checkpoint.json"), saved)
}

// create makes a detached search's folder, with its file if it has one.
func (s *store) create(request *api.Request) error {
	if err := os.Mkdir(s.searchDir(request.ID), 0o700); errors.Is(err, fs.ErrExist) {
		return api.Invalidf("the id %s is taken by a search in the state folder", request.ID)
	} else if err != nil || request.File == nil {
		return err
	}
	return atomic.WriteFile(s.inputPath(request.ID), bytes.NewReader(request.File.Content))
}

// checkpoints returns the detached searches, oldest first. One that cannot be
// read is left where it is, with a warning.
func (s *store) checkpoints() (all []checkpoint) {
	entries, err := os.ReadDir(filepath.Join(s.dir, "searches"))
	if err != nil {
		s.logger.Warn("cannot list the detached searches", "error", err)
	}
	for _, entry := range entries {
		dir := filepath.Join(s.dir, "searches", entry.Name())
		saved, err := readJSON[checkpoint](filepath.Join(dir, "checkpoint.json"))
		if err == nil && s.searchDir(saved.Request.ID) != dir {
			err = errors.New("it is of another search")
		}
		if err == nil {
			all = append(all, saved)
		} else if entry.IsDir() {
			s.logger.Warn("cannot read a detached search", "folder", dir, "error", err)
		}
	}
	slices.SortFunc(all, func(a, b checkpoint) int { return a.Started.Compare(b.Started) })
	return all
}

func (s *store) copyOutput(id string, to io.Writer) error {
	file, err := os.Open(filepath.Join(s.searchDir(id), "output"))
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
func (s *store) resultPath(r *root) string {
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %v %d %v", r.setup.Variant, r.setup.Definition,
		api.WithoutCounters(r.fen), r.setup.Chess960, r.setup.Contempt, r.setup.IgnoreFiftyMoves))
	return filepath.Join(s.dir, "results", hex.EncodeToString(key[:16])+".json")
}

// earlier returns the deepest result that a position has had.
func (s *store) earlier(r *root) (api.Report, bool) {
	report, err := readJSON[api.Report](s.resultPath(r))
	return report, err == nil && report.Searched()
}

func (s *store) keepResult(r *root, result api.Report) {
	s.results.Lock()
	defer s.results.Unlock()
	if old, ok := s.earlier(r); ok && old.Depth > result.Depth {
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
