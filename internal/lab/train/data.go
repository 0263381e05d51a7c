package train

import (
	"context"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"

	"brethren/internal/hugepage"
	"brethren/internal/lab/samples"
)

const (
	// heldOutTags of the 256 tags mark games that training never sees. Whole games are held out,
	// because a game's positions are too alike to be on both sides of the split.
	heldOutTags = 2
	// maxHeldOut bounds the held-out samples that are kept in memory.
	maxHeldOut = 1 << 19
	// blockSamples are read from disk at a time. They come from about ten games.
	blockSamples = 1024
)

// block is a run of samples in one file.
type block struct {
	file            *samples.Reader
	first           int64
	count, training int32 // all its samples, and those that are not held out
}

// data streams training samples from disk, in random order and bounded memory. Each epoch shuffles
// the blocks of all files, cuts that list into windows that fit in memory, and shuffles the samples
// within each window. The order depends only on the seed, the epoch and the window size, so a run
// can resume anywhere.
type data struct {
	files    []*samples.Reader
	counts   []int64 // the samples used from each file
	checksum uint32
	blocks   []block
	training int // samples in an epoch
	heldOut  []samples.Sample

	seed         uint64
	windowBlocks int
	window       []samples.Sample
	epoch, start int // the window's epoch, and the place of its first sample in that epoch
}

// openData reads the files once, to check them and to collect the held-out samples. If counts has
// an entry for each file, the samples past those counts are ignored.
func openData(ctx context.Context, config *Config, counts []int64) (*data, error) {
	d := &data{seed: config.Seed}
	for i, path := range config.Data {
		file, err := samples.Open(path)
		if err != nil {
			d.close()
			return nil, err
		}
		count := file.Count()
		if len(counts) == len(config.Data) {
			count = min(count, counts[i])
		}
		d.files, d.counts = append(d.files, file), append(d.counts, count)
		for first := int64(0); first < count; first += blockSamples {
			d.blocks = append(d.blocks, block{file: file, first: first, count: int32(min(blockSamples, count-first))})
		}
	}
	if err := d.scan(ctx); err != nil {
		d.close()
		return nil, err
	}
	// Equal windows, so that the last is as well mixed as the others.
	windows := ceilDiv(len(d.blocks), max(1, int(config.ShuffleBytes/(blockSamples*samples.Size))))
	d.windowBlocks = ceilDiv(len(d.blocks), windows)
	d.window = hugepage.Make[samples.Sample](d.windowBlocks * blockSamples)[:0]
	return d, nil
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func (d *data) close() {
	for _, file := range d.files {
		file.Close()
	}
}

func isHeldOut(sample samples.Sample) bool { return sample.Tag() < heldOutTags }

func (d *data) scan(ctx context.Context) error {
	buffer, random, heldOut := make([]samples.Sample, blockSamples), rand.New(rand.NewPCG(0, 0)), 0
	for i := range d.blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		b := &d.blocks[i]
		if err := b.file.ReadAt(buffer[:b.count], b.first); err != nil {
			return err
		}
		d.checksum = crc32.Update(d.checksum, crc32.IEEETable, samples.Bytes(buffer[:b.count]))
		for _, sample := range buffer[:b.count] {
			if !isHeldOut(sample) {
				b.training++
				continue
			}
			heldOut++
			if heldOut <= maxHeldOut {
				d.heldOut = append(d.heldOut, sample)
			} else if slot := random.IntN(heldOut); slot < maxHeldOut { // reservoir sampling
				d.heldOut[slot] = sample
			}
		}
		d.training += int(b.training)
	}
	if d.training == 0 || heldOut == 0 {
		return fmt.Errorf("%d positions are too few: one game in %d is held out, and both parts need some", d.training+heldOut, 256/heldOutTags)
	}
	return nil
}

// fill fills a batch with the samples from the given place in an epoch's order.
func (d *data) fill(batch []samples.Sample, epoch, place int) error {
	for len(batch) > 0 {
		if epoch != d.epoch || place < d.start || place >= d.start+len(d.window) {
			if err := d.loadWindow(epoch, place); err != nil {
				return err
			}
		}
		copied := copy(batch, d.window[place-d.start:])
		batch, place = batch[copied:], place+copied
	}
	return nil
}

// loadWindow reads and shuffles the window that holds a place in an epoch's order.
func (d *data) loadWindow(epoch, place int) error {
	order := rand.New(rand.NewPCG(d.seed, uint64(epoch)+1)).Perm(len(d.blocks))
	d.epoch, d.start, d.window = epoch, 0, d.window[:0]
	var chosen []int
	for chosen = range slices.Chunk(order, d.windowBlocks) {
		end := d.start
		for _, i := range chosen {
			end += int(d.blocks[i].training)
		}
		if place < end {
			break
		}
		d.start = end
	}
	slices.Sort(chosen) // read each file from front to back
	for _, i := range chosen {
		b, used := &d.blocks[i], len(d.window)
		read := d.window[used : used+int(b.count)]
		if err := b.file.ReadAt(read, b.first); err != nil {
			return err
		}
		if kept := slices.DeleteFunc(read, isHeldOut); len(kept) != int(b.training) {
			return fmt.Errorf("%s was changed during training; it may only be appended to", b.file.Path())
		}
		d.window = d.window[:used+int(b.training)]
	}
	shuffle(d.window, rand.New(rand.NewPCG(d.seed+uint64(d.start), ^uint64(epoch))))
	return nil
}

// shuffle is the Fisher-Yates shuffle. It draws many indices before it swaps, so that the swaps'
// cache misses overlap.
func shuffle(all []samples.Sample, random *rand.Rand) {
	var others [256]int
	for len(all) > 0 {
		drawn := others[:min(len(others), len(all))]
		for i := range drawn {
			drawn[i] = i + random.IntN(len(all)-i)
		}
		for i, other := range drawn {
			all[i], all[other] = all[other], all[i]
		}
		all = all[len(drawn):]
	}
}
