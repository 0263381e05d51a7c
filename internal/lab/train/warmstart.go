package train

import (
	"errors"
	"fmt"

	"brethren/internal/chess/nnue"
)

// warmStart copies the parameters of a checkpoint or a network into l, which may be wider and have
// more king buckets. l then evaluates as the source does: its extra columns keep their random
// first-layer weights, but get output weights of zero.
func (l *layers) warmStart(path string) error {
	source, err := loadLayers(path)
	if err != nil {
		return err
	}
	if source.Width > l.Width {
		return fmt.Errorf("%s has a width of %d: a run that starts from it needs --width %[2]d or more", path, source.Width)
	}
	parents := map[uint8]uint8{} // the source's king bucket that holds each of ours
	for square, bucket := range l.Kings {
		if parent, ok := parents[bucket]; ok && parent != source.Kings[square] {
			return fmt.Errorf("%s has %d king buckets: a run that starts from it needs --king-buckets that keep or split them", path, source.Kings.Buckets())
		}
		parents[bucket] = source.Kings[square]
	}
	copyRows := func(to, from []float32) {
		for row := range len(from) / source.Width {
			copy(to[row*l.Width:], from[row*source.Width:][:source.Width])
		}
	}
	clear(l.output)
	copyRows(l.hidden, source.hidden)
	copyRows(l.output, source.output)
	copy(l.bias, source.bias)
	if len(source.kings) > 0 {
		size := nnue.Features * source.Width
		for bucket, parent := range parents {
			copyRows(l.kings[int(bucket)*nnue.Features*l.Width:], source.kings[int(parent)*size:][:size])
		}
	}
	return nil
}

func loadLayers(path string) (*layers, error) {
	saved, err := loadCheckpoint(path)
	if err == nil {
		l := newLayers(saved.Recipe.shape())
		copy(l.all, saved.Weights)
		return l, nil
	}
	if !errors.Is(err, errNotACheckpoint) {
		return nil, err
	}
	network, err := nnue.Load(path)
	if errors.Is(err, nnue.ErrNotANetwork) {
		return nil, fmt.Errorf("%s is not a checkpoint or a network of Brethren", path)
	} else if err != nil {
		return nil, err
	}
	return factorise(network.Weights()), nil
}

// factorise splits a network's weights into parts that add up to them. It puts as much as it can
// in the shared parts, because the others decay much faster.
func factorise(weights *nnue.Weights) *layers {
	l, w := newLayers(weights.Shape), weights.Width
	own := l.ownOffsets()
	for i, weight := range weights.Hidden {
		l.all[int(own[i/w])+i%w] = float32(weight) / nnue.HiddenOne
	}
	for feature := range nnue.Features {
		var members []int32
		for i := feature; i*w < len(l.kings); i += nnue.Features {
			members = append(members, own[i])
		}
		l.moveMean(int32(feature*w), members)
	}
	for level := 1; level < len(l.featureParts(0)); level++ {
		members := map[int32][]int32{}
		for feature := range nnue.Features {
			parts := l.featureParts(feature)
			members[parts[level]] = append(members[parts[level]], parts[0])
		}
		for shared, rows := range members {
			l.moveMean(shared, rows)
		}
	}
	// The middle of the buckets' range keeps both parts of an output weight within their limit.
	shared := l.output[nnue.OutputBuckets*2*w:]
	for i := range shared {
		low, high := weights.Output[i], weights.Output[i]
		for j := i; j < len(weights.Output); j += 2 * w {
			low, high = min(low, weights.Output[j]), max(high, weights.Output[j])
		}
		shared[i] = min(max(float32(low+high)/2/nnue.OutputOne, -outputLimit), outputLimit)
		for j := i; j < len(weights.Output); j += 2 * w {
			l.output[j] = float32(weights.Output[j])/nnue.OutputOne - shared[i]
		}
	}
	for i, bias := range weights.OutputBias {
		l.bias[i] = float32(bias) / (nnue.HiddenOne * nnue.OutputOne)
	}
	return l
}

// moveMean subtracts the mean of some first-layer rows from them, and adds it to their shared row.
func (l *layers) moveMean(shared int32, members []int32) {
	for column := range int32(l.Width) {
		var mean float32
		for _, row := range members {
			mean += l.all[row+column] / float32(len(members))
		}
		mean = min(max(mean, -hiddenLimit), hiddenLimit)
		l.all[shared+column] += mean
		for _, row := range members {
			l.all[row+column] -= mean
		}
	}
}
