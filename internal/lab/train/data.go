package train

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"

	"brethren/internal/lab/samples"
)

// heldOutTags of the 256 tags mark games that training never sees.
const heldOutTags = 2

// data is the samples, split by game: a game's positions are too alike to
// stand on both sides.
type data struct {
	training, heldOut []samples.Sample
	checksum          uint32
}

func readData(paths []string) (*data, error) {
	all, err := samples.Read(paths...)
	if err != nil {
		return nil, err
	}
	d := &data{training: all[:0]}
	for i := range all {
		d.checksum = crc32.Update(d.checksum, crc32.IEEETable, all[i][:])
		if all[i].Tag() < heldOutTags {
			d.heldOut = append(d.heldOut, all[i])
		} else {
			d.training = append(d.training, all[i])
		}
	}
	if len(d.training) == 0 || len(d.heldOut) == 0 {
		return nil, fmt.Errorf("%d positions are too few: one game in %d is held out, and both parts need some", len(all), 256/heldOutTags)
	}
	return d, nil
}

// deal fills a batch with the samples from the given place in an epoch's order.
// The order strides through the data, so it needs no memory and can be resumed.
func (d *data) deal(batch []samples.Sample, seed uint64, epoch, place int) {
	random, count := rand.New(rand.NewPCG(seed, uint64(epoch)+1)), len(d.training)
	stride := count/8 + random.IntN(count/4+1) + 1
	for gcd(stride, count) != 1 {
		stride++
	}
	at := (random.IntN(count) + place*stride) % count
	for i := range batch {
		batch[i] = d.training[at]
		for at += stride; at >= count; {
			at -= count
		}
	}
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
