package trading

import (
	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
	"github.com/drl-trade/drl-trade/risk/forecast/pretrained"
)

// portfolioCalibrationBars bounds the work of calibrating an ensemble on its training bars.
const portfolioCalibrationBars = 2000

// calibrate tests what the critics learned on the bars that they left out, and then
// corrects the tail on the last training bars, as a policy will on later ones.
func (d *portfolioDataset) calibrate(networks []*agents.Network, alpha float64) any {
	state := d.state
	state.Outliers = newOutlierDistance(d.bars, func(bar int) []float32 { return d.sections[bar].Pooled() })
	if !networks[0].HasOutcome() {
		return state
	}
	state.Blend, state.Patience = new(blend), usualPatience
	for _, bar := range d.bars {
		anchor, _ := d.sections[bar].Anchor()
		state.Blend.Network.Observe(pretrained.CloseOnly(market.Weighted(anchor, d.labels[bar]) / market.Gross(anchor)))
	}
	forecaster := newPortfolioForecaster(networks, d.universe, d.Rule, state.Blend, forecast.Spec{Alpha: alpha, Delay: d.Terms.Fill.Delay()})
	bars := d.bars[max(0, len(d.bars)-portfolioCalibrationBars):]
	state.Blend.Own = ownShare(d.trials(forecaster, bars))

	state.Ladder = risk.NewLadder(alpha)
	for _, bar := range bars {
		forecaster.see(d.sections[bar])
		f := forecaster.Forecast(forecaster.Benchmark())
		state.Ladder.Learn(f.Shape, forecast.Standardise(market.Weighted(forecaster.Benchmark(), d.labels[bar]), f.Scale))
	}
	return state
}

// trials are of the anchor.
func (d *portfolioDataset) trials(f *portfolioForecaster, bars []int) (trials []trial) {
	var own risk.Distribution
	for _, bar := range bars {
		member := d.leftOutBy(bar)
		if member >= len(f.members) {
			continue
		}
		f.section = d.sections[bar]
		anchor, _ := f.section.Anchor()
		if start, measured, volatility := f.pretrained(anchor); start.Scale > 0 && measured > 0 {
			f.members[member].See(f.section)
			f.members[member].Outcome(&own, anchor)
			trials = append(trials, newTrial(bar, start, measured, own, forecast.Standardise(market.Weighted(anchor, d.labels[bar]), volatility)))
		}
	}
	return trials
}
