package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/risk"
)

// historicalBars is how far [Historical] looks back.
const historicalBars = 250

// Historical takes the latest 250 returns as they were.
var Historical = Method{"historical", func(bars []Bar, spec Spec) Forecaster {
	return &historical{alpha: spec.Alpha, window: Returns(bars[max(len(bars)-historicalBars, 0):])}
}}

type historical struct {
	alpha  float64
	window []float64
}

func (h *historical) Observe(bar []Bar) {
	if bar[0].Priced {
		h.window = append(h.window[max(len(h.window)+1-historicalBars, 0):], bar[0].Return)
	}
}

func (h *historical) Forecast(weights []float64) Forecast {
	size, spread := math.Abs(weights[0]), rootMeanSquare(h.window)
	if spread == 0 {
		return Forecast{}
	}
	shape := risk.Empirical(floats.ScaleTo(make([]float64, len(h.window)), math.Copysign(1, weights[0]), h.window))
	tail := TailOf(shape, h.alpha).Times(size)
	floats.Scale(1/spread, shape.Values)
	return Forecast{Tail: tail, Shape: shape, Scale: size * spread}
}

func (h *historical) Clone() Forecaster { return &historical{h.alpha, slices.Clone(h.window)} }
