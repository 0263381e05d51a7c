package train

import (
	"math"
	"math/bits"

	"brethren/internal/chess/nnue"
	"brethren/internal/lab/samples"
)

// pass is one thread's way through the network, forwards and back.
type pass struct {
	*kernels
	network      *layers // combined
	gradient     *layers
	resultWeight float32

	rows   [2][]int32 // of the side to move, and of the other
	sums   []float32  // both accumulators
	bucket int
}

func newPass(k *kernels, network *layers, resultWeight float64) *pass {
	return &pass{
		kernels: k, network: network, gradient: newLayers(network.width), resultWeight: float32(resultWeight),
		rows: [2][]int32{make([]int32, 33), make([]int32, 33)}, sums: make([]float32, 2*network.width),
	}
}

// load finds a sample's rows in the first layer, the biases' among them.
func (p *pass) load(sample *samples.Sample) {
	count, width := bits.OnesCount64(sample.Occupied()), int32(p.network.width)
	ours, theirs := p.rows[0][:count+1], p.rows[1][:count+1]
	var squareOf [16]int // only the kings' are read
	for i, occupied := 0, sample.Occupied(); i < count; i, occupied = i+1, occupied&(occupied-1) {
		man, square := sample.Piece(i)&15, bits.TrailingZeros64(occupied)
		squareOf[man] = square
		ours[i] = int32(nnue.Feature(int(man), square))
		theirs[i] = int32(nnue.Feature(int((man+samples.Theirs)%men), square))
	}
	ourView := int32(nnue.Orientation(0, squareOf[samples.King]))
	theirView := int32(nnue.Orientation(1, squareOf[samples.Theirs+samples.King]))
	for i := range count {
		ours[i], theirs[i] = (ours[i]^ourView)*width, (theirs[i]^theirView)*width
	}
	ours[count], theirs[count] = nnue.Features*width, nnue.Features*width
	p.rows, p.bucket = [2][]int32{ours, theirs}, nnue.Bucket(count)
}

// evaluate is the network's output, in units of nnue.Scale.
func (p *pass) evaluate(sample *samples.Sample) float32 {
	p.load(sample)
	n, w := p.network, p.network.width
	p.sumRows(p.sums[:w], n.hidden, p.rows[0])
	p.sumRows(p.sums[w:], n.hidden, p.rows[1])
	return p.forward(p.sums, n.output[p.bucket*2*w:]) + n.bias[p.bucket]
}

// predict compares on the scale of expected results, where being far ahead and
// further ahead are much the same. The loss is the square of miss.
func (p *pass) predict(sample *samples.Sample) (expected, miss float32) {
	target := (1-p.resultWeight)*sigmoid(float32(sample.Score())/nnue.Scale) + p.resultWeight*float32(sample.Result())/2
	expected = sigmoid(p.evaluate(sample))
	return expected, expected - target
}

// learn adds the samples' gradient to the pass's, and returns their total loss.
func (p *pass) learn(batch []samples.Sample) (loss float64) {
	g, w := p.gradient, p.network.width
	for i := range batch {
		expected, miss := p.predict(&batch[i])
		loss += float64(miss * miss)
		slope := 2 * miss * expected * (1 - expected)
		g.bias[p.bucket] += slope
		p.backward(p.sums, p.network.output[p.bucket*2*w:], g.output[p.bucket*2*w:], slope)
		p.addToRows(p.sums[:w], g.hidden, p.rows[0])
		p.addToRows(p.sums[w:], g.hidden, p.rows[1])
	}
	return loss
}

// measure returns the samples' total loss.
func (p *pass) measure(batch []samples.Sample) (loss float64) {
	for i := range batch {
		_, miss := p.predict(&batch[i])
		loss += float64(miss * miss)
	}
	return loss
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }
