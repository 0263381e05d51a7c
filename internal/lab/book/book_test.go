package book

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	const good = "4k3/8/8/8/8/8/4P3/4K3 b - - id \"one\";\r\n4k3/8/8/8/8/8/4P3/4K3 w - - 3 40\r\n"
	for content, want := range map[string]string{
		good:                               "",
		"\n":                               "no positions",
		good + "8/8/8/8/8/8/8/4K3 w - -\n": "line 3",
		"7k/5Q2/6K1/8/8/8/8/8 b - -\n":     "already over",
	} {
		path := filepath.Join(t.TempDir(), "book.epd")
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
		positions, err := Read(path, false)
		if want == "" && (len(positions) != 2 || positions[1].MoveNumber() != 40) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: %d positions, %v", content, len(positions), err)
		}
	}
}

func TestThereAre960BackRanks(t *testing.T) {
	random, ranks := rand.New(rand.NewPCG(1, 1)), map[string]bool{}
	for range 15000 {
		ranks[BackRank(random)] = true
	}
	for rank := range ranks {
		if position := Chess960(rank, rank); position.CastlingRooks().Count() != 4 {
			t.Fatalf("%s gives %s", rank, position.FEN())
		}
	}
	if len(ranks) != 960 {
		t.Errorf("there are %d", len(ranks))
	}
}
