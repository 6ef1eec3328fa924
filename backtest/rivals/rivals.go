// Package rivals holds the simple strategies that an agent has to beat. Each is
// an ordinary policy, run as a careful practitioner would run it.
package rivals

import (
	"math"
	"slices"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

const (
	// band is how far a position may stray from the one wanted, as a share of it, before it is traded back.
	band = 0.1
	// steadyBand suits a target that never moves. A rising market would keep a
	// position near the top of a wider one.
	steadyBand = 0.02
)

// Banded returns the position held if it is near enough to the one wanted, and otherwise the one wanted.
func Banded(held, wanted float64) float64 { return keptWithin(band, held, wanted) }

func keptWithin(share, held, wanted float64) float64 {
	if math.Abs(held-wanted) <= share*math.Abs(wanted) {
		return held
	}
	return wanted
}

// aroundFrozen is the policy that fits a decision around the holdings that take no orders.
// budget is nil for a strategy without a limit.
func aroundFrozen(terms market.Terms, budget func(past *data.Prices) market.Budget, decide backtest.PolicyFunc) backtest.Policy {
	return backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
		var limit market.Budget
		if budget != nil {
			limit = budget(past)
		}
		return terms.AroundFrozen(past, held, limit, func(held []float64) []float64 { return decide(past, held) })
	})
}

// budgetOf holds a forecaster to a limit.
func budgetOf(alpha, limit float64, cvar func(past *data.Prices, weights []float64) float64) func(*data.Prices) market.Budget {
	return func(past *data.Prices) market.Budget {
		return market.Budget{Alpha: alpha, Limit: limit, CVaR: func(weights []float64) float64 { return cvar(past, weights) }}
	}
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
		aroundFrozen(terms, nil, func(past *data.Prices, held []float64) []float64 {
			target := make([]float64, len(held))
			for _, asset := range listedAssets(past) {
				target[asset] = keptWithin(steadyBand, held[asset], mean[asset])
			}
			return target
		}))
}
