package trading

import (
	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/agents/portfolio"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/market/features"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
	"github.com/drl-trade/drl-trade/risk/forecast/pretrained"
)

// portfolioForecaster is an actor-critic's ensemble at one cross-section.
type portfolioForecaster struct {
	ensemble[*portfolio.Allocator]
	universe *features.Universe
	rule     risk.Rule
	blend    *blend
	network  forecast.Network
	recent   []float32

	section *features.CrossSection
	// aim is the actors' mean portfolio, before any limit.
	aim              []float64
	outcome, returns risk.Distribution
}

func newPortfolioForecaster(networks []*agents.Network, universe *features.Universe, rule risk.Rule, b *blend, spec forecast.Spec) *portfolioForecaster {
	f := &portfolioForecaster{
		ensemble: newEnsemble(networks, (*agents.Network).NewAllocator, b), universe: universe, rule: rule, blend: b, network: forecast.Network{Spec: spec},
	}
	f.see(universe.Latest())
	return f
}

func (f *portfolioForecaster) Observe(bar []forecast.Bar) {
	f.universe.Observe(bar)
	f.see(f.universe.Latest())
}

func (f *portfolioForecaster) see(section *features.CrossSection) {
	f.section, f.aim = section, make([]float64, len(f.universe.Sharpes))
	for _, member := range f.members {
		member.See(section)
		floats.Add(f.aim, member.Weights(f.rule))
	}
	for asset := range f.aim {
		f.aim[asset] /= float64(len(f.members))
	}
	section.Project(f.aim)
}

// Benchmark is the aim, or the anchor where that is cash. What is really held
// would not do, since a signal is told only today's.
func (f *portfolioForecaster) Benchmark() []float64 {
	if market.Gross(f.aim) > 0 {
		return f.aim
	}
	anchor, _ := f.section.Anchor()
	return anchor
}

// Forecast is in units of the portfolio's trailing volatility.
func (f *portfolioForecaster) Forecast(weights []float64) forecast.Forecast {
	start, measured, volatility := f.pretrained(weights)
	f.blend.mix(&f.outcome, start, measured, func() {
		f.average(&f.outcome, f.outcomeCells, func(member *portfolio.Allocator, dst *risk.Distribution) { member.Outcome(dst, weights) })
	})
	return forecast.Scaled(f.outcome, volatility, f.network.Spec.Alpha)
}

// pretrained runs the network over what the weights would have earned in the last year. Of
// the years before, it keeps the habits that the anchor showed, which have no scale.
func (f *portfolioForecaster) pretrained(weights []float64) (start forecast.Forecast, measured, volatility float64) {
	f.recent, measured, volatility = f.section.Backcast(f.recent[:0], weights)
	gross := market.Gross(weights)
	if f.blend == nil || gross == 0 {
		return start, measured, volatility
	}
	tracker := pretrained.Tracker{Habits: f.blend.Network.Habits}
	for _, r := range f.recent {
		tracker.Observe(pretrained.CloseOnly(float64(r) / gross))
	}
	f.network.Restart(forecast.NetworkState{Tracker: tracker})
	return f.network.Forecast([]float64{gross}), measured, volatility
}

// discounted gives the Z that follows a portfolio.
func (f *portfolioForecaster) discounted(weights []float64) risk.Distribution {
	f.average(&f.returns, f.returnCells, func(member *portfolio.Allocator, dst *risk.Distribution) { member.Return(dst, weights) })
	return f.returns
}

func (f *portfolioForecaster) Clone() forecast.Forecaster {
	return newPortfolioForecaster(f.networks, f.universe.Clone(), f.rule, f.blend, f.network.Spec)
}

func (f *portfolioForecaster) doubt(weights []float64) float64 {
	var volatility float64
	spread := f.disagreement(f.network.Spec.Alpha, func(member *portfolio.Allocator, dst *risk.Distribution) { volatility = member.Outcome(dst, weights) })
	return volatility * spread
}
