package peer

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a geometric mean with its 95% confidence interval.
type Estimate struct{ Mean, Low, High float64 }

func (e Estimate) String() string { return fmt.Sprintf("%.2f (%.2f to %.2f)", e.Mean, e.Low, e.High) }

// estimate takes two or more positive samples.
func estimate(samples []float64) Estimate {
	logs, count := make([]float64, len(samples)), float64(len(samples))
	for i, sample := range samples {
		logs[i] = math.Log(sample)
	}
	mean, deviation := stat.MeanStdDev(logs, nil)
	reach := distuv.StudentsT{Sigma: 1, Nu: count - 1}.Quantile(0.975) * stat.StdErr(deviation, count)
	return Estimate{math.Exp(mean), math.Exp(mean - reach), math.Exp(mean + reach)}
}

// Figure is one measure of both engines. Ratio is ours over the peer's, pair by pair.
type Figure struct{ Ours, Peer, Ratio Estimate }

func figure(ours, peer []float64) Figure {
	ratios := make([]float64, len(ours))
	for i := range ratios {
		ratios[i] = ours[i] / peer[i]
	}
	return Figure{estimate(ours), estimate(peer), estimate(ratios)}
}
