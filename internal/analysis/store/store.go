// Package store keeps results, detached searches and opening trees in one SQLite
// database in the state folder. Several processes may have it open at once.
//
// Results and searches are written by a goroutine of their own, so that no search
// waits for the disk. A write that fails is tried again until it succeeds.
package store

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed" // the schema
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // the driver
)

// Names in the state folder.
const (
	FileName = "brethren.db"
	LockName = "lock" // held by the coordinator that owns the folder's detached work
)

// schemaVersion is kept in the database's user_version. To change a released
// schema, raise it and add the steps from the older one to createSchema.
const schemaVersion = 1

//go:embed schema.sql
var schema string

// Store is an open state folder.
type Store struct {
	// DB is for packages that have tables of their own in schema.sql.
	DB *sql.DB

	dir    string
	logger *slog.Logger
	queue
	closing sync.Once
}

// DefaultDir is where a coordinator on the default port keeps its state. Private
// clusters use it too, so that a user's analysis adds up in one place.
func DefaultDir() (dir string, err error) {
	dir = os.Getenv("XDG_STATE_HOME")
	switch {
	case dir != "":
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		dir, err = os.UserConfigDir()
	default:
		dir, err = os.UserHomeDir()
		dir = filepath.Join(dir, ".local", "state")
	}
	if err != nil {
		return "", fmt.Errorf("finding a state folder: %w: give --state", err)
	}
	return filepath.Join(dir, "brethren", "coordinator"), nil
}

// Open makes the folder and its database if they are missing. The logger may be nil.
func Open(dir string, logger *slog.Logger) (*Store, error) {
	s := &Store{dir: dir, logger: cmp.Or(logger, slog.New(slog.DiscardHandler))}
	if err := s.open(); err != nil {
		return nil, fmt.Errorf("opening the state folder %s: %w", dir, err)
	}
	s.startWriter()
	return s, nil
}

func (s *Store) open() error {
	path, err := filepath.Abs(filepath.Join(s.dir, FileName))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	// SQLite does not wait for another process that is turning a new database to WAL mode.
	lock := flock.New(path + "-setup")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	// Made here so that only its owner can read it. SQLite gives its other files the same mode.
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
	}
	name := url.URL{Scheme: "file", Opaque: (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath(), RawQuery: url.Values{
		"_pragma": {"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(NORMAL)", "foreign_keys(ON)"}, "_txlock": {"immediate"},
	}.Encode()}
	s.DB, err = sql.Open("sqlite", name.String())
	if err != nil {
		return err
	}
	if err := s.createSchema(); err != nil {
		return errors.Join(err, s.DB.Close())
	}
	return nil
}

func (s *Store) createSchema() error {
	var version int
	switch err := s.DB.QueryRow("PRAGMA user_version").Scan(&version); {
	case err != nil || version == schemaVersion:
		return err
	case version != 0:
		return fmt.Errorf("its database has format version %d, and this release reads version %d: use a newer release", version, schemaVersion)
	}
	return s.transact(func(tx *sql.Tx) error {
		_, err := tx.Exec(fmt.Sprintf("%s; PRAGMA user_version = %d", schema, schemaVersion))
		return err
	})
}

func (s *Store) transact(write func(*sql.Tx) error) error {
	tx, err := s.DB.BeginTx(context.Background(), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after a commit
	if err := write(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// Close writes what is still waiting, and logs an error if it cannot.
func (s *Store) Close() {
	s.closing.Do(func() {
		s.stopWriter()
		if err := errors.Join(s.Flush(), s.DB.Close()); err != nil {
			s.logger.Error("the latest results could not be kept", "folder", s.dir, "error", err)
		}
	})
}
