package scenario

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/risk/forecast"
)

// A holding is one asset's column of the rows.
type holding struct {
	Track
	weight float64
	// steady, unless it is 0, takes the place of every forecast.
	steady float64
	// listed is the first bar with a return, and known the number of them.
	listed, known int
	// By row: the return over its forecast volatility, and the factor by which the bar changed the month's forecast.
	residuals []float64
	revisions []float32
}

func (h *holding) outlook(bar int) outlook {
	if v := float32(h.steady); v > 0 {
		return outlook{v, v, v, v, v}
	}
	return h.outlooks[bar]
}

// exposure is the portfolio's return on a residual of 1, in the bar after this one.
func (h *holding) exposure(bar int) float64 { return h.weight * float64(h.outlook(bar)[nextBar]) }

// standardise makes the rows from a bar on, with a mean of zero. Those without a return are NaN.
func (h *holding) standardise(first int) {
	rows := len(h.returns) - first
	h.residuals, h.revisions = slices.Repeat([]float64{math.NaN()}, rows), slices.Repeat([]float32{1}, rows)
	sum, count := 0.0, 0.0
	for bar := max(first, h.listed); bar < len(h.returns); bar++ {
		if math.IsNaN(h.returns[bar]) {
			continue
		}
		residual := 0.0
		if before, after := h.outlook(bar-1), h.outlook(bar); before[nextBar] > 0 {
			residual = forecast.Standardise(h.returns[bar], float64(before[nextBar]))
			h.revisions[bar-first] = max(0.5, min(after[nextMonth]/before[nextMonth], 2))
		}
		h.residuals[bar-first], sum, count = residual, sum+residual, count+1
	}
	floats.AddConst(-sum/max(count, 1), h.residuals)
}

// fill makes up the rows that the asset lacks, by its regression on the holdings with longer
// records, taken together. That keeps its covariance with them, and so the portfolio's variance.
func (h *holding) fill(elders []float64, revisions []float32, rng *rand.Rand) {
	var count, own, joint, theirs float64
	for row, z := range h.residuals {
		if !math.IsNaN(z) {
			count, own, joint, theirs = count+1, own+z*z, joint+z*elders[row], theirs+elders[row]*elders[row]
		}
	}
	slope, rest := ratio(joint, theirs), 1.0
	if count >= leastResiduals {
		rest = math.Sqrt(max(own-slope*joint, 0) / count)
	} else {
		slope = 0
	}
	var noise []float64
	for row, z := range h.residuals {
		if !math.IsNaN(z) {
			continue
		}
		if len(noise) == 0 {
			noise = slices.Clone(typicalResiduals())
			rng.Shuffle(len(noise), func(i, j int) { noise[i], noise[j] = noise[j], noise[i] })
		}
		h.residuals[row], h.revisions[row], noise = slope*elders[row]+rest*noise[0], revisions[row], noise[1:]
	}
	floats.AddConst(-floats.Sum(h.residuals)/float64(len(h.residuals)), h.residuals)
}

// typicalResiduals are even quantiles of Student's t with 5 degrees of freedom and a variance of 1.
var typicalResiduals = sync.OnceValue(func() []float64 {
	law, quantiles := distuv.StudentsT{Sigma: math.Sqrt(3.0 / 5), Nu: 5}, make([]float64, leastRows)
	for i := range quantiles {
		quantiles[i] = law.Quantile((float64(i) + 0.5) / leastRows)
	}
	return quantiles
})

// ratio is 0 where there is nothing to divide by.
func ratio(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}
