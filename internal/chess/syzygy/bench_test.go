package syzygy

import (
	"testing"

	"brethren/internal/chess"
	"brethren/internal/lab/endings"
	"brethren/internal/testkit/testenv"
)

func BenchmarkWDL(b *testing.B) {
	tables, _ := open(b, testenv.Data(b, "syzygy/tables"))
	var positions []chess.Position
	for family := range endings.Families("KNNvKN", false) {
		positions = append(positions, family[0])
		if len(positions) == 1<<17 {
			break
		}
	}
	for i := 0; b.Loop(); i++ {
		tables.WDL(&positions[i%len(positions)])
	}
}
