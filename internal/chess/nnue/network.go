package nnue

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"unsafe"

	"brethren/internal/hugepage"
)

// The shape and the quantisation, which all networks share.
const (
	// Features is the number of inputs in each king bucket: 12 pieces on 64 squares.
	Features = 768
	// OutputBuckets is the number of output layers. The piece count selects one.
	OutputBuckets = 8
	// WidthStep divides every width, so that the kernels need no remainder loops.
	WidthStep = 64
	MaxWidth  = 2048

	// HiddenOne stands for 1 in the first layer, and OutputOne in the second.
	HiddenOne = 255
	OutputOne = 64
	// MaxOutputWeight keeps a weight times an activation within 16 bits.
	MaxOutputWeight = 127
	// Scale is the centipawns that an output of 1 is worth.
	Scale = 200
)

// KingMap gives the king bucket for each square of a side's own king, after Orientation has put
// that king on files a to d: a1 to d1, then a2 to d2, and so on. Each king bucket has its own
// first-layer weights. The zero value has a single bucket.
type KingMap [32]uint8

// Buckets is the number of king buckets.
func (m *KingMap) Buckets() int { return int(slices.Max(m[:])) + 1 }

// Bucket is the king bucket of an oriented king square.
func (m *KingMap) Bucket(square int) int { return int(m[square>>1&28|square&3]) }

// Shape is what may differ between networks, apart from their weights.
type Shape struct {
	Width int // of one side's accumulator
	Kings KingMap
}

// Check says what is wrong with a shape.
func (s *Shape) Check() error {
	if s.Width <= 0 || s.Width > MaxWidth || s.Width%WidthStep != 0 {
		return fmt.Errorf("the width is %d, and must be a multiple of %d up to %d", s.Width, WidthStep, MaxWidth)
	}
	for bucket := range s.Kings.Buckets() {
		if !slices.Contains(s.Kings[:], uint8(bucket)) {
			return fmt.Errorf("the king map has %d buckets, but no square for bucket %d", s.Kings.Buckets(), bucket)
		}
	}
	return nil
}

// BiasRow is the first layer's last row, which follows the features of all king buckets.
func (s *Shape) BiasRow() int { return s.Kings.Buckets() * Features }

// Weights are a network's quantised parameters.
type Weights struct {
	Shape
	// Hidden has a row of Width for each feature of each king bucket, then a row of biases.
	Hidden []int16
	// Output has, for each bucket, Width weights for the side to move's
	// accumulator and then Width for the other's.
	Output []int16
	// OutputBias is in units of 1 / (HiddenOne × OutputOne).
	OutputBias [OutputBuckets]int32
}

// Network is a checked set of weights. It never changes, so threads share it.
type Network struct {
	weights Weights
	id      string
}

// NewWeights returns zeroed weights, aligned for fast loads.
func NewWeights(shape Shape) Weights {
	return Weights{Shape: shape, Hidden: hugepage.Make[int16]((shape.BiasRow() + 1) * shape.Width), Output: aligned(OutputBuckets * 2 * shape.Width)}
}

// New checks weights, and makes a network that owns them.
func New(weights Weights) (*Network, error) {
	if err := weights.checkLayers(); err != nil {
		return nil, err
	}
	network := &Network{weights: weights}
	network.id = idOf(sha256.Sum256(network.body()))
	return network, nil
}

func idOf(checksum [sha256.Size]byte) string { return "nnue-" + hex.EncodeToString(checksum[:6]) }

func (w *Weights) checkLayers() error {
	if err := w.Check(); err != nil {
		return err
	}
	if len(w.Hidden) != (w.BiasRow()+1)*w.Width || len(w.Output) != OutputBuckets*2*w.Width {
		return fmt.Errorf("the layers do not fit a width of %d with %d king buckets", w.Width, w.Kings.Buckets())
	}
	for _, weight := range w.Output {
		if weight < -MaxOutputWeight || weight > MaxOutputWeight {
			return fmt.Errorf("an output weight of %d is beyond ±%d", weight, MaxOutputWeight)
		}
	}
	return nil
}

// Random returns a valid network with random weights and one king bucket, for tests.
// It panics on an invalid width.
func Random(width int, seed uint64) *Network { return randomNetwork(Shape{Width: width}, seed) }

func randomNetwork(shape Shape, seed uint64) *Network {
	random := rand.New(rand.NewPCG(seed, 0))
	weights := NewWeights(shape)
	for _, layer := range [][]int16{weights.Hidden, weights.Output} {
		for i := range layer {
			layer[i] = int16(random.IntN(61) - 30)
		}
	}
	for i := range weights.OutputBias {
		weights.OutputBias[i] = random.Int32N(2001) - 1000
	}
	network, err := New(weights)
	if err != nil {
		panic(err)
	}
	return network
}

// ID names the network by its content.
func (n *Network) ID() string { return n.id }

// Weights returns the network's parameters, which the caller must not change.
func (n *Network) Weights() *Weights { return &n.weights }

// Orientation is the mask that one side's perspective XORs into every square, so that its back rank
// comes first and its king stands on files a to d. Side 0 plays up the board.
func Orientation(side, kingSquare int) int { return side*56 | (kingSquare>>2&1)*7 }

// Feature is the input for a piece on an oriented square, within a king bucket. Pieces 0 to 5 are
// the perspective's own pawn to king, and 6 to 11 are the other side's.
func Feature(piece, square int) int { return piece*64 + square }

// OutputBucket is the output layer for a number of pieces, kings included.
func OutputBucket(pieces int) int { return min((pieces-1)/4, OutputBuckets-1) }

// aligned returns a slice that starts a cache line.
func aligned(length int) []int16 {
	const line = 64
	buffer := make([]int16, length+line/2)
	skip := int(-uintptr(unsafe.Pointer(&buffer[0])) % line / 2)
	return buffer[skip : skip+length : skip+length]
}
