package nnue

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAssemblyAgreesWithPlainGo(t *testing.T) {
	if !hasSIMD {
		t.Skip("no assembly runs on this processor")
	}
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		width, limit := WidthStep*(1+random.IntN(6)), []int{300, 32767}[trial%2]
		row := func(length, limit int) *int16 {
			values := make([]int16, length)
			for i := range values {
				values[i] = int16(random.IntN(2*limit+1) - limit)
			}
			return &values[0]
		}
		rows := make([]*int16, 4+random.IntN(8))
		for i := range rows {
			rows[i] = row(width, limit)
		}
		got, want := make([]int16, width+1), make([]int16, width+1) // the last must stay zero
		same := func(kernel string) {
			if !slices.Equal(got, want) {
				t.Fatalf("%s, width %d:\n%v, want\n%v", kernel, width, got, want)
			}
		}
		addSubSIMD(&got[0], rows[0], rows[1], rows[2], width)
		addSubPlain(&want[0], rows[0], rows[1], rows[2], width)
		same("addSub")
		addSubSubSIMD(&got[0], rows[0], rows[1], rows[2], rows[3], width)
		addSubSubPlain(&want[0], rows[0], rows[1], rows[2], rows[3], width)
		same("addSubSub")
		count := 1 + random.IntN(len(rows))
		sumSIMD(&got[0], rows[:count], rows[count:], width)
		sumPlain(&want[0], rows[:count], rows[count:], width)
		same("sum")
		weights := row(2*width, MaxOutputWeight)
		if got, want := outputSIMD(rows[0], rows[1], weights, width), outputPlain(rows[0], rows[1], weights, width); got != want {
			t.Fatalf("output, width %d: %d, want %d", width, got, want)
		}
	}
}
