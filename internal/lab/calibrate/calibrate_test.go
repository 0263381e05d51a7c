package calibrate

import (
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"brethren/internal/chess/wdl"
)

func TestFitFindsTheModelThatMadeTheResults(t *testing.T) {
	want := wdl.Model{Ending: wdl.Curve{Even: 150, Spread: 40}, Opening: wdl.Curve{Even: 80, Spread: 70}}
	random, observations := rand.New(rand.NewPCG(1, 1)), Observations{Games: minGames}
	for range 40000 {
		o := observation{centipawns: 20*random.IntN(31) - 300, material: 10 + 17*random.IntN(5)}
		if roll := random.Float64(); roll < want.Win(float64(o.centipawns), o.material) {
			o.result = 1
		} else if 1-roll < want.Win(-float64(o.centipawns), o.material) {
			o.result = -1
		}
		observations.add(o)
	}
	got, err := observations.Fit()
	for _, material := range []int{10, 78} {
		if g, w := got.At(material), want.At(material); err != nil || math.Abs(g.Even-w.Even) > 4 || math.Abs(g.Spread-w.Spread) > 4 {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestScoresAreTheMovers(t *testing.T) {
	path := filepath.Join(t.TempDir(), "games.pgn")
	const games = `[Termination "adjudication"]

1. e4 { +0.31/9 0.1s } d5 { -0.50/9 0.1s } 2. exd5 { book } Qxd5 { -0.07/8 0.1s } 3. Nc3 { +M3/9 0.1s } 0-1

[Termination "time forfeit"]

1. e4 { +0.31/9 0.1s } 1-0
`
	if err := os.WriteFile(path, []byte(games), 0o644); err != nil {
		t.Fatal(err)
	}
	var observations Observations
	err := observations.Read(path)
	if want := (map[observation]int{{31, 78, -1}: 1, {-50, 78, 1}: 1, {-7, 77, 1}: 1}); err != nil || observations.Games != 1 || !maps.Equal(observations.counts, want) {
		t.Errorf("%+v, %v", observations, err)
	}
	if _, err := observations.Fit(); err == nil {
		t.Error("one game was enough for a fit")
	}
}
