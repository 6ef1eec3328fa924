package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/risk"
)

const (
	// staleRun unchanged prices in a row mean that the asset was not trading.
	staleRun = 5
	// wildMove, in median moves, caps the returns that a filter is fitted to. A
	// normal likelihood would bend every coefficient to explain one such bar.
	wildMove = 18
	// wildResidual, in volatilities, caps the residuals.
	wildResidual = 20
	// Residuals fewer than minResiduals say nothing of a tail, and more than
	// maxResiduals add nothing but size to a saved model.
	minResiduals, maxResiduals = 40, 10_000
)

// staleBars marks the bars inside long runs of unchanged prices, and the move
// that ends each, which makes up for them all.
func staleBars(returns []float64) []bool {
	stale := make([]bool, len(returns))
	run := 0
	for t, r := range returns {
		stale[t] = run >= staleRun
		if run++; r != 0 {
			run = 0
		}
		if run == staleRun {
			for back := range staleRun {
				stale[t-back] = true
			}
		}
	}
	return stale
}

// fittingSample drops the stale bars and caps the wild ones. It also gives the
// bar that each value came from.
func fittingSample(returns []float64) (sample []float64, bars []int) {
	var moves []float64
	for _, r := range returns {
		if r != 0 {
			moves = append(moves, math.Abs(r))
		}
	}
	if len(moves) == 0 {
		return nil, nil
	}
	limit := wildMove * risk.Empirical(moves).Quantile(0.5)
	for bar, stale := range staleBars(returns) {
		if !stale {
			sample, bars = append(sample, max(-limit, min(returns[bar], limit))), append(bars, bar)
		}
	}
	return sample, bars
}

// outcomesOf sorts and caps the latest residuals. A normal distribution stands
// in where there are too few.
func outcomesOf(residuals []float64) []float64 {
	if len(residuals) < minResiduals {
		outcomes := make([]float64, 1000)
		for i := range outcomes {
			outcomes[i] = distuv.UnitNormal.Quantile((float64(i) + 0.5) / float64(len(outcomes)))
		}
		return outcomes
	}
	outcomes := slices.Sorted(slices.Values(residuals[max(len(residuals)-maxResiduals, 0):]))
	for i, residual := range outcomes {
		outcomes[i] = max(-wildResidual, min(residual, wildResidual))
	}
	return outcomes
}
