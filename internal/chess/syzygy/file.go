package syzygy

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/edsrzf/mmap-go"
)

// Files of up to quickChecksum bytes are verified before their first probe, in about a millisecond. Larger
// ones are verified in the background, so that a timed search does not wait for the disk.
const quickChecksum = 1 << 20

var errChecksum = errors.New("its checksum does not match")

// file is one table on disk.
type file struct {
	path     string
	kind     kind
	material material

	once    sync.Once
	mapping mmap.MMap
	layout  *layout
	broken  atomic.Bool
}

// checkSize rejects a size that no table has.
func checkSize(size int64) error {
	if size < blockAlignment || size%blockAlignment != checksumSize {
		return fmt.Errorf("it is cut short or padded: no table has %d bytes", size)
	}
	return nil
}

// read runs a function that reads the file, and disables the file if it fails or panics. Damage panics
// with an index out of range. A file that was truncated after it was mapped panics with a memory fault.
func (t *Tables) read(f *file, use func() error) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case errCut:
			t.disable(f, errCut)
		default:
			t.disable(f, fmt.Errorf("it is damaged, or changed while in use (%v)", cause))
		}
	}()
	if err := use(); err != nil {
		t.disable(f, err)
		return false
	}
	return true
}

func (t *Tables) disable(f *file, cause error) {
	if !f.broken.Swap(true) {
		t.logger.Warn("tablebase file left out", "file", f.path, "cause", cause)
	}
}

// ready maps a file on its first use, and reports whether it can be read.
func (t *Tables) ready(f *file) bool {
	if f == nil {
		return false
	}
	f.once.Do(func() { t.read(f, func() error { return t.load(f) }) })
	return !f.broken.Load()
}

func (t *Tables) load(f *file) error {
	handle, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer handle.Close()
	f.mapping, err = mmap.Map(handle, mmap.RDONLY, 0)
	if err != nil {
		return fmt.Errorf("mapping it: %w", err)
	}
	if err := checkSize(int64(len(f.mapping))); err != nil {
		return err
	}
	f.layout, err = parseLayout(f.mapping, f.kind, f.material)
	if err != nil {
		return err
	}
	switch size := len(f.mapping) - checksumSize; {
	case size <= quickChecksum:
		return f.verify()
	case size <= checksumChunk:
		t.verifying.Go(func() { t.read(f, f.verify) })
	default:
		adviseRandom(f.mapping)
	}
	return nil
}

func (f *file) verify() error {
	if !intact(f.mapping) {
		return errChecksum
	}
	return nil
}
