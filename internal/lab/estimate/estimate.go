// Package estimate summarises noisy ratios as a geometric mean with a confidence interval.
package estimate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimate is a geometric mean with its 95% confidence interval.
type Estimate struct{ Mean, Low, High float64 }

func (e Estimate) String() string {
	if e.Low == e.High {
		return fmt.Sprintf("%.2f", e.Mean)
	}
	return fmt.Sprintf("%.2f (%.2f to %.2f)", e.Mean, e.Low, e.High)
}

// Of takes positive samples. One sample has no interval.
func Of(samples []float64) Estimate {
	logs, count := make([]float64, len(samples)), float64(len(samples))
	for i, sample := range samples {
		logs[i] = math.Log(sample)
	}
	mean, deviation := stat.MeanStdDev(logs, nil)
	var reach float64
	if count > 1 {
		reach = distuv.StudentsT{Sigma: 1, Nu: count - 1}.Quantile(0.975) * stat.StdErr(deviation, count)
	}
	return Estimate{math.Exp(mean), math.Exp(mean - reach), math.Exp(mean + reach)}
}
