package trading

import (
	"math"

	"github.com/drl-trade/drl-trade/agents"
	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast"
)

// qForecaster is a Q learner's ensemble at one state. Its distributions are in units of σ.
type qForecaster struct {
	ensemble[*agents.Predictor]
	qState
	alpha float64

	state []float32
	sigma float64
	// outcome is the next bar for a long position, and mirrored for a short one.
	outcome, mirrored risk.Distribution
	returns           [anchors]risk.Distribution
}

func newQForecaster(networks []*agents.Network, s qState, alpha float64) *qForecaster {
	s.Tracker = s.Tracker.Clone()
	return &qForecaster{ensemble: newEnsemble(networks, (*agents.Network).NewPredictor), qState: s, alpha: alpha}
}

func (f *qForecaster) Observe(bar []forecast.Bar) {
	f.Tracker.Observe(bar[0].Return)
	f.describe(bar[0])
}

// describe makes the state of the bar at which the tracker stands.
func (f *qForecaster) describe(bar forecast.Bar) {
	f.predict(f.Scalers.Append(f.Tracker.Features(nil), bar.Features), f.Tracker.Sigma())
}

func (f *qForecaster) predict(state []float32, sigma float64) {
	f.state, f.sigma = state, sigma
	for _, member := range f.members {
		member.Predict(state)
	}
	if f.outcomeCells != nil {
		f.average(&f.outcome, f.outcomeCells, decodeOutcome)
		f.outcome.Affine(&f.mirrored, -1, 0)
	}
}

func decodeOutcome(member *agents.Predictor, dst *risk.Distribution) { member.Outcome(dst, 0) }

// anchorReturns gives Z at each anchor position.
func (f *qForecaster) anchorReturns() []risk.Distribution {
	for anchor := range f.returns {
		f.average(&f.returns[anchor], f.returnCells, func(member *agents.Predictor, dst *risk.Distribution) { member.Return(dst, 0, anchor) })
	}
	return f.returns[:]
}

func (f *qForecaster) Forecast(weights []float64) forecast.Forecast {
	if weights[0] < 0 {
		return forecast.Scaled(f.mirrored, -weights[0]*f.sigma, f.alpha)
	}
	return forecast.Scaled(f.outcome, math.Abs(weights[0])*f.sigma, f.alpha)
}

func (f *qForecaster) Clone() forecast.Forecaster {
	clone := newQForecaster(f.networks, f.qState, f.alpha)
	clone.predict(f.state, f.sigma)
	return clone
}

func (f *qForecaster) doubt(weights []float64) float64 {
	level := f.alpha
	if weights[0] < 0 {
		level = 1 - level
	}
	return math.Abs(weights[0]) * f.sigma * f.disagreement(level, decodeOutcome)
}

func (f *qForecaster) outlier() bool { return f.Outliers.passedBy(f.state) }
