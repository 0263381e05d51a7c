package train

import (
	"math"
	"math/bits"
	"slices"

	"brethren/internal/chess/nnue"
	"brethren/internal/hugepage"
	"brethren/internal/lab/samples"
)

const (
	// chunkSize is how many samples go through the network together. One tile of their accumulators
	// should fit in the L2 cache, beside one tile of the weights.
	chunkSize = 1024
	// A tile of pass.sums has a row for each sample's side to move, then one for each sample's other
	// side, and last a row of zeroes that pads the lists for gather.
	zeroRow    = 2 * chunkSize
	sumsStride = (zeroRow + 1) * tile

	maxRows = 33 // in an accumulator: 32 pieces and the biases

	// The values of one unit in the results of the fixed-point kernels. Those of backward must also
	// be multiplied by the value of one unit of the slopes.
	outputUnit         = 256.0 / (fineOne * nnue.HiddenOne * nnue.HiddenOne)
	sumGradientUnit    = 2 * 256.0 * (1 << 15) / (fineOne * nnue.HiddenOne)
	outputGradientUnit = 256.0 * 256 / (nnue.HiddenOne * nnue.HiddenOne)
)

// pass is one thread's forward and backward pass. The first layer is a product of a sparse matrix
// (the samples' features) with a dense one, so its speed depends on the cache. The pass therefore
// works in 16 bits, on one chunk of samples and one tile of columns at a time.
type pass struct {
	*kernels
	network      *network
	gradient     *layers
	ownOffsets   []int32
	resultWeight float32

	keys   []uint16
	sorted []samples.Sample

	// The rest describes the current chunk.
	rows     [2][]uint16 // by side: each sample's rows of the first layer, one list after another
	lengths  []uint8     // of each sample's list
	runs     []run
	sums     []int16 // the accumulators and later their gradients, stored tile by tile
	outputs  [chunkSize]float32
	slopes   [chunkSize]float32 // of the loss, at each output
	rounded  [chunkSize]int16   // the slopes in fixed point
	lists    []rowList          // for each first-layer row that the chunk uses
	users    []uint16           // the rows of sums in those lists
	nextUser []int32            // by first-layer row, while users is filled
}

// run is consecutive samples of a chunk that have the same output bucket.
type run struct{ start, end, bucket int }

func newPass(k *kernels, n *network, resultWeight float64) *pass {
	gradient := newLayers(n.Shape)
	return &pass{
		kernels: k, network: n, gradient: gradient, ownOffsets: gradient.ownOffsets(), resultWeight: float32(resultWeight),
		rows: [2][]uint16{make([]uint16, chunkSize*maxRows), make([]uint16, chunkSize*maxRows)},
		sums: hugepage.Make[int16](sumsStride * n.Width / tile), nextUser: make([]int32, n.BiasRow()+1),
	}
}

// learn adds the samples' gradient to the pass's, and returns their total loss.
func (p *pass) learn(batch []samples.Sample) (loss float64) {
	for chunk := range slices.Chunk(p.sort(batch), chunkSize) {
		p.evaluate(chunk)
		loss += p.loss(chunk)
		p.backpropagate()
	}
	return loss
}

// measure returns the samples' total loss.
func (p *pass) measure(batch []samples.Sample) (loss float64) {
	for chunk := range slices.Chunk(p.sort(batch), chunkSize) {
		p.evaluate(chunk)
		loss += p.loss(chunk)
	}
	return loss
}

// perspectives returns the orientation and the king bucket of the side to move and of the other.
func (p *pass) perspectives(sample *samples.Sample) (orientations, buckets [2]int) {
	ours, theirs := sample.Kings()
	orientations = [2]int{nnue.Orientation(0, ours), nnue.Orientation(1, theirs)}
	return orientations, [2]int{p.network.Kings.Bucket(ours ^ orientations[0]), p.network.Kings.Bucket(theirs ^ orientations[1])}
}

// sort orders a batch by king buckets and then by piece count, with a counting sort. A chunk then
// uses few king buckets, and its loops have predictable lengths.
func (p *pass) sort(batch []samples.Sample) []samples.Sample {
	kingBuckets := p.network.Kings.Buckets()
	starts := make([]int, kingBuckets*kingBuckets*maxRows+1)
	p.keys, p.sorted = p.keys[:0], slices.Grow(p.sorted[:0], len(batch))[:len(batch)]
	for i := range batch {
		key := batch[i].Count()
		if kingBuckets > 1 {
			_, buckets := p.perspectives(&batch[i])
			key += (buckets[0]*kingBuckets + buckets[1]) * maxRows
		}
		p.keys = append(p.keys, uint16(key))
		starts[key+1]++
	}
	for key := 1; key < len(starts); key++ {
		starts[key] += starts[key-1]
	}
	for i, key := range p.keys {
		p.sorted[starts[key]] = batch[i]
		starts[key]++
	}
	return p.sorted
}

// firstFeatures has the first feature of each samples.Piece, for the side to move and the other.
var firstFeatures = func() (table [16][2]uint16) {
	for piece := range pieces {
		table[piece] = [2]uint16{uint16(nnue.Feature(piece, 0)), uint16(nnue.Feature((piece+int(samples.Theirs))%pieces, 0))}
	}
	return table
}()

// load lists the first-layer rows and the output buckets of a chunk's samples.
func (p *pass) load(chunk []samples.Sample) {
	p.lengths, p.runs = p.lengths[:0], p.runs[:0]
	used, biasRow := 0, uint16(len(p.ownOffsets)-1)
	for i := range chunk {
		sample := &chunk[i]
		orientations, buckets := p.perspectives(sample)
		// A bucket starts at a multiple of 64, so one XOR can add its start and orient the square.
		ourMask, theirMask := uint16(buckets[0]*nnue.Features+orientations[0]), uint16(buckets[1]*nnue.Features+orientations[1])
		count, occupied := sample.Count(), sample.Occupied()
		ours, theirs := p.rows[0][used:used+count+1], p.rows[1][used:used+count+1]
		for j := range count {
			first, square := &firstFeatures[sample.Piece(j)&15], uint16(bits.TrailingZeros64(occupied))
			ours[j], theirs[j] = first[0]+(square^ourMask), first[1]+(square^theirMask)
			occupied &= occupied - 1
		}
		ours[count], theirs[count] = biasRow, biasRow
		p.lengths, used = append(p.lengths, uint8(count+1)), used+count+1
		if bucket := nnue.OutputBucket(count); i == 0 || bucket != p.runs[len(p.runs)-1].bucket {
			p.runs = append(p.runs, run{start: i, bucket: bucket})
		}
		p.runs[len(p.runs)-1].end = i + 1
	}
	p.rows = [2][]uint16{p.rows[0][:used], p.rows[1][:used]}
}

// evaluate is the forward pass. It sets outputs, in units of nnue.Scale.
func (p *pass) evaluate(chunk []samples.Sample) {
	p.load(chunk)
	n := p.network
	clear(p.outputs[:])
	for t := range n.Width / tile {
		for side, rows := range p.rows {
			sums := p.sums[t*sumsStride+side*chunkSize*tile:]
			p.accumulate(sums, n.hidden[t*n.stride:], rows, p.lengths)
			for _, r := range p.runs {
				p.forward(p.outputs[r.start:r.end], sums[r.start*tile:], n.output[(2*r.bucket+side)*n.Width+t*tile:])
			}
		}
	}
	for _, r := range p.runs {
		for i := r.start; i < r.end; i++ {
			p.outputs[i] = p.outputs[i]*outputUnit + n.bias[r.bucket]
		}
	}
}

// loss returns the chunk's total squared error, and sets slopes. It compares expected results, not
// centipawns, so that errors matter little once a side is far ahead.
func (p *pass) loss(chunk []samples.Sample) (total float64) {
	for i := range chunk {
		target := (1-p.resultWeight)*sigmoid(float32(chunk[i].Score())/nnue.Scale) + p.resultWeight*float32(chunk[i].Result())/2
		expected := sigmoid(p.outputs[i])
		miss := expected - target
		total += float64(miss * miss)
		p.slopes[i] = 2 * miss * expected * (1 - expected)
	}
	return total
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

// backpropagate is the backward pass. It adds the chunk's gradient to each row's own part.
func (p *pass) backpropagate() {
	n, g, unit := p.network, p.gradient, p.roundSlopes()
	p.transpose()
	for t := range n.Width / tile {
		sums := p.sums[t*sumsStride:]
		for side := range 2 {
			for _, r := range p.runs {
				at := (2*r.bucket+side)*n.Width + t*tile
				p.backward(p.rounded[r.start:r.end], sums[(side*chunkSize+r.start)*tile:], n.output[at:], g.output[at:], unit*outputGradientUnit)
			}
		}
		p.gather(g.all[t*tile:], sums, p.users, p.lists, unit*sumGradientUnit)
	}
	for _, r := range p.runs {
		for _, slope := range p.slopes[r.start:r.end] {
			g.bias[r.bucket] += slope
		}
	}
}

// roundSlopes scales the slopes so that the largest fills 16 bits, and returns the value of a unit.
func (p *pass) roundSlopes() (unit float32) {
	slopes, largest := p.slopes[:len(p.lengths)], 1e-9
	for _, slope := range slopes {
		if size := math.Abs(float64(slope)); size > largest {
			largest = size
		}
	}
	factor := math.MaxInt16 / largest
	for i, slope := range slopes {
		p.rounded[i] = int16(math.RoundToEven(float64(slope) * factor))
	}
	return float32(1 / factor)
}

// transpose turns the lists of each accumulator's first-layer rows into lists of each row's
// accumulators. The backward pass can then sum a row's gradient in registers, and store it once.
func (p *pass) transpose() {
	next := p.nextUser
	clear(next)
	for _, rows := range p.rows {
		for _, row := range rows {
			next[row]++
		}
	}
	users := slices.Grow(p.users[:0], 2*len(p.rows[0])+rowGroup*len(next))
	p.lists = p.lists[:0]
	for row, count := range next {
		if count > 0 {
			length := (count + rowGroup - 1) / rowGroup * rowGroup
			p.lists, next[row] = append(p.lists, rowList{p.ownOffsets[row], length}), int32(len(users))
			users = users[:len(users)+int(length)]
			*(*[rowGroup]uint16)(users[len(users)-rowGroup:]) = [rowGroup]uint16{zeroRow, zeroRow, zeroRow, zeroRow}
		}
	}
	for side, rows := range p.rows {
		for i, length := range p.lengths {
			for _, row := range rows[:length] {
				users[next[row]] = uint16(side*chunkSize + i)
				next[row]++
			}
			rows = rows[length:]
		}
	}
	p.users = users
}
