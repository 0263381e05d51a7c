package scaling

import (
	"testing"
	"time"

	"brethren/internal/api"
	"brethren/internal/testkit/testenv"
)

// BenchmarkCoordinatorLoad searches four lines on 32 emulated workers, for a processor profile. The
// time in the coordinator's loop, over the real seconds that the searches stand
// for, is the share of a core that it would need with real workers.
func BenchmarkCoordinatorLoad(b *testing.B) {
	benchmark := &Benchmark{
		Trial: api.Trial{Depth: 20, MultiPV: 4}, Positions: testenv.Must(Positions("3", api.Position{})), Workers: []int{32}, Repeat: 1,
	}
	emulation := Emulation{Network: 100 * time.Microsecond}
	bed := testenv.Must(Emulated(b.Context(), Hardware{Threads: 1, Hash: 32 << 20, Shard: 8 << 20}, benchmark, emulation))
	defer bed.Close()
	var jobs, seconds float64
	for b.Loop() {
		testenv.Must(benchmark.Run(b.Context(), bed, func(row Row) error {
			jobs, seconds = jobs+float64(row.Jobs), seconds+row.Seconds
			return nil
		}))
	}
	b.ReportMetric(jobs, "jobs")
	b.ReportMetric(seconds, "real-seconds")
}
