package family

import (
	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/agents/portfolio"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/market/features"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// portfolioForecaster is an actor-critic's ensemble at one cross-section.
type portfolioForecaster struct {
	averager[*portfolio.Allocator]
	universe *features.Universe
	rule     risk.Rule
	blend    *blend
	network  portfolioNetwork

	section *features.CrossSection
	// aim is the actors' mean portfolio, before any limit.
	aim              []float64
	outcome, returns risk.Distribution
}

func newPortfolioForecaster(networks []*agents.Network, universe *features.Universe, rule risk.Rule, b *blend, spec forecast.Spec) *portfolioForecaster {
	f := &portfolioForecaster{
		averager: newAverager(networks, (*agents.Network).NewAllocator, b), universe: universe, rule: rule, blend: b, network: portfolioNetwork{Network: forecast.Network{Spec: spec}},
	}
	if b != nil {
		f.network.earlier = b.Network.Tracker
	}
	f.setState(universe.Latest())
	return f
}

func (f *portfolioForecaster) Observe(bar []forecast.Bar) {
	f.network.advance(f.section)
	f.universe.Observe(bar)
	f.setState(f.universe.Latest())
}

func (f *portfolioForecaster) setState(section *features.CrossSection) {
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
	start, measured, volatility := f.network.forecast(f.section, weights)
	f.blend.mix(&f.outcome, start, measured, func() {
		f.average(&f.outcome, f.outcomeCells, func(member *portfolio.Allocator, dst *risk.Distribution) { member.Outcome(dst, weights) })
	})
	return forecast.Scaled(f.outcome, volatility, f.network.Spec.Alpha).Rising(start.Rise)
}

// discounted gives the Z that follows a portfolio.
func (f *portfolioForecaster) discounted(weights []float64) risk.Distribution {
	f.average(&f.returns, f.returnCells, func(member *portfolio.Allocator, dst *risk.Distribution) { member.Return(dst, weights) })
	return f.returns
}

func (f *portfolioForecaster) Clone() forecast.Forecaster {
	clone := newPortfolioForecaster(f.networks, f.universe.Clone(), f.rule, f.blend, f.network.Spec)
	clone.network.earlier = f.network.earlier
	return clone
}

func (f *portfolioForecaster) Doubt(weights []float64) float64 {
	var volatility float64
	spread := f.disagreement(f.network.Spec.Alpha, func(member *portfolio.Allocator, dst *risk.Distribution) { volatility = member.Outcome(dst, weights) })
	return volatility * spread
}
