package batch

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"brethren/internal/api"
	"brethren/internal/outfile"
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

// syncEvery bounds what a power cut can take from the journal.
const syncEvery = time.Second

// resumableFile is an output file with its journal.
type resumableFile struct {
	path string
	// retry runs a step that needs room on the disk, perhaps more than once.
	retry func(step func() error) error
	warn  func(error)

	file, journal *os.File
	lock          *flock.Flock
	last          checkpoint
	syncedAt      time.Time
}

func (r *resumableFile) open(existing Existing, want header) error {
	r.lock = flock.New(r.path + JournalSuffix + ".lock")
	locked, err := r.lock.TryLock()
	if err != nil {
		return api.Invalidf("cannot write %s: %w", r.path, cmp.Or(errors.Unwrap(err), err))
	} else if !locked {
		return api.Invalidf("another analysis is writing %s", r.path)
	}
	switch hasOutput, hasJournal := exists(r.path), exists(r.path+JournalSuffix); {
	case existing != Overwrite && !hasOutput && hasJournal && !isJournal(r.path+JournalSuffix):
		err = api.Invalidf("%s exists, and is not a journal: choose another name, or replace it with --force", r.path+JournalSuffix)
	case !hasOutput || existing == Overwrite:
		err = r.create(want)
	case existing == Resume && hasJournal:
		err = r.resume(want)
	case existing == Resume:
		err = api.Invalidf("%w: %s has no %s file beside it, so it is finished, or is not an analysis", ErrFinished, r.path, JournalSuffix)
	case hasJournal:
		err = api.Invalidf("%s is an unfinished analysis: go on with --resume, or start again with --force", r.path)
	default:
		err = api.Invalidf("%s exists: choose another name, or replace it with --force", r.path)
	}
	if err != nil {
		_ = r.close(false) // the first error is the cause
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// create makes the journal first: an output without one counts as finished.
func (r *resumableFile) create(h header) error {
	if err := os.WriteFile(r.path+JournalSuffix, []byte(jsonLine(h)), 0o666); err != nil {
		return err
	}
	if err := os.WriteFile(r.path, nil, 0o666); err != nil {
		return err
	}
	return r.openFiles()
}

// openFiles opens both to append, so that no write replaces text that someone has added.
func (r *resumableFile) openFiles() (err error) {
	r.journal, err = os.OpenFile(r.path+JournalSuffix, os.O_RDWR|os.O_APPEND, 0)
	if err == nil {
		r.file, err = os.OpenFile(r.path, os.O_RDWR|os.O_APPEND, 0)
	}
	return err
}

func (r *resumableFile) resume(want header) error {
	if err := r.openFiles(); err != nil {
		return err
	}
	state, err := readJournal(bufio.NewReader(r.journal), bufio.NewReader(r.file), want)
	if err != nil {
		return api.Invalidf("cannot resume %s: %w (--force starts again)", r.path, err)
	}
	r.last = state.last
	if _, err := r.file.Seek(r.last.Bytes, io.SeekStart); err != nil {
		return err
	}
	rest, err := io.ReadAll(r.file)
	switch {
	case err != nil:
		return err
	case len(rest) == 0:
	case state.whole && (state.version > 1 || !version1Output.Match(rest)):
		return r.keepAddedText(string(rest))
	default:
		if err := r.setAside(rest); err != nil {
			return err
		}
	}
	return cmp.Or(os.Truncate(r.path, r.last.Bytes), os.Truncate(r.journal.Name(), state.size))
}

// keepAddedText takes text that the user has appended as part of the output.
func (r *resumableFile) keepAddedText(text string) error {
	r.warn(fmt.Errorf("%s has %d bytes that were added after the analysis stopped; they stay, and the analysis goes on after them", r.path, len(text)))
	r.last = r.last.after(text)
	blankLine := "\n\n"
	if strings.HasSuffix(text, "\n") {
		blankLine = "\n"
	}
	return r.write(blankLine, r.last)
}

// setAside saves the output's end in a file of its own. It is probably a write
// that a crash cut short, but it may hold the user's edits.
func (r *resumableFile) setAside(rest []byte) error {
	path := r.path + ".cut"
	for n := 2; exists(path); n++ {
		path = fmt.Sprintf("%s.cut%d", r.path, n)
	}
	if err := outfile.WriteFile(path, rest, 0o666); err != nil {
		return err
	}
	r.warn(fmt.Errorf("the last %d bytes of %s were cut short or edited; they are moved to %s, and that part is analysed again", len(rest), r.path, path))
	return nil
}

func (r *resumableFile) start() checkpoint { return r.last }

func (r *resumableFile) write(text string, next checkpoint) error {
	next.Bytes, next.CRC = r.last.Bytes, r.last.CRC
	next = next.after(text)
	if err := r.append(r.journal, jsonLine(next)); err != nil {
		return err
	}
	if time.Since(r.syncedAt) >= syncEvery {
		if err := r.retry(r.journal.Sync); err != nil {
			return err
		}
		r.syncedAt = time.Now()
	}
	if err := r.append(r.file, text); err != nil {
		return err
	}
	r.last = next
	return nil
}

// append writes all of the text or, if it can, none.
func (r *resumableFile) append(file *os.File, text string) error {
	return r.retry(func() error {
		written, err := file.WriteString(text)
		if err != nil && written > 0 {
			info, statErr := file.Stat()
			if statErr != nil || os.Truncate(file.Name(), info.Size()-int64(written)) != nil {
				text = text[written:]
			}
		}
		return err
	})
}

func (r *resumableFile) close(finished bool) (err error) {
	if r.file != nil {
		err = cmp.Or(r.retry(r.file.Sync), r.file.Close())
	}
	if r.journal != nil {
		err = cmp.Or(err, r.journal.Close())
		if err == nil && finished {
			err = r.retry(func() error { return os.Remove(r.journal.Name()) })
		}
	}
	r.file, r.journal = nil, nil
	err = cmp.Or(err, r.lock.Close())
	_ = os.Remove(r.lock.Path()) // one that is left does no harm
	return err
}

// after returns the checkpoint for an output that has grown by the text.
func (c checkpoint) after(text string) checkpoint {
	c.Bytes, c.CRC = c.Bytes+int64(len(text)), crc32.Update(c.CRC, crc32.IEEETable, []byte(text))
	return c
}
