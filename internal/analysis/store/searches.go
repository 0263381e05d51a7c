package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"brethren/internal/api"
	"brethren/internal/outfile"
)

// Search is the record of a detached search.
type Search struct {
	Request api.Request  `json:"request"`
	Started time.Time    `json:"started"`
	History []api.Report `json:"history"`
	// Latest is the result, or has the time and nodes spent so far.
	Latest api.Report `json:"latest"`
}

// SaveSearch replaces a search's record, without waiting for the disk.
func (s *Store) SaveSearch(search *Search) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.searches[search.Request.ID] = search
	s.wakeWriter()
}

func writeSearch(tx *sql.Tx, search *Search) error {
	record, err := json.Marshal(search)
	if err == nil {
		_, err = tx.Exec("INSERT OR REPLACE INTO searches (id, record) VALUES (?, ?)", search.Request.ID, string(record))
	}
	return err
}

// Searches returns the detached searches, oldest first. One that cannot be read is
// left where it is, with a warning.
func (s *Store) Searches() (all []*Search, err error) {
	rows, err := s.DB.Query("SELECT id, record FROM searches")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var id string
		var record []byte
		if err := rows.Scan(&id, &record); err != nil {
			return nil, err
		}
		search := new(Search)
		if err := json.Unmarshal(record, search); err != nil {
			s.logger.Warn("cannot read a detached search", "id", id, "error", err)
			continue
		}
		all = append(all, search)
	}
	slices.SortFunc(all, func(a, b *Search) int { return a.Started.Compare(b.Started) })
	return all, rows.Err()
}

// DeleteSearch removes a search's record and its files.
func (s *Store) DeleteSearch(id string) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.mu.Lock()
	delete(s.searches, id)
	s.mu.Unlock()
	_, err := s.DB.Exec("DELETE FROM searches WHERE id = ?", id)
	return errors.Join(err, os.RemoveAll(s.FileDir(id)))
}

// FileDir is the folder of an uploaded file, its output and its journal. They are
// appended to and streamed, so they stay outside the database.
func (s *Store) FileDir(id string) string { return filepath.Join(s.dir, "searches", "search-"+id) }

// SaveUpload keeps the file of a new search.
func (s *Store) SaveUpload(id string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(s.FileDir(id)), 0o700); err != nil {
		return err
	}
	err := os.Mkdir(s.FileDir(id), 0o700)
	if errors.Is(err, fs.ErrExist) {
		return api.Errorf(api.Conflict, "the id %s is taken by a folder in the coordinator's state folder", id)
	}
	if err == nil {
		err = outfile.WriteFile(filepath.Join(s.FileDir(id), "upload"), content, 0o600)
	}
	if err != nil {
		_ = os.Remove(s.FileDir(id)) // it is empty, or was never made
	}
	return err
}

// Upload returns what SaveUpload kept.
func (s *Store) Upload(id string) ([]byte, error) {
	return os.ReadFile(filepath.Join(s.FileDir(id), "upload"))
}

// CopyOutput copies what the analysis of a file has written so far.
func (s *Store) CopyOutput(id string, to io.Writer) error {
	file, err := os.Open(filepath.Join(s.FileDir(id), "output"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil // nothing has been written yet
	} else if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(to, file)
	return err
}
