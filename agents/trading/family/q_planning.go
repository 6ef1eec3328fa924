package family

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/market/features"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// simulatedBars is long enough that a network cannot memorise the simulated path.
const simulatedBars = 20_000

// simulate draws examples from a model of the market, as in Dyna: a GJR-GARCH
// filter fitted to the training returns and driven by their own residuals. The
// user's features are missing in them, and their mean is that of the real examples.
func (d *qDataset) simulate(returns []float64) []example {
	filter, residuals := forecast.FitGJR(returns, returns[1:])
	rng := rand.New(rand.NewPCG(d.Seed, uint64(len(returns))))
	ceiling := 10 * filter.Volatility() // Fat residuals can make a fitted filter explode.
	path := make([]float64, simulatedBars)
	for i := range path {
		path[i] = max(-0.9, min(filter.Volatility(), ceiling)*residuals[rng.IntN(len(residuals))])
		filter.Observe(path[i])
	}
	states := new(features.Tracker).Follow(path, make(features.Scalers, len(d.state.Scalers)), nil, 0)
	simulated := examplesOf(states, path[d.Terms.Fill.Delay():], 0)
	shiftMean(simulated, meanTilted(d.examples)-meanTilted(simulated))
	return simulated
}
