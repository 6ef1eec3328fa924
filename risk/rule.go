package risk

import "math"

// Choice is what is known of one action when deciding.
type Choice struct {
	// Return is the discounted return Z that follows the action, before Cost.
	Return Distribution
	// NextBar is the return of the next step alone. Where it is empty, as on
	// control tasks, rules that need it read Return instead.
	NextBar Distribution
	// Cost is the known price of taking the action, in the units of Return.
	Cost float64
}

// Rule picks an action from what is known of each.
type Rule interface {
	// Choose returns an index into choices, the first among equals. It must
	// neither keep nor change them, and must be safe for concurrent use.
	Choose(choices []Choice) int
}

// Best returns the index of the first choice with the highest score.
func Best(choices []Choice, score func(Choice) float64) int {
	best, highest := 0, math.Inf(-1)
	for i, choice := range choices {
		if s := score(choice); s > highest {
			best, highest = i, s
		}
	}
	return best
}

// Mean maximises E[Z].
type Mean struct{}

// Score is the expected return after the cost.
func (Mean) Score(c Choice) float64 { return c.Return.Mean() - c.Cost }

// Choose implements [Rule].
func (r Mean) Choose(choices []Choice) int { return Best(choices, r.Score) }

// CVaRLimit maximises E[Z] among the actions whose next-bar CVaR is within
// Limit, and takes the least risky action where none is.
type CVaRLimit struct{ Alpha, Limit float64 }

// Score is the expected return after the cost; the limit is no part of it.
func (CVaRLimit) Score(c Choice) float64 { return Mean{}.Score(c) }

// Risk is the figure that the rule holds against its limit.
func (r CVaRLimit) Risk(c Choice) float64 {
	if len(c.NextBar.Values) == 0 {
		return c.Return.CVaR(r.Alpha)
	}
	return c.NextBar.CVaR(r.Alpha)
}

// Choose implements [Rule].
func (r CVaRLimit) Choose(choices []Choice) int {
	best := Best(choices, func(c Choice) float64 {
		if r.Risk(c) <= r.Limit {
			return r.Score(c)
		}
		return math.Inf(-1)
	})
	if r.Risk(choices[best]) <= r.Limit {
		return best
	}
	return Best(choices, func(c Choice) float64 { return -r.Risk(c) })
}

// MeanCVaR maximises (1−λ)·E[Z] + λ·(the mean of Z's worst α).
// With λ = 1 it is the CVaR-greedy rule.
type MeanCVaR struct{ Alpha, Lambda float64 }

// Score is the blend after the cost.
func (r MeanCVaR) Score(c Choice) float64 {
	return (1-r.Lambda)*c.Return.Mean() - r.Lambda*c.Return.CVaR(r.Alpha) - c.Cost
}

// Choose implements [Rule].
func (r MeanCVaR) Choose(choices []Choice) int { return Best(choices, r.Score) }

// MeanVariance maximises E[Z] − (λ/2)·Var[Z].
type MeanVariance struct{ Lambda float64 }

// Score is the penalised mean after the cost.
func (r MeanVariance) Score(c Choice) float64 {
	return Mean{}.Score(c) - r.Lambda/2*c.Return.Variance()
}

// Choose implements [Rule].
func (r MeanVariance) Choose(choices []Choice) int { return Best(choices, r.Score) }

// Sharpe maximises E[Z] / sd[Z].
type Sharpe struct{}

// leastSpread keeps the ratio of a sure outcome finite, and in the order of its mean.
const leastSpread = 1e-9

// Score is the ratio after the cost.
func (Sharpe) Score(c Choice) float64 {
	return Mean{}.Score(c) / max(c.Return.StdDev(), leastSpread)
}

// Choose implements [Rule].
func (r Sharpe) Choose(choices []Choice) int { return Best(choices, r.Score) }
