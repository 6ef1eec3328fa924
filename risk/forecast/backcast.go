package forecast

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// replayedBars is enough for a filter to forget the portfolio that it was fitted to.
const replayedBars = 250

// Backcast forecasts a portfolio as if it were one asset that had always held today's
// weights. It starts with no history. The method is fitted to the first portfolio
// asked about, on the latest window of bars or, with 0, on all. For each
// later one, a clone is run afresh over the last year.
func (m Method) Backcast(assets, window int, spec Spec) Forecaster {
	return &backcaster{method: m, spec: spec, window: window, returns: make([][]float64, assets), earned: make([][]float64, assets)}
}

type backcaster struct {
	method Method
	spec   Spec
	window int
	// returns and earned are by asset and bar.
	returns, earned [][]float64
	fitted          Forecaster
}

func (b *backcaster) Observe(bar []Bar) {
	for asset, its := range bar {
		b.returns[asset], b.earned[asset] = append(b.returns[asset], its.Return), append(b.earned[asset], its.Earned)
	}
}

func (b *backcaster) Forecast(weights []float64) Forecast {
	gross, bars := floats.Norm(weights, 1), len(b.returns[0])
	if gross == 0 {
		return Forecast{}
	}
	mix := floats.ScaleTo(make([]float64, len(weights)), 1/gross, weights)
	if b.fitted == nil {
		if b.window > 0 {
			bars = b.window - 1
		}
		b.fitted = b.method.Fit(b.latest(bars, mix), b.spec)
	}
	forecaster, recent := b.fitted.Clone(), b.latest(replayedBars, mix)
	observer := forecaster
	if calibrated, ok := forecaster.(*Calibrated); ok {
		observer = calibrated.forecaster // These bars are not news, so they must not teach the calibration.
	}
	for i := range recent {
		observer.Observe(recent[i : i+1])
	}
	f := forecaster.Forecast([]float64{1})
	return Forecast{Tail: f.Times(gross), Shape: f.Shape, Scale: gross * f.Scale, Rise: f.Rise}
}

// latest gives the last bars of a portfolio, or as many as there are.
func (b *backcaster) latest(count int, mix []float64) []Bar {
	from := max(0, len(b.returns[0])-count)
	returns, earned := make([]float64, len(b.returns[0])-from), make([]float64, len(b.returns[0])-from)
	for asset, weight := range mix {
		if weight != 0 {
			floats.AddScaled(returns, weight, b.returns[asset][from:])
			floats.AddScaled(earned, weight, b.earned[asset][from:])
		}
	}
	bars := make([]Bar, len(returns))
	for i := range bars {
		bars[i] = Bar{Priced: true, Listed: true, Return: returns[i], Earned: earned[i]}
	}
	return bars
}

func (b *backcaster) Clone() Forecaster {
	clone := *b
	clone.returns, clone.earned = slices.Clone(b.returns), slices.Clone(b.earned)
	for asset := range b.returns {
		// With no room to append to, the clone copies a history before adding to it.
		clone.returns[asset], clone.earned[asset] = slices.Clip(b.returns[asset]), slices.Clip(b.earned[asset])
	}
	return &clone
}
