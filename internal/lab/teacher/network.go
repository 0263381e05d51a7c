package teacher

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
)

// The architecture is HalfKAv2_hm: 704 inputs for each of 32 king squares → 1024 for each side,
// multiplied in pairs → 16 → 32 → 1. The piece count selects one of eight heads.
const (
	fileVersion      = 0x7af32f20
	architectureHash = 0x1c102ef2

	inputsPerKing = 11 * 64
	inputs        = 32 * inputsPerKing
	width         = 1024
	heads         = 8
	firstOutputs  = 16 // the last of them skips the other layers
	secondOutputs = 32
)

// Network is a teacher's weights. It never changes, so threads share it.
type Network struct {
	biases   [width]int16
	weights  []int16 // a row for each input
	material []int32 // for each input and head: a value that is added straight to the score
	heads    [heads]head
}

// head is the layers after the accumulators, as the file stores them.
type head struct {
	_             uint32
	FirstBiases   [firstOutputs]int32
	FirstWeights  [firstOutputs * width]int8
	SecondBiases  [secondOutputs]int32
	SecondWeights [secondOutputs * 2 * firstOutputs]int8
	LastBias      int32
	LastWeights   [secondOutputs]int8
}

// Load reads the file that Stockfish 15.1 writes for the command "export_net FILE".
func Load(path string) (*Network, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	reader := bytes.NewReader(content)
	var header struct{ Version, Architecture, DescriptionBytes uint32 }
	err = binary.Read(reader, binary.LittleEndian, &header)
	if err != nil || header.Version != fileVersion || header.Architecture != architectureHash {
		return nil, fmt.Errorf("%s is not a network of Stockfish 15.1: make one with its command export_net", path)
	}
	n := &Network{weights: make([]int16, inputs*width), material: make([]int32, inputs*heads)}
	parts := []any{&n.biases, n.weights, n.material, &n.heads}
	weightBytes := 0
	for _, part := range parts {
		weightBytes += binary.Size(part)
	}
	const hashBytes = 4
	if want := int64(binary.Size(header)) + int64(header.DescriptionBytes) + hashBytes + int64(weightBytes); int64(len(content)) != want {
		return nil, fmt.Errorf("%s is damaged: it has %d bytes, and should have %d", path, len(content), want)
	}
	reader.Reset(content[len(content)-weightBytes:])
	for _, part := range parts {
		if err := binary.Read(reader, binary.LittleEndian, part); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return n, nil
}
