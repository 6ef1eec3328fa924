package rivals

import (
	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk/sizing"
)

const (
	// inverse-vol measures a year of daily bars, and waits for a month of a new asset's.
	volatilityWindow, leastVolatilityBars = 252, 21
	// calmest, as a share of the mean volatility, is the least that inverse-vol
	// believes, or one stale price would take the whole portfolio.
	calmest = 0.1
)

// fullyInvested holds the assets in proportion to their scores.
func fullyInvested(name string, plan backtest.Plan, score func(past *data.Prices) []float64) backtest.Strategy {
	return backtest.Fixed(backtest.Entry{Name: name, Role: backtest.Rival},
		aroundHalts(plan.Terms, func(past *data.Prices, held []float64) []float64 {
			return rebalance(plan, past, held, spread(plan, past, score(past), 1))
		}))
}

// spread turns scores into long weights within the bounds, in place.
func spread(plan backtest.Plan, past *data.Prices, scores []float64, gross float64) []float64 {
	plan.Terms.Allocate(scores, gross)
	plan.Bounds.Fit(scores, equalScores(past))
	return scores
}

// rebalance keeps what is held while that is near the weights wanted, and within the bounds.
func rebalance(plan backtest.Plan, past *data.Prices, held, wanted []float64) []float64 {
	return plan.Bounds.Keep(plan.Terms.Rebalance(held, wanted, sizing.Band), equalScores(past))
}

func equalScores(past *data.Prices) []float64 {
	scores := make([]float64, len(past.Assets))
	for _, asset := range listedAssets(past) {
		scores[asset] = 1
	}
	return scores
}

func inverseVolatilities(past *data.Prices) []float64 {
	recent := latest(past, volatilityWindow)
	volatilities := map[int]float64{}
	total := 0.0
	for _, asset := range listedAssets(past) {
		if returns := sinceListing(recent.Assets[asset]); len(returns) >= leastVolatilityBars {
			volatilities[asset] = stat.StdDev(returns, nil)
			total += volatilities[asset]
		}
	}
	if total == 0 {
		return equalScores(past)
	}
	scores := make([]float64, len(past.Assets))
	for asset, volatility := range volatilities {
		scores[asset] = 1 / max(volatility, calmest*total/float64(len(volatilities)))
	}
	return scores
}

// latest is the end of past that holds so many returns, or all of it.
func latest(past *data.Prices, returns int) *data.Prices {
	return past.Slice(max(0, past.Len()-returns-1), past.Len())
}

// sinceListing gives an asset's returns from its first price on.
func sinceListing(asset data.Asset) []float64 {
	first, _, _ := asset.Span()
	if first < 0 {
		return nil
	}
	return market.Returns(asset)[first+1:]
}
