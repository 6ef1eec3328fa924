// Package metrics measures a series of simple returns, one a bar. It imports
// only risk.
//
// Figures are fractions, losses are positive, and an undefined figure is NaN.
package metrics

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/risk"
)

// roundingNoise is the spread of returns below which a ratio would measure
// nothing but rounding, as for an account that only earns interest.
const roundingNoise = 1e-9

// Excess subtracts what cash earns in a bar from each return.
func Excess(returns []float64, cashPerBar float64) []float64 {
	excess := make([]float64, len(returns))
	for t, r := range returns {
		excess[t] = r - cashPerBar
	}
	return excess
}

// TotalReturn compounds the returns.
func TotalReturn(returns []float64) float64 {
	if len(returns) == 0 {
		return math.NaN()
	}
	growth := 1.0
	for _, r := range returns {
		growth *= 1 + r
	}
	return growth - 1
}

// CAGR is the yearly rate that compounds to the total return. It is undefined
// for an account that ends in debt.
func CAGR(returns []float64, barsPerYear float64) float64 {
	return math.Expm1(math.Log1p(TotalReturn(returns)) * barsPerYear / float64(len(returns)))
}

// Volatility is the sample standard deviation, scaled to a year.
func Volatility(returns []float64, barsPerYear float64) float64 {
	if len(returns) < 2 {
		return math.NaN()
	}
	return stat.StdDev(returns, nil) * math.Sqrt(barsPerYear)
}

// Sharpe is the mean excess return over its standard deviation, scaled to a year.
func Sharpe(excess []float64, barsPerYear float64) float64 {
	return RewardToRisk(stat.Mean(excess, nil), Volatility(excess, 1), barsPerYear)
}

// Sortino is the mean excess return over the root mean square of its losses,
// taken over all bars, scaled to a year.
func Sortino(excess []float64, barsPerYear float64) float64 {
	if len(excess) < 2 {
		return math.NaN()
	}
	squares := 0.0
	for _, r := range excess {
		squares += min(r, 0) * min(r, 0)
	}
	return RewardToRisk(stat.Mean(excess, nil), math.Sqrt(squares/float64(len(excess))), barsPerYear)
}

// RewardToRisk scales the ratio of a bar's mean to its spread to a year. It is
// undefined where there is no spread.
func RewardToRisk(mean, spread, barsPerYear float64) float64 {
	if spread < roundingNoise {
		return math.NaN()
	}
	return mean / spread * math.Sqrt(barsPerYear)
}

// Drawdowns gives, after each bar, the share lost since the highest equity so
// far. The starting equity counts as a peak.
func Drawdowns(returns []float64) []float64 {
	drawdowns := make([]float64, len(returns))
	equity, peak := 1.0, 1.0
	for t, r := range returns {
		equity *= 1 + r
		peak = max(peak, equity)
		drawdowns[t] = 1 - equity/peak
	}
	return drawdowns
}

// MaxDrawdown is the deepest of the [Drawdowns].
func MaxDrawdown(returns []float64) float64 {
	if len(returns) == 0 {
		return math.NaN()
	}
	return slices.Max(Drawdowns(returns))
}

// Fall is one drawdown. Its bars count from the starting equity, which is bar 0.
type Fall struct {
	Depth float64
	// End is the first bar back at the peak, or the last bar unless Recovered.
	Peak, Trough, End int
	Recovered         bool
}

// Falls lists the drawdowns, the deepest first.
func Falls(returns []float64) (falls []Fall) {
	var fall Fall
	for t, depth := range Drawdowns(returns) {
		fall.End, fall.Recovered = t+1, depth < roundingNoise
		if !fall.Recovered && depth > fall.Depth {
			fall.Depth, fall.Trough = depth, fall.End
		}
		if fall.Depth > 0 && (fall.Recovered || fall.End == len(returns)) {
			falls = append(falls, fall)
		}
		if fall.Recovered {
			fall = Fall{Peak: fall.End}
		}
	}
	slices.SortStableFunc(falls, func(a, b Fall) int { return cmp.Compare(b.Depth, a.Depth) })
	return falls
}

// Calmar is the CAGR over the deepest drawdown.
func Calmar(returns []float64, barsPerYear float64) float64 {
	drawdown := MaxDrawdown(returns)
	if drawdown < roundingNoise {
		return math.NaN()
	}
	return CAGR(returns, barsPerYear) / drawdown
}

// VaR is the loss on the ⌈αn⌉-th worst of n bars.
func VaR(returns []float64, alpha float64) float64 { return risk.Empirical(returns).VaR(alpha) }

// CVaR is the mean loss over the worst αn of n bars, the last counting with its fraction.
func CVaR(returns []float64, alpha float64) float64 { return risk.Empirical(returns).CVaR(alpha) }
