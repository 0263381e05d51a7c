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

// The layout is in docs/network.md.
const (
	magic      = "BRETHRENNNUE"
	version    = 1
	headerSize = len(magic) + 8
)

func fileSize(width int) int {
	return headerSize + 2*(Features+1+2*Buckets)*width + 4*Buckets + sha256.Size
}

// Load reads a network's file.
func Load(path string) (*Network, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("loading the network: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(fileSize(MaxWidth))+1))
	if err != nil {
		return nil, fmt.Errorf("loading the network: %w", err)
	}
	network, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("loading the network %s: %w", path, err)
	}
	return network, nil
}

// Save writes the network's file, whole or not at all.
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

// body is the file without its checksum.
func (n *Network) body() []byte {
	w := &n.weights
	data := append(make([]byte, 0, fileSize(w.Width)), magic...)
	data = binary.LittleEndian.AppendUint32(data, version)
	data = binary.LittleEndian.AppendUint32(data, uint32(w.Width))
	for _, layer := range w.layers() {
		data, _ = binary.Append(data, binary.LittleEndian, layer) // fails only on other types
	}
	return data
}

func (w *Weights) layers() []any { return []any{w.Hidden, w.Output, w.OutputBias[:]} }

func decode(data []byte) (*Network, error) {
	if !bytes.HasPrefix(data, []byte(magic)) {
		return nil, errors.New("not a Brethren network (other engines' networks do not fit; brethren-lab train makes one)")
	}
	if len(data) < headerSize {
		return nil, errors.New("the file is damaged: it ends within its header")
	}
	if found := binary.LittleEndian.Uint32(data[len(magic):]); found != version {
		return nil, fmt.Errorf("the file has format version %d, and this program reads version %d", found, version)
	}
	width := int(binary.LittleEndian.Uint32(data[len(magic)+4:]))
	if err := CheckWidth(width); err != nil {
		return nil, fmt.Errorf("the file is damaged: %w", err)
	}
	if len(data) != fileSize(width) {
		return nil, fmt.Errorf("the file is damaged: it has %d bytes, and its header calls for %d", len(data), fileSize(width))
	}
	body := data[:len(data)-sha256.Size]
	if sum := sha256.Sum256(body); !bytes.Equal(sum[:], data[len(body):]) {
		return nil, errors.New("the file is damaged: its checksum is wrong")
	}
	weights, rest := NewWeights(width), body[headerSize:]
	for _, layer := range weights.layers() {
		used, err := binary.Decode(rest, binary.LittleEndian, layer)
		if err != nil {
			return nil, err
		}
		rest = rest[used:]
	}
	return New(weights)
}
