package nnue

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"unsafe"
)

// The shape and the quantisation, which every file of this version shares.
const (
	// Features are a side's inputs: 6 kinds of 2 owners on 64 squares.
	Features = 768
	// Buckets are the output layers, of which the number of men picks one.
	Buckets = 8
	// WidthStep divides every width, so that the kernels need no tails.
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

// Weights are a network's numbers.
type Weights struct {
	Width int
	// Hidden is a row of Width for each feature, and a last row of biases.
	Hidden []int16
	// Output has, for each bucket, Width weights for the side to move's
	// accumulator and then Width for the other's.
	Output []int16
	// OutputBias is in units of 1 / (HiddenOne × OutputOne).
	OutputBias [Buckets]int32
}

// Network is a checked set of weights. It never changes, so threads share it.
type Network struct {
	weights Weights
	id      string
}

// CheckWidth says what is wrong with an accumulator's width.
func CheckWidth(width int) error {
	if width <= 0 || width > MaxWidth || width%WidthStep != 0 {
		return fmt.Errorf("the width is %d, and must be a multiple of %d up to %d", width, WidthStep, MaxWidth)
	}
	return nil
}

// NewWeights returns zeroed weights, laid out for fast loads.
func NewWeights(width int) Weights {
	return Weights{Width: width, Hidden: aligned((Features + 1) * width), Output: aligned(Buckets * 2 * width)}
}

// New checks weights, and takes them over.
func New(weights Weights) (*Network, error) {
	if err := CheckWidth(weights.Width); err != nil {
		return nil, err
	}
	if len(weights.Hidden) != (Features+1)*weights.Width || len(weights.Output) != Buckets*2*weights.Width {
		return nil, fmt.Errorf("the layers do not fit a width of %d", weights.Width)
	}
	for _, weight := range weights.Output {
		if weight < -MaxOutputWeight || weight > MaxOutputWeight {
			return nil, fmt.Errorf("an output weight of %d is beyond ±%d", weight, MaxOutputWeight)
		}
	}
	network := &Network{weights: weights}
	sum := sha256.Sum256(network.body())
	network.id = "nnue-" + hex.EncodeToString(sum[:6])
	return network, nil
}

// Random returns a valid network that knows nothing, for tests. It panics on a
// width that CheckWidth rejects.
func Random(width int, seed uint64) *Network {
	random := rand.New(rand.NewPCG(seed, 0))
	weights := NewWeights(width)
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

// Width is the size of one side's accumulator.
func (n *Network) Width() int { return n.weights.Width }

// Orientation is what a side's view XORs into every square: its home rank comes
// first, and its king stands on files a to d. Side 0 plays up the board.
func Orientation(side, kingSquare int) int { return side*56 | (kingSquare>>2&1)*7 }

// Feature is the input for a man (the viewer's pawn is 0, the other side's king
// 11) on an oriented square.
func Feature(man, square int) int { return man*64 + square }

// Bucket is the output layer for so many men, kings included.
func Bucket(men int) int { return min((men-1)/4, Buckets-1) }

// aligned returns a slice that starts a cache line.
func aligned(length int) []int16 {
	const line = 64
	buffer := make([]int16, length+line/2)
	skip := int(-uintptr(unsafe.Pointer(&buffer[0])) % line / 2)
	return buffer[skip : skip+length : skip+length]
}
