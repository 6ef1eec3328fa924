// Package rivals holds the simple strategies that an agent has to beat. Each is
// an ordinary policy, run as a careful practitioner would run it.
package rivals

import (
	"slices"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk/forecast"
	"github.com/drl-trade/drl-trade/risk/sizing"
)

// steadyBand suits a target that never moves. A rising market would keep a
// position near the top of a wider one.
const steadyBand = 0.02

// For gives the rivals of a plan. All are long, and of a portfolio's only vol-target borrows.
func For(plan backtest.Plan, alpha, limit float64) []backtest.Strategy {
	if len(plan.Prices.Assets) == 1 {
		return []backtest.Strategy{
			BuyAndHold(),
			sizedToLimit("vol-target", forecast.EWMA, plan, alpha, limit),
			sizedToLimit("garch-cvar", forecast.GJRGARCH, plan, alpha, limit),
		}
	}
	return []backtest.Strategy{
		BuyAndHold(),
		fullyInvested("equal-weight", plan, equalScores),
		fullyInvested("inverse-vol", plan, inverseVolatilities),
		portfolioVolTarget(plan, alpha, limit),
		minCVaR(plan, alpha),
	}
}

// aroundHalts is the policy that fits a decision around the holdings that take no orders.
func aroundHalts(terms market.Terms, decide backtest.PolicyFunc) backtest.Policy {
	return backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
		return terms.DecideAroundHalts(past, held, sizing.Limit{}, func(held []float64) []float64 { return decide(past, held) })
	})
}

// limitedFunc decides within a limit.
type limitedFunc func(past *data.Prices, held []float64, limit sizing.Limit) []float64

// withinLimit is [aroundHalts] for a strategy whose limit the frozen holdings use up too.
func withinLimit(terms market.Terms, alpha, most float64, tail tailFunc, decide limitedFunc) backtest.Policy {
	return backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
		limit := sizing.Limit{Alpha: alpha, Most: most, CVaR: func(weights []float64) float64 { return tail(past, weights).CVaR }}
		return terms.DecideAroundHalts(past, held, limit, func(held []float64) []float64 { return decide(past, held, limit) })
	})
}

// BuyAndHold spends all its cash in equal parts on the assets listed at its first
// decision, and never trades them again. It serves one run.
func BuyAndHold() backtest.Strategy {
	var listed []int
	return backtest.Fixed(backtest.Entry{Name: backtest.Benchmark, Role: backtest.Rival},
		backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
			if listed == nil {
				listed = listedAssets(past)
			}
			target := slices.Clone(held)
			for _, asset := range listed {
				if held[asset] == 0 {
					target[asset] = 1 / float64(len(listed))
				}
			}
			return target
		}))
}

func listedAssets(past *data.Prices) []int {
	var assets []int
	for asset := range past.Assets {
		if _, listed := market.Quote(past, asset); listed {
			assets = append(assets, asset)
		}
	}
	return assets
}

// SameExposure holds a track's mean positions throughout. It shows how much of
// the track's result came from merely holding less, and needs hindsight to do so.
func SameExposure(terms market.Terms, track backtest.Track) backtest.Strategy {
	mean := make([]float64, len(track.Held[0]))
	for _, held := range track.Held[1:] {
		for asset, position := range held {
			mean[asset] += position / float64(len(track.Held)-1)
		}
	}
	return backtest.Fixed(backtest.Entry{Name: "same-exposure", Role: backtest.Hindsight},
		aroundHalts(terms, func(past *data.Prices, held []float64) []float64 {
			target := make([]float64, len(held))
			for _, asset := range listedAssets(past) {
				target[asset] = sizing.Banded(held[asset:asset+1], mean[asset:asset+1], steadyBand)[0]
			}
			return target
		}))
}
