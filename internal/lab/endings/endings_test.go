package endings

import (
	"math/rand/v2"
	"testing"
)

// The counts are the known numbers of legal positions, for either colour and side to move.
func TestFamiliesCoverEveryPosition(t *testing.T) {
	for name, want := range map[string]int{"KvK": 2 * 3612, "KPvK": 2 * (163328 + 168024), "KRvK": 2 * (175168 + 223944)} {
		seen := map[uint64]bool{}
		for family := range Families(name, true) {
			for i := range family {
				seen[family[i].Key()] = true
			}
		}
		if len(seen) != want {
			t.Errorf("%s has %d positions, want %d", name, len(seen), want)
		}
	}
}

func TestRandomHasTheMaterial(t *testing.T) {
	pos := Random("KNNvKRP", rand.New(rand.NewPCG(1, 1)))
	if got := pos.Material().String(); got != "KNNvKRP" {
		t.Errorf("got %s", got)
	}
}
