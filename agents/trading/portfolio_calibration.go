package trading

import (
	"math"

	"gonum.org/v1/gonum/stat"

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

// edgeScore sums over the assets before it counts the bars, since assets move together.
// An asset's record that chance cannot explain is reason enough for a full training.
func (d *portfolioDataset) edgeScore(networks []*agents.Network) float64 {
	if d.trust > 0 {
		return math.Inf(1)
	}
	members, source := newEnsemble(networks, (*agents.Network).NewAllocator, nil).members, newPortfolioSource(d, d.bars)
	residuals := make([]float64, len(d.state.Assets))
	var gains []float64
	for i, bar := range d.bars {
		if member := d.leftOutBy(bar); member < len(members) {
			source.transitions[i].Residuals(residuals)
			members[member].See(d.sections[bar])
			gain := 0.0
			for asset, edge := range members[member].Edges() {
				gain += float64(edge) * residuals[asset]
			}
			gains = append(gains, gain)
		}
	}
	mean, spread := stat.MeanStdDev(gains, nil)
	return mean / spread * math.Sqrt(float64(len(gains)))
}
