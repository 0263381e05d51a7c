package samples

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"unsafe"

	"github.com/gofrs/flock"
)

// A file is the magic, a 32-bit version and then samples. It has no count, so
// that it can be read while it grows and stays valid if its writer is killed.
const (
	magic      = "BRETHRENDATA"
	version    = 1
	headerSize = len(magic) + 4
)

// Writer appends to a file of samples.
type Writer struct {
	file  *os.File
	lock  *flock.Flock
	count int64
}

// Append opens a file for more samples, creating it if need be. A last sample
// that was only half written is dropped. A file has one writer at a time.
func Append(path string) (*Writer, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return nil, err
	}
	w := &Writer{file: file, lock: flock.New(path + ".lock")}
	if err := w.resume(); err != nil {
		w.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return w, nil
}

func (w *Writer) resume() error {
	if locked, err := w.lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return errors.New("another process is writing to it")
	}
	info, err := w.file.Stat()
	if err != nil {
		return err
	}
	if info.Size() == 0 {
		_, err := w.file.Write(binary.LittleEndian.AppendUint32([]byte(magic), version))
		return err
	}
	w.count, err = readHeader(w.file)
	if err != nil {
		return err
	}
	if err := w.file.Truncate(int64(headerSize) + w.count*Size); err != nil {
		return err
	}
	_, err = w.file.Seek(0, io.SeekEnd)
	return err
}

// Count is the number of samples in the file.
func (w *Writer) Count() int64 { return w.count }

// Write appends samples, without buffering.
func (w *Writer) Write(samples []Sample) error {
	if _, err := w.file.Write(Bytes(samples)); err != nil {
		return err
	}
	w.count += int64(len(samples))
	return nil
}

// Close releases the file.
func (w *Writer) Close() error {
	if w.lock.Locked() {
		defer os.Remove(w.lock.Path())
	}
	return errors.Join(w.file.Close(), w.lock.Close())
}

// Reader reads the samples that a file held when it was opened. It takes no lock, so a Writer may
// be appending to the same file.
type Reader struct {
	file  *os.File
	count int64
}

// Open opens a file of samples for reading.
func Open(path string) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	count, err := readHeader(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Reader{file, count}, nil
}

// Count is the number of samples.
func (r *Reader) Count() int64 { return r.count }

// Path is the file's name.
func (r *Reader) Path() string { return r.file.Name() }

// ReadAt fills a slice with the samples from index first on, and checks each of them.
func (r *Reader) ReadAt(into []Sample, first int64) error {
	if _, err := r.file.ReadAt(Bytes(into), int64(headerSize)+first*Size); err != nil {
		return fmt.Errorf("%s: reading from sample %d: %w", r.Path(), first+1, err)
	}
	for i := range into {
		if !into[i].valid() {
			return fmt.Errorf("%s: sample %d is damaged", r.Path(), first+int64(i)+1)
		}
	}
	return nil
}

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// Bytes returns the samples as a file stores them, without copying.
func Bytes(samples []Sample) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(samples))), len(samples)*Size)
}

// readHeader checks the header, and counts the whole samples after it.
func readHeader(file *os.File) (int64, error) {
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	var header [headerSize]byte
	if _, err := io.ReadFull(file, header[:]); err != nil || string(header[:len(magic)]) != magic {
		return 0, errors.New("not a file of Brethren's training data")
	}
	if found := binary.LittleEndian.Uint32(header[len(magic):]); found != version {
		return 0, fmt.Errorf("the training data has version %d, and this program reads version %d", found, version)
	}
	return (info.Size() - int64(headerSize)) / Size, nil
}
