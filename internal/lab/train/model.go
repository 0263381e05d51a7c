package train

import (
	"math"
	"math/rand/v2"

	"brethren/internal/chess/nnue"
	"brethren/internal/hugepage"
)

const (
	pieces = nnue.Features / 64

	// Each piece has shared rows for the whole board, each rank, each file, each block of 2×2
	// squares, and each such block of a grid that is offset by one square. These are the first of each.
	boardRow   = 0
	rankRows   = boardRow + 1
	fileRows   = rankRows + 8
	blockRows  = fileRows + 8
	offsetRows = blockRows + 4*4
	sharedRows = offsetRows + 5*5

	// The limits of each part of a weight. An output weight has two parts.
	hiddenLimit = 1.9
	outputLimit = nnue.MaxOutputWeight / 2.0 / nnue.OutputOne
	biasLimit   = 8
	// maxHidden keeps the sum of 32 pieces and the bias within the 16 bits of an accumulator.
	maxHidden = math.MaxInt16 / 33

	// fineOne stands for 1 in the output weights that the passes use.
	fineOne = 1 << 14
)

// kingMaps has the king map for each number of king buckets. Each map splits the buckets of the one
// before it, so a run can start from a network with fewer.
var kingMaps = map[int]nnue.KingMap{
	1:  {},
	2:  kingMap(1, 0, 0, 0, 0, 0, 0, 0, 0),
	4:  kingMap(3, 0, 0, 1, 1, 2, 2, 2, 2),
	8:  kingMap(7, 0, 1, 2, 3, 4, 4, 5, 5, 6, 6, 6, 6, 6, 6, 6, 6),
	16: {0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13, 12, 12, 13, 13, 14, 14, 15, 15, 14, 14, 15, 15},
}

// kingMap takes the bucket of all other squares, then the buckets of the first squares from a1 on.
func kingMap(rest uint8, first ...uint8) (m nnue.KingMap) {
	for i := copy(m[:], first); i < len(m); i++ {
		m[i] = rest
	}
	return m
}

// layers are a network's parameters as floats, or their gradients, or one of Adam's moments.
//
// The parameters are factorised: each weight of the network is a sum of parts. A first-layer weight
// has a part for its feature, parts that it shares with the same piece on nearby squares, and a part
// for its feature in its king bucket. An output weight has a part for its output bucket and a part
// that all share. So rare features and buckets learn from common ones.
type layers struct {
	nnue.Shape
	all []float32 // the four slices below, in the order that checkpoints store

	hidden []float32 // a row for each feature, the biases, then each piece's shared rows
	output []float32 // a double row for each output bucket, then the shared one
	bias   []float32 // for each output bucket, padded for the kernels
	kings  []float32 // a row for each feature of each king bucket; empty if there is only one
}

func newLayers(shape nnue.Shape) *layers {
	output := (nnue.Features + 1 + pieces*sharedRows) * shape.Width
	bias := output + (nnue.OutputBuckets+1)*2*shape.Width
	kings, end := bias+tile, bias+tile
	if shape.Kings.Buckets() > 1 {
		end += shape.BiasRow() * shape.Width
	}
	all := hugepage.Make[float32](end)
	return &layers{shape, all, all[:output], all[output:bias], all[bias:kings], all[kings:]}
}

func randomLayers(shape nnue.Shape, seed uint64) *layers {
	random := rand.New(rand.NewPCG(seed, 0))
	l, width := newLayers(shape), shape.Width
	fill := func(values []float32, mean, deviation float64) {
		for i := range values {
			values[i] = float32(mean + deviation*random.NormFloat64())
		}
	}
	fill(l.hidden[:nnue.Features*width], 0, 0.03)
	fill(l.hidden[nnue.Features*width:][:width], 0.1, 0)
	fill(l.output[nnue.OutputBuckets*2*width:], 0, 1/math.Sqrt(float64(width)))
	return l
}

// kingsStart is the offset of kings in all.
func (l *layers) kingsStart() int { return len(l.all) - len(l.kings) }

// sharedStart is the offset in all of a piece's shared rows.
func (l *layers) sharedStart(piece int) int { return (nnue.Features + 1 + piece*sharedRows) * l.Width }

// ownOffsets returns, for each row of the network's first layer, the offset in all of the part that
// belongs to that row alone. The passes put the row's gradient there.
func (l *layers) ownOffsets() []int32 {
	offsets, start := make([]int32, l.BiasRow(), l.BiasRow()+1), 0
	if len(l.kings) > 0 {
		start = l.kingsStart()
	}
	for row := range offsets {
		offsets[row] = int32(start + row*l.Width)
	}
	return append(offsets, int32(nnue.Features*l.Width))
}

// featureParts returns the offsets of a feature's row and then of its shared rows.
func (l *layers) featureParts(feature int) (parts [6]int32) {
	start, rank, file := l.sharedStart(feature/64), feature/8%8, feature%8
	parts[0] = int32(feature * l.Width)
	for i, row := range [...]int{
		boardRow, rankRows + rank, fileRows + file, blockRows + rank/2*4 + file/2, offsetRows + (rank+1)/2*5 + (file+1)/2,
	} {
		parts[i+1] = int32(start + row*l.Width)
	}
	return parts
}

// network is the sums of the parts, in the fixed point that the passes use. The first layer is
// rounded as the engine's is, so training is quantisation-aware.
type network struct {
	nnue.Shape
	stride int       // the values in one tile of hidden
	hidden []int16   // stored tile by tile
	output []int16   // in units of 1 / fineOne
	bias   []float32 // for each output bucket
}

func newNetwork(shape nnue.Shape) *network {
	stride := (shape.BiasRow() + 1) * tile
	return &network{
		shape, stride, hugepage.Make[int16](stride * shape.Width / tile),
		make([]int16, nnue.OutputBuckets*2*shape.Width), make([]float32, nnue.OutputBuckets),
	}
}

// combine adds the parts up into a network. It rounds output weights to multiples of 1 / outputOne.
func (l *layers) combine(k *kernels, n *network, outputOne float64) {
	for piece := range pieces {
		l.combinePiece(k, n, piece)
	}
	l.combineRest(k, n, outputOne)
}

// combinePiece is combine for one piece's rows of the first layer.
func (l *layers) combinePiece(k *kernels, n *network, piece int) {
	w := l.Width
	buffer := make([]float32, 2*w)
	common, row := buffer[:w], buffer[w:]
	for feature := 64 * piece; feature < 64*piece+64; feature++ {
		parts := l.featureParts(feature)
		k.sumRows(common, l.all, parts[:])
		if len(l.kings) == 0 {
			k.quantise(n.hidden[feature*tile:], common, n.stride)
		}
		for i := feature; i*w < len(l.kings); i += nnue.Features {
			copy(row, l.kings[i*w:])
			k.addToRows(common, row, firstRow)
			k.quantise(n.hidden[i*tile:], row, n.stride)
		}
	}
}

// combineRest is combine for the biases and the output layer.
func (l *layers) combineRest(k *kernels, n *network, outputOne float64) {
	w := l.Width
	k.quantise(n.hidden[l.BiasRow()*tile:], l.hidden[nnue.Features*w:][:w], n.stride)
	for bucket := range nnue.OutputBuckets {
		own, to := l.output[bucket*2*w:], n.output[bucket*2*w:]
		for i, shared := range l.output[nnue.OutputBuckets*2*w:] {
			to[i] = int16(math.RoundToEven(float64(own[i]+shared)*outputOne) * (fineOne / outputOne))
		}
	}
	copy(n.bias, l.bias)
}

// firstRow makes addToRows add one slice to another.
var firstRow = []int32{0}

// sharePiece takes a gradient in which only each row's own part is set, and adds one piece's rows to
// their shared parts. So that a row comes into the cache only once, it calls fetch before it reads an
// own part, and done when it has finished with a row of a feature or of a king bucket.
func (l *layers) sharePiece(k *kernels, piece int, fetch func(start, length int), done func(start int)) {
	w, first := l.Width, 64*piece
	for bucket := l.kingsStart(); bucket < len(l.all); bucket += nnue.Features * w {
		for feature := first; feature < first+64; feature++ {
			start := bucket + feature*w
			fetch(start, w)
			k.addToRows(l.all[start:][:w], l.hidden[feature*w:], firstRow)
			done(start)
		}
	}
	for feature := first; feature < first+64; feature++ {
		if len(l.kings) == 0 {
			fetch(feature*w, w)
		}
		parts := l.featureParts(feature)
		k.addToRows(l.hidden[feature*w:][:w], l.all, parts[1:])
		done(feature * w)
	}
}

// shareOutput adds the gradient of each output bucket's weights to that of their shared part.
func (l *layers) shareOutput(k *kernels) {
	w := l.Width
	for bucket := range nnue.OutputBuckets {
		k.addToRows(l.output[bucket*2*w:][:2*w], l.output[nnue.OutputBuckets*2*w:], firstRow)
	}
}

// export converts a network whose output weights are rounded to nnue.OutputOne for the engine.
func (n *network) export() (*nnue.Network, error) {
	weights := nnue.NewWeights(n.Shape)
	for i := range weights.Hidden {
		row, column := i/n.Width, i%n.Width
		weights.Hidden[i] = n.hidden[column/tile*n.stride+row*tile+column%tile]
	}
	for i, weight := range n.output {
		weights.Output[i] = weight / (fineOne / nnue.OutputOne)
	}
	for i, bias := range n.bias {
		weights.OutputBias[i] = int32(math.Round(float64(bias) * nnue.HiddenOne * nnue.OutputOne))
	}
	return nnue.New(weights)
}
