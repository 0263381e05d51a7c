package train

import (
	"math"
	"math/rand/v2"

	"brethren/internal/chess/nnue"
)

const (
	men = nnue.Features / 64

	// The rows that a man's features share, by the first of each kind: the whole
	// board, ranks, files, blocks of 2×2 squares, and such blocks set off by one.
	boardRow   = 0
	rankRows   = boardRow + 1
	fileRows   = rankRows + 8
	blockRows  = fileRows + 8
	offsetRows = blockRows + 4*4
	sharedRows = offsetRows + 5*5

	// The limits of each part of a weight. An output weight has two.
	hiddenLimit = 1.9
	outputLimit = nnue.MaxOutputWeight / 2.0 / nnue.OutputOne
	biasLimit   = 8
	// maxHidden keeps 32 men and the bias within the 16 bits of an accumulator.
	maxHidden = math.MaxInt16 / 33
)

// layers are a network's weights as floats, or a number for each of them.
//
// A weight is learnt in parts, which the network adds up: a feature's own and
// those that it shares with the same man on nearby squares; a bucket's own and
// that of all buckets. So rare features and buckets borrow from common ones.
type layers struct {
	width int
	all   []float32

	hidden []float32 // a row for each feature, the biases, then each man's shared rows
	output []float32 // a double row for each bucket, then the shared one
	bias   []float32 // for each bucket, padded for the kernels
}

func newLayers(width int) *layers {
	hidden, output := (nnue.Features+1+men*sharedRows)*width, (nnue.Buckets+1)*2*width
	all := make([]float32, hidden+output+nnue.WidthStep) // large allocations start a page
	return &layers{width, all, all[:hidden], all[hidden : hidden+output], all[hidden+output:]}
}

func randomLayers(width int, seed uint64) *layers {
	random := rand.New(rand.NewPCG(seed, 0))
	l := newLayers(width)
	fill := func(values []float32, mean, deviation float64) {
		for i := range values {
			values[i] = float32(mean + deviation*random.NormFloat64())
		}
	}
	fill(l.hidden[:nnue.Features*width], 0, 0.03)
	fill(l.hidden[nnue.Features*width:][:width], 0.1, 0)
	fill(l.output[nnue.Buckets*2*width:], 0, 1/math.Sqrt(float64(width)))
	return l
}

// eachSharing calls visit for every row that has shared parts, with the offsets
// of its own part and then of those.
func (l *layers) eachSharing(visit func(parts []int32, length int)) {
	w := int32(l.width)
	parts := make([]int32, 0, 8)
	for feature := range int32(nnue.Features) {
		man, rank, file := nnue.Features+1+feature/64*sharedRows, feature/8%8, feature%8
		parts = append(parts[:0], feature*w)
		for _, row := range [...]int32{
			boardRow, rankRows + rank, fileRows + file, blockRows + rank/2*4 + file/2, offsetRows + (rank+1)/2*5 + (file+1)/2,
		} {
			parts = append(parts, (man+row)*w)
		}
		visit(parts, l.width)
	}
	for bucket := range int32(nnue.Buckets) {
		start := int32(len(l.hidden))
		visit(append(parts[:0], start+bucket*2*w, start+nnue.Buckets*2*w), 2*l.width)
	}
}

// combine writes the network that the parts add up to.
func (l *layers) combine(k *kernels, network *layers) {
	copy(network.hidden[nnue.Features*l.width:], l.hidden[nnue.Features*l.width:][:l.width])
	copy(network.bias, l.bias)
	l.eachSharing(func(parts []int32, length int) { k.sumRows(network.all[parts[0]:][:length], l.all, parts) })
}

// share completes a network's gradient with that of the shared parts.
func (l *layers) share(k *kernels) {
	l.eachSharing(func(parts []int32, length int) { k.addToRows(l.all[parts[0]:][:length], l.all, parts[1:]) })
}

// quantise rounds a combined network.
func (l *layers) quantise() (*nnue.Network, error) {
	weights := nnue.NewWeights(l.width)
	round := func(value float32, one float64) float64 { return math.Round(float64(value) * one) }
	for i := range weights.Hidden {
		weights.Hidden[i] = int16(min(max(round(l.hidden[i], nnue.HiddenOne), -maxHidden), maxHidden))
	}
	for i := range weights.Output {
		weights.Output[i] = int16(round(l.output[i], nnue.OutputOne))
	}
	for i := range weights.OutputBias {
		weights.OutputBias[i] = int32(round(l.bias[i], nnue.HiddenOne*nnue.OutputOne))
	}
	return nnue.New(weights)
}
