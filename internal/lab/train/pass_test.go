package train

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"brethren/internal/chess/nnue"
	"brethren/internal/lab/samples"
)

func TestAssemblyAgreesWithPlainGo(t *testing.T) {
	const width = 2 * tile
	outcome := func(k *kernels, seed uint64) (floats []float32, ints []int16) {
		random := rand.New(rand.NewPCG(seed, 2))
		values := func(length int) []float32 {
			all := make([]float32, length)
			for i := range all {
				all[i] = 2*random.Float32() - 0.7
			}
			return all
		}
		fixed := func(length, limit int) []int16 {
			all := make([]int16, length)
			for i := range all {
				all[i] = int16(random.IntN(2*limit+1) - limit)
			}
			return all
		}
		rows := make([]uint16, 3*rowGroup)
		for i := range rows {
			rows[i] = uint16(random.IntN(3))
		}
		sums, output, outputs, slopes := fixed(4*tile, 9), fixed(tile, math.MaxInt16), values(3), values(3*tile)
		k.accumulate(sums, fixed(3*tile, []int{150, math.MaxInt16}[seed%2]), rows, []uint8{1, 7, 4})
		ints = slices.Clone(sums)
		k.forward(outputs, sums, output)
		k.backward(fixed(3, math.MaxInt16), sums, output, slopes, 1e-4)
		k.gather(slopes, sums, rows, []rowList{{2 * tile, 2 * rowGroup}, {0, rowGroup}}, 1e-4)
		quantised, large := fixed(3*tile, 9), values(width)
		large[1], large[tile] = 200, -4
		k.quantise(quantised, large, 2*tile)

		row, matrix, weights, gradient, mean, square := values(width), values(5*width), values(width), values(width), values(width), make([]float32, width)
		k.sumRows(row, matrix, []int32{3 * width, 0})
		k.addToRows(row, matrix, []int32{width, 4 * width, width})
		k.adam(weights, gradient, mean, square, &adamStep{0.9, 0.1, 0.8, 0.2, 0.1, 0.05, 0.99, -0.5, 1})
		return slices.Concat(outputs, slopes, row, matrix, weights, gradient, mean, square), slices.Concat(ints, sums, quantised)
	}
	all := supported()
	for trial := range 100 * len(all) {
		seed := uint64(trial / len(all))
		want, wantInts := outcome(&plain, seed)
		got, gotInts := outcome(all[trial%len(all)], seed)
		if !slices.Equal(gotInts, wantInts) {
			t.Fatalf("seed %d: the integers are\n%v, want\n%v", seed, gotInts, wantInts)
		}
		for i := range got {
			if math.Abs(float64(got[i]-want[i])) > 1e-4 {
				t.Fatalf("seed %d: float %d is %v, want %v", seed, i, got[i], want[i])
			}
		}
	}
}

// referenceLoss computes the total loss from the parts, in float64 and without rounding.
func referenceLoss(l *layers, batch []samples.Sample, resultWeight float64) (total float64) {
	w, sigmoid := l.Width, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	for _, sample := range batch {
		bucket := (sample.Count() - 1) / 4
		output := float64(l.bias[bucket])
		ours, theirs := sample.Kings()
		for side, king := range []int{ours, theirs} {
			orientation, rows := nnue.Orientation(side, king), []int32{int32(nnue.Features * w)}
			for i, occupied := 0, sample.Occupied(); occupied != 0; i, occupied = i+1, occupied&(occupied-1) {
				feature := (int(sample.Piece(i))+6*side)%12*64 + (bits.TrailingZeros64(occupied) ^ orientation)
				parts := l.featureParts(feature)
				rows = append(rows, parts[:]...)
				if len(l.kings) > 0 {
					rows = append(rows, int32(l.kingsStart()+(l.Kings.Bucket(king^orientation)*nnue.Features+feature)*w))
				}
			}
			for column := range w {
				var sum float64
				for _, row := range rows {
					sum += float64(l.all[int(row)+column])
				}
				clipped := min(max(sum, 0), 1)
				output += clipped * clipped * (float64(l.output[(2*bucket+side)*w+column]) + float64(l.output[(2*nnue.OutputBuckets+side)*w+column]))
			}
		}
		miss := sigmoid(output) - (1-resultWeight)*sigmoid(float64(sample.Score())/nnue.Scale) - resultWeight*float64(sample.Result())/2
		total += miss * miss
	}
	return total
}

func TestTheGradientIsTheLossesSlope(t *testing.T) {
	const copies = chunkSize/30 + 2 // of the batch, so that it fills more than a chunk
	_, batch := randomGames(30)
	for _, shape := range []nnue.Shape{{Width: 64}, {Width: 128, Kings: kingMaps[4]}} {
		weights, random := randomLayers(shape, 1), rand.New(rand.NewPCG(3, 3))
		for _, layer := range [][]float32{weights.hidden, weights.kings} {
			for i := range layer { // whole units, which the pass does not round
				layer[i] = float32(math.Round(float64(layer[i])*nnue.HiddenOne)+float64(random.IntN(5)-2)) / nnue.HiddenOne
			}
		}
		p := newPass(fastest(), newNetwork(shape), 0.3)
		weights.combine(p.kernels, p.network, fineOne)
		loss := func(i int, change float32) float64 {
			defer func(was float32) { weights.all[i] = was }(weights.all[i])
			weights.all[i] += change
			return referenceLoss(weights, batch, 0.3)
		}
		if got, want := p.learn(slices.Repeat(batch, copies))/copies, loss(0, 0); math.Abs(got-want) > want/1000 {
			t.Errorf("the loss is %v, want %v", got, want)
		}
		for piece := range pieces {
			p.gradient.sharePiece(p.kernels, piece, func(int, int) {}, func(int) {})
		}
		p.gradient.shareOutput(p.kernels)
		output := len(weights.hidden)
		bounds := []int{0, nnue.Features * shape.Width, output, output + len(weights.output), weights.kingsStart(), len(weights.all)}
		for layer, start := range bounds[:len(bounds)-1] {
			checked := 0
			for _, i := range random.Perm(bounds[layer+1] - start) {
				slope := float64(p.gradient.all[start+i]) / copies
				if slope == 0 || checked == 30 {
					continue
				}
				const step = 1e-3
				if want := (loss(start+i, step) - loss(start+i, -step)) / (2 * step); math.Abs(slope-want) > 5e-5+0.03*math.Abs(want) {
					t.Errorf("weight %d: the gradient is %v, and the slope %v", start+i, slope, want)
				}
				checked++
			}
			if checked < min(3, bounds[layer+1]-start) {
				t.Errorf("only %d weights of layer %d had a gradient", checked, layer)
			}
		}
	}
}
