package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// MinBreaches is the number of breaches below which their depth is not tested.
const MinBreaches = 10

// ExpectedShortfall holds the losses on breach bars against their forecast
// CVaRs. It gives the ratio of the two sums, and a test that they differ by
// nothing on average. Tail losses are strongly skewed, which would make a plain
// t-test reject right forecasts, so the statistic goes through Hall's cubic transformation.
func ExpectedShortfall(realised, valueAtRisk, cvar []float64) (ratio float64, test Test) {
	var lost, forecast float64
	var surprises []float64
	for t, breached := range Breaches(realised, valueAtRisk) {
		if breached {
			lost -= realised[t]
			forecast += cvar[t]
			surprises = append(surprises, -realised[t]-cvar[t])
		}
	}
	if len(surprises) < MinBreaches {
		return lost / forecast, undefined()
	}
	n := float64(len(surprises))
	mean, spread := stat.MeanStdDev(surprises, nil)
	s, skew := mean/spread, stat.Skew(surprises, nil)
	unskewed := s + skew*s*s/3 + skew*skew*s*s*s/27 + skew/(6*n)
	return lost / forecast, twoSided(unskewed, 1/math.Sqrt(n), len(surprises)-1)
}
