package samples

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/gofrs/flock"
)

// A file is the magic, a 32-bit version and then samples. It has no count, so
// that it can be read while it grows and survives its writer's death.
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
	if err := w.file.Truncate(int64(headerSize) + w.count*size); err != nil {
		return err
	}
	_, err = w.file.Seek(0, io.SeekEnd)
	return err
}

// Count is the number of samples in the file.
func (w *Writer) Count() int64 { return w.count }

// Write hands samples to the operating system at once.
func (w *Writer) Write(samples []Sample) error {
	packed := make([]byte, 0, len(samples)*size)
	for i := range samples {
		packed = append(packed, samples[i][:]...)
	}
	if _, err := w.file.Write(packed); err != nil {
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

// Read returns the samples of all the files.
func Read(paths ...string) ([]Sample, error) {
	var all []Sample
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		all, err = readInto(all, file)
		file.Close()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return all, nil
}

func readInto(all []Sample, file *os.File) ([]Sample, error) {
	count, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	start := len(all)
	all = slices.Grow(all, int(count))[:start+int(count)]
	reader := bufio.NewReaderSize(file, 1<<20)
	for i := range int(count) {
		sample := &all[start+i]
		if _, err := io.ReadFull(reader, sample[:]); err != nil {
			return nil, err
		}
		if !sample.valid() {
			return nil, fmt.Errorf("sample %d is damaged", i+1)
		}
	}
	return all, nil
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
	return (info.Size() - int64(headerSize)) / size, nil
}
