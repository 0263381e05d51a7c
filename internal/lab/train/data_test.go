package train

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"brethren/internal/lab/samples"
)

// numberedData writes two files whose samples are numbered by their scores, with every hundredth
// held out, and opens them with memory for a third of the samples.
func numberedData(t *testing.T) (*Config, *data) {
	t.Helper()
	const count = 30000
	_, first := randomGames(1)
	all := slices.Repeat(first, count)
	for i := range all {
		binary.LittleEndian.PutUint16(all[i][24:], uint16(i))
		all[i][27] = byte(heldOutTags * min(i%100, 1))
	}
	config := &Config{Data: []string{filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")}, ShuffleBytes: count / 3 * samples.Size}
	appendSamples(t, config.Data[0], all[:count/2])
	appendSamples(t, config.Data[1], all[count/2:])
	d, err := openData(t.Context(), config, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(d.close)
	return config, d
}

func TestAnEpochHasEachSampleOnceInBoundedMemory(t *testing.T) {
	config, d := numberedData(t)
	read := func(epoch, place, count int) (numbers []int) {
		batch := make([]samples.Sample, count)
		if err := d.fill(batch, epoch, place); err != nil {
			t.Fatal(err)
		}
		for i := range batch {
			numbers = append(numbers, batch[i].Score())
		}
		return numbers
	}
	order := read(0, 0, d.training)
	if distinct := slices.Compact(slices.Sorted(slices.Values(order))); len(distinct) != 29700 || d.training != 29700 || len(d.heldOut) != 300 {
		t.Errorf("%d different samples of %d, and %d held out", len(distinct), d.training, len(d.heldOut))
	}
	if slices.ContainsFunc(order, func(n int) bool { return n%100 == 0 }) {
		t.Error("a held-out sample is trained on")
	}
	if held := int64(cap(d.window) * samples.Size); held > config.ShuffleBytes {
		t.Errorf("the window has %d bytes", held)
	}
	var near, second int
	for epoch := range 20 {
		first := read(epoch, 0, 101)
		for i, n := range first[:100] {
			if max(n-first[i+1], first[i+1]-n) < 100 {
				near++
			}
			second += n / 15000
		}
	}
	if near > 100 || second < 800 || second > 1200 {
		t.Errorf("of 2000 samples that start an epoch, %d are followed by a neighbour, and %d are from the second file", near, second)
	}
	if slices.Equal(read(1, 0, 100), order[:100]) {
		t.Error("two epochs have the same order")
	}
	if !slices.Equal(read(0, 12345, 9000), order[12345:][:9000]) {
		t.Error("the order depends on what was read before")
	}
}

func TestAFileThatShrinksIsNamed(t *testing.T) {
	config, d := numberedData(t)
	if err := os.Truncate(config.Data[1], 1000); err != nil {
		t.Fatal(err)
	}
	if err := d.fill(make([]samples.Sample, d.training), 0, 0); err == nil || !strings.Contains(err.Error(), config.Data[1]) {
		t.Errorf("got %v", err)
	}
}
