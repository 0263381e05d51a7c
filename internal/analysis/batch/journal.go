package batch

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"github.com/gofrs/flock"

	"brethren/internal/api"
)

// output takes the finished items, in order.
type output interface {
	// start returns what earlier runs have written.
	start() checkpoint
	write(text string, after checkpoint) error
	close(finished bool) error
}

// stream is an output that cannot be resumed.
type stream struct {
	io.Writer
	before func() // may be nil
}

func (stream) start() checkpoint { return checkpoint{} }
func (stream) close(bool) error  { return nil }

func (s stream) write(text string, _ checkpoint) error {
	if s.before != nil {
		s.before()
	}
	_, err := io.WriteString(s, text)
	return err
}

// A journal is kept next to an unfinished output file. It is lines of JSON: a
// header, then a checkpoint for each write. It is append-only, and resuming verifies
// each checkpoint against the output, so neither file needs an fsync per write.
const (
	journalVersion = 1
	// JournalSuffix is added to an output's name to name its journal.
	JournalSuffix = ".resume"
)

type header struct {
	Version  int      `json:"brethren_resume"`
	Input    string   `json:"input_sha256"`
	Settings settings `json:"settings"`
}

type settings struct {
	api.Limits
	TotalTimeMS int64  `json:"total_time_ms,omitempty"`
	JSON        bool   `json:"json,omitempty"`
	Last        bool   `json:"last,omitempty"`
	MultiPV     int    `json:"multipv"`
	Contempt    int    `json:"contempt,omitempty"`
	Chess960    bool   `json:"chess960,omitempty"`
	Variant     string `json:"variant,omitempty"`
	Swindle     string `json:"swindle,omitempty"`
	Mistakes    string `json:"mistakes,omitempty"`
}

// checkpoint describes the output after a write.
type checkpoint struct {
	Items   int    `json:"items"`
	SpentMS int64  `json:"spent_ms"`
	Bytes   int64  `json:"bytes"`
	CRC     uint32 `json:"crc32"`
}

// resumableFile is an output file with its journal.
type resumableFile struct {
	file, journal *os.File
	lock          *flock.Flock
	last          checkpoint
}

func openJournal(path string, existing Existing, want header) (output, error) {
	j := &resumableFile{lock: flock.New(path + JournalSuffix + ".lock")}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, api.Invalidf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	} else if !locked {
		return nil, api.Invalidf("another analysis is writing %s", path)
	}
	var err error
	switch hasOutput, hasJournal := exists(path), exists(path+JournalSuffix); {
	case !hasOutput || existing == Overwrite:
		err = j.create(path, want)
	case existing == Resume && hasJournal:
		err = j.resume(path, want)
	case existing == Resume:
		err = api.Invalidf("%w: %s has no %s file beside it, so it is finished, or is not an analysis", ErrFinished, path, JournalSuffix)
	case hasJournal:
		err = api.Invalidf("%s is an unfinished analysis: go on with --resume, or start again with --force", path)
	default:
		err = api.Invalidf("%s exists: choose another name, or replace it with --force", path)
	}
	if err != nil {
		_ = j.close(false) // nothing has been written
		return nil, err
	}
	return j, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// create makes the journal first: an output without one counts as finished.
func (j *resumableFile) create(path string, h header) (err error) {
	j.journal, err = os.Create(path + JournalSuffix)
	if err != nil {
		return err
	}
	_, err = j.journal.WriteString(jsonLine(h))
	if err != nil {
		return err
	}
	j.file, err = os.Create(path)
	return err
}

func (j *resumableFile) resume(path string, want header) (err error) {
	j.journal, err = os.OpenFile(path+JournalSuffix, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	j.file, err = os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	lines := bufio.NewReader(j.journal)
	first, _ := lines.ReadBytes('\n') // a short read fails the check
	kept, err := int64(len(first)), checkHeader(first, want)
	if err == nil {
		kept, err = j.replay(lines, kept)
	}
	if err != nil {
		return api.Invalidf("cannot resume %s: %w (--force starts again)", path, err)
	}
	return cmp.Or(cutAt(j.journal, kept), cutAt(j.file, j.last.Bytes))
}

func checkHeader(line []byte, want header) error {
	var got header
	switch err := json.Unmarshal(line, &got); {
	case err != nil || got.Version == 0:
		return fmt.Errorf("its %s file is damaged", JournalSuffix)
	case got.Version != want.Version:
		return fmt.Errorf("its %s file has version %d, and this program reads version %d", JournalSuffix, got.Version, want.Version)
	case got.Input != want.Input:
		return errors.New("it was begun with another input, or the input has changed")
	case got.Settings != want.Settings:
		earlier, _ := json.Marshal(got.Settings) // it was just read
		return fmt.Errorf("it was begun with other settings: %s", earlier)
	}
	return nil
}

// replay finds the last checkpoint that matches the output, and returns the
// length of the journal up to there. A crash may have cut either file short.
func (j *resumableFile) replay(lines *bufio.Reader, kept int64) (int64, error) {
	written, crc := bufio.NewReader(j.file), crc32.NewIEEE()
	for {
		var next checkpoint
		line, err := lines.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &next) != nil || next.Bytes < j.last.Bytes {
			return kept, nil
		}
		if _, err := io.CopyN(crc, written, next.Bytes-j.last.Bytes); errors.Is(err, io.EOF) {
			return kept, nil
		} else if err != nil {
			return 0, err
		}
		if crc.Sum32() != next.CRC {
			return 0, errors.New("it has been changed since the analysis stopped")
		}
		j.last, kept = next, kept+int64(len(line))
	}
}

func cutAt(file *os.File, size int64) error {
	_, err := file.Seek(size, io.SeekStart)
	return cmp.Or(err, file.Truncate(size))
}

func (j *resumableFile) start() checkpoint { return j.last }

func (j *resumableFile) write(text string, after checkpoint) error {
	if _, err := j.file.WriteString(text); err != nil {
		return err
	}
	after.Bytes = j.last.Bytes + int64(len(text))
	after.CRC = crc32.Update(j.last.CRC, crc32.IEEETable, []byte(text))
	j.last = after
	_, err := j.journal.WriteString(jsonLine(after))
	return err
}

func (j *resumableFile) close(finished bool) (err error) {
	if j.file != nil {
		err = cmp.Or(j.file.Sync(), j.file.Close())
	}
	if j.journal != nil {
		err = cmp.Or(err, j.journal.Close())
		if err == nil && finished {
			err = os.Remove(j.journal.Name())
		}
	}
	err = cmp.Or(err, j.lock.Close())
	_ = os.Remove(j.lock.Path()) // one that is left does no harm
	return err
}
