package savefile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
)

const (
	magic         = "Brethren analysis\r\n\x1a\n" // as in PNG, a transfer in text mode would change it
	formatVersion = 1
	maxFrameBytes = 8 << 20
)

func newChecksum() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

type frameWriter struct {
	to  io.Writer
	sum hash.Hash32
}

func newFrameWriter(to io.Writer) (*frameWriter, error) {
	sum := newChecksum()
	w := &frameWriter{io.MultiWriter(to, sum), sum}
	_, err := w.to.Write(binary.BigEndian.AppendUint32([]byte(magic), formatVersion))
	return w, err
}

func (w *frameWriter) write(payload []byte) error {
	if _, err := w.to.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(payload))), payload...)); err != nil {
		return err
	}
	return binary.Write(w.to, binary.BigEndian, w.sum.Sum32())
}

type frameReader struct {
	from io.Reader
	sum  hash.Hash32
}

func newFrameReader(from io.Reader) (*frameReader, error) {
	sum := newChecksum()
	r := &frameReader{io.TeeReader(bufio.NewReader(from), sum), sum}
	start := make([]byte, len(magic))
	if _, err := io.ReadFull(r.from, start); err != nil || string(start) != magic {
		return nil, errors.New("it is not a saved analysis, or its first bytes are damaged")
	}
	version, err := r.number()
	if err == nil && version != formatVersion {
		err = fmt.Errorf("it has format version %d, and this release reads version %d", version, formatVersion)
	}
	return r, err
}

func (r *frameReader) read() ([]byte, error) {
	size, err := r.number()
	if err != nil {
		return nil, err
	}
	if size > maxFrameBytes {
		return nil, errors.New("it is damaged: a part has an impossible length")
	}
	payload := make([]byte, size)
	if _, err := io.ReadFull(r.from, payload); err != nil {
		return nil, cutShort(err)
	}
	want := r.sum.Sum32()
	got, err := r.number()
	if err == nil && got != want {
		err = errors.New("it is damaged: a checksum does not match")
	}
	return payload, err
}

func (r *frameReader) number() (n uint32, err error) {
	err = cutShort(binary.Read(r.from, binary.BigEndian, &n))
	return n, err
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("it is damaged: it is cut short")
	}
	return err
}
