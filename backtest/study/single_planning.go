package study

import (
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/backtest/forecast"
	"github.com/drl-trade/drl-trade/market"
)

// imaginedBars is long enough that a network cannot memorise the simulated path.
const imaginedBars = 20_000

// imagine draws examples from a model of the market, as in Dyna: a GJR-GARCH
// filter fitted to the training returns and driven by their own residuals. The
// user's features are missing in them, and their mean is that of the real examples.
func (l *singleLesson) imagine(returns []float64) []example {
	model := forecast.GJRGARCH.Fit(returns, returns[1:])
	rng := rand.New(rand.NewPCG(l.Seed, uint64(len(returns))))
	ceiling := 10 * model.Volatility() // Fat residuals can make a fitted filter explode.
	path := make([]float64, imaginedBars)
	for i := range path {
		path[i] = max(-0.9, min(model.Volatility(), ceiling)*model.Outcomes[rng.IntN(len(model.Outcomes))])
		model.Observe(path[i])
	}
	missing := make([]float32, len(l.state.Scalers))
	states := new(market.Tracker).Follow(path, func(int) []float32 { return missing })
	imagined := examplesOf(states, path[l.Terms.Fill.Delay():], 0)

	shift := meanTilted(l.examples) - meanTilted(imagined)
	for i := range imagined {
		imagined[i].tilted += shift
	}
	return imagined
}
