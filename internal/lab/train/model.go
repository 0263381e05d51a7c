package train

import (
	"math"
	"math/rand/v2"

	"brethren/internal/nnue"
)

const (
	men = nnue.Features / 64

	// The limits keep 32 men and the bias within the 16 bits of an accumulator,
	// and the two parts of an output weight within nnue.MaxOutputWeight.
	hiddenLimit = 1.9
	outputLimit = nnue.MaxOutputWeight / 2.0 / nnue.OutputOne
	biasLimit   = 8
)

// layers are a network's weights as floats, or a number for each of them.
//
// Weights are learnt in two parts, which the network adds up: a feature's own
// and its man's on any square, a bucket's own and that of all buckets. So rare
// features and buckets borrow from common ones.
type layers struct {
	width int
	all   []float32

	hidden []float32 // a row for each feature, the biases, then one for each man
	output []float32 // a double row for each bucket, then the shared one
	bias   []float32 // for each bucket, padded for the kernels
}

func newLayers(width int) *layers {
	hidden, output := (nnue.Features+1+men)*width, (nnue.Buckets+1)*2*width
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

// eachSharing calls visit for every row that has a shared part, with both offsets.
func (l *layers) eachSharing(visit func(own, shared int32, length int)) {
	w := l.width
	for feature := range nnue.Features {
		visit(int32(feature*w), int32((nnue.Features+1+feature/64)*w), w)
	}
	for bucket := range nnue.Buckets {
		visit(int32(len(l.hidden)+bucket*2*w), int32(len(l.hidden)+nnue.Buckets*2*w), 2*w)
	}
}

// combine writes the network that the parts add up to.
func (l *layers) combine(k *kernels, network *layers) {
	copy(network.hidden[nnue.Features*l.width:], l.hidden[nnue.Features*l.width:][:l.width])
	copy(network.bias, l.bias)
	rows := make([]int32, 2)
	l.eachSharing(func(own, shared int32, length int) {
		rows[0], rows[1] = own, shared
		k.sumRows(network.all[own:][:length], l.all, rows)
	})
}

// share completes a network's gradient with that of the shared parts.
func (l *layers) share(k *kernels) {
	rows := make([]int32, 1)
	l.eachSharing(func(own, shared int32, length int) {
		rows[0] = shared
		k.addToRows(l.all[own:][:length], l.all, rows)
	})
}

// quantise rounds a combined network.
func (l *layers) quantise() (*nnue.Network, error) {
	weights := nnue.NewWeights(l.width)
	round := func(value float32, one float64) float64 { return math.Round(float64(value) * one) }
	for i := range weights.Hidden {
		weights.Hidden[i] = int16(round(l.hidden[i], nnue.HiddenOne))
	}
	for i := range weights.Output {
		weights.Output[i] = int16(round(l.output[i], nnue.OutputOne))
	}
	for i := range weights.OutputBias {
		weights.OutputBias[i] = int32(round(l.bias[i], nnue.HiddenOne*nnue.OutputOne))
	}
	return nnue.New(weights)
}
