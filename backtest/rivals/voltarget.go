package rivals

import (
	"math"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/risk/forecast"
	"github.com/drl-trade/drl-trade/risk/sizing"
)

// limited is a rival that keeps a method's forecast CVaR within the limit.
func limited(name string, method forecast.Method, plan backtest.Plan, alpha, limit float64, decide limitedFunc) backtest.Strategy {
	return backtest.Strategy{
		Entry: backtest.Entry{Name: name, Role: backtest.Rival, Limited: true},
		Fit: func(past *data.Prices) (backtest.Policy, error) {
			return withinLimit(plan.Terms, alpha, limit, follow(method, plan, alpha, past).standingTail, decide), nil
		},
	}
}

// sizedToLimit holds the largest long position in one asset whose forecast CVaR is within the limit.
func sizedToLimit(name string, method forecast.Method, plan backtest.Plan, alpha, limit float64) backtest.Strategy {
	_, most := plan.Terms.Bounds()
	return limited(name, method, plan, alpha, limit, func(_ *data.Prices, held []float64, l sizing.Limit) []float64 {
		wanted := sizing.Multiple(limit, l.CVaR([]float64{1}), most)
		if math.Abs(wanted-held[0]) < plan.Terms.LeastTrade(1) {
			return held
		}
		return sizing.Banded(held, []float64{wanted}, sizing.Band)
	})
}

// portfolioVolTarget holds as much of equal weights as their forecast CVaR allows.
func portfolioVolTarget(plan backtest.Plan, alpha, limit float64) backtest.Strategy {
	return limited("vol-target", forecast.EWMA, plan, alpha, limit, func(past *data.Prices, held []float64, l sizing.Limit) []float64 {
		full := spread(plan, past, equalScores(past), plan.Terms.Leverage)
		return rebalance(plan, past, held, sizing.ScaleToLimit(limit, l.CVaR(full), full))
	})
}
