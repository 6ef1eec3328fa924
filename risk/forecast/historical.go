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
	window := Returns(bars[max(len(bars)-historicalBars, 0):])
	return &historical{spec.Alpha, window, slices.Sorted(slices.Values(window))}
}}

type historical struct {
	alpha float64
	// window is in order of time, and sorted holds the same returns in order of size.
	window, sorted []float64
}

func (h *historical) Observe(bar []Bar) {
	if !bar[0].Priced {
		return
	}
	if len(h.window) == historicalBars {
		oldest, _ := slices.BinarySearch(h.sorted, h.window[0])
		h.window, h.sorted = h.window[1:], slices.Delete(h.sorted, oldest, oldest+1)
	}
	place, _ := slices.BinarySearch(h.sorted, bar[0].Return)
	h.window, h.sorted = append(h.window, bar[0].Return), slices.Insert(h.sorted, place, bar[0].Return)
}

func (h *historical) Forecast(weights []float64) Forecast {
	size, spread := math.Abs(weights[0]), rootMeanSquare(h.window)
	if spread == 0 {
		return Forecast{}
	}
	var shape risk.Distribution
	risk.Empirical(h.sorted).Affine(&shape, math.Copysign(1, weights[0]), 0)
	tail := TailOf(shape, h.alpha).Times(size)
	floats.Scale(1/spread, shape.Values)
	return Forecast{Tail: tail, Shape: shape, Scale: size * spread}
}

func (h *historical) Clone() Forecaster {
	return &historical{h.alpha, slices.Clone(h.window), slices.Clone(h.sorted)}
}
