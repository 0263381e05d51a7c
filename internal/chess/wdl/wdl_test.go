package wdl

import (
	"math"
	"testing"

	"brethren/internal/game"
)

func TestChancesAreSymmetricMonotoneAndWhole(t *testing.T) {
	for _, material := range []int{0, 10, 58, 78, 200} {
		last := Chances{Loss: 1000}
		for score := -game.Mate; score <= game.Mate; score++ {
			c, mirrored := Of(score, material), Of(-score, material)
			if c.Win+c.Draw+c.Loss != 1000 || c.Draw < 0 || c.Win != mirrored.Loss || c.Win < last.Win || c.Loss > last.Loss {
				t.Fatalf("score %d, material %d: %v after %v, mirrored %v", score, material, c, last, mirrored)
			}
			last = c
		}
		if last != (Chances{Win: 1000}) || Of(0, material).Win != Of(0, material).Loss {
			t.Errorf("material %d: mate gives %v, and zero %v", material, last, Of(0, material))
		}
	}
}

func TestHalfTheGamesAreWonAtEven(t *testing.T) {
	model := Model{Ending: Curve{80, 20}, Opening: Curve{120, 60}}
	if got := model.Win(100, 44); math.Abs(got-0.5) > 1e-9 {
		t.Errorf("halfway between the curves, 100 wins %v", got)
	}
}

func TestMaterial(t *testing.T) {
	for fen, want := range map[string]int{
		"": 78, "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1": 78, "8/8/4k3/8/2r5/4K3/4P3/8 b - - 0 1": 6,
	} {
		if got := Material(fen); got != want {
			t.Errorf("%q: %d, want %d", fen, got, want)
		}
	}
}
