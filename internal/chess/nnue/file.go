package nnue

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/natefinch/atomic"
)

// The layout is in docs/network.md. Version 2 adds the king map to the header of version 1.
const (
	magic   = "BRETHRENNNUE"
	version = 2
	// maxFileSize is above the size of the widest network with a king bucket for every square.
	maxFileSize = 2 * (len(KingMap{}) + 1) * Features * MaxWidth
)

// ErrNotANetwork is the error for a file in some other format.
var ErrNotANetwork = errors.New("not a Brethren network (other engines' networks do not fit; brethren-lab train makes one)")

// Load reads a network's file.
func Load(path string) (*Network, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("loading the network: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(maxFileSize)))
	if err != nil {
		return nil, fmt.Errorf("loading the network: %w", err)
	}
	network, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("loading the network %s: %w", path, err)
	}
	return network, nil
}

// Save writes the network's file atomically.
func (n *Network) Save(path string) error {
	_, err := os.Stat(path)
	fresh := errors.Is(err, os.ErrNotExist)
	if err := atomic.WriteFile(path, bytes.NewReader(n.encode())); err != nil {
		return fmt.Errorf("saving the network %s: %w", path, err)
	}
	if fresh { // workers may run as another user
		return os.Chmod(path, 0o644)
	}
	return nil
}

func (n *Network) encode() []byte {
	body := n.body()
	sum := sha256.Sum256(body)
	return append(body, sum[:]...)
}

// body is the file without its checksum. A network with one king bucket is written as version 1,
// so that its ID is the same in programs that know only that version.
func (n *Network) body() []byte {
	w := &n.weights
	fileVersion, kings := uint32(version), w.Kings[:]
	if w.Kings.Buckets() == 1 {
		fileVersion, kings = 1, nil
	}
	data := binary.LittleEndian.AppendUint32([]byte(magic), fileVersion)
	data = binary.LittleEndian.AppendUint32(data, uint32(w.Width))
	data = append(data, kings...)
	for _, layer := range w.layers() {
		data, _ = binary.Append(data, binary.LittleEndian, layer) // fails only on other types
	}
	return data
}

func (w *Weights) layers() []any { return []any{w.Hidden, w.Output, w.OutputBias[:]} }

// decodeHeader returns the shape that a file declares, and the rest of the file.
func decodeHeader(data []byte) (shape Shape, rest []byte, err error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return shape, nil, ErrNotANetwork
	}
	if len(rest) < 8+len(shape.Kings) {
		return shape, nil, errors.New("the file is damaged: it ends within its header")
	}
	found := binary.LittleEndian.Uint32(rest)
	if found < 1 || found > version {
		return shape, nil, fmt.Errorf("the file has format version %d, and this program reads versions 1 to %d", found, version)
	}
	shape.Width, rest = int(binary.LittleEndian.Uint32(rest[4:])), rest[8:]
	if found >= 2 {
		shape.Kings, rest = KingMap(rest), rest[len(shape.Kings):]
	}
	if err := shape.Check(); err != nil {
		return shape, nil, fmt.Errorf("the file is damaged: %w", err)
	}
	return shape, rest, nil
}

func decode(data []byte) (*Network, error) {
	shape, rest, err := decodeHeader(data)
	if err != nil {
		return nil, err
	}
	size := len(data) - len(rest) + 2*(shape.BiasRow()+1+2*OutputBuckets)*shape.Width + 4*OutputBuckets + sha256.Size
	if len(data) != size {
		return nil, fmt.Errorf("the file is damaged: it has %d bytes, and its header calls for %d", len(data), size)
	}
	body := data[:len(data)-sha256.Size]
	sum := sha256.Sum256(body)
	if !bytes.Equal(sum[:], data[len(body):]) {
		return nil, errors.New("the file is damaged: its checksum is wrong")
	}
	weights := NewWeights(shape)
	for _, layer := range weights.layers() {
		used, err := binary.Decode(rest, binary.LittleEndian, layer)
		if err != nil {
			return nil, err
		}
		rest = rest[used:]
	}
	if err := weights.checkLayers(); err != nil {
		return nil, err
	}
	return &Network{weights, idOf(sum)}, nil
}
