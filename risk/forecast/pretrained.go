package forecast

import (
	"math"

	"github.com/drl-trade/drl-trade/risk"
	"github.com/drl-trade/drl-trade/risk/forecast/pretrained"
)

// Pretrained is the network that learned from simulated markets, calibrated by its own record.
var Pretrained = Method{"pretrained", func(bars []Bar, spec Spec) Forecaster {
	return calibratedOn(&Network{Spec: spec}, bars, spec)
}}

// Network is the pretrained network at work on one asset, with no calibration.
// Its zero value has seen nothing, and its State is all that it needs to go on.
type Network struct {
	Spec  Spec
	State NetworkState

	predictor   pretrained.Predictor
	long, short risk.Distribution
	rise        float64
	predicted   bool
}

// NetworkState survives JSON unchanged.
type NetworkState struct {
	pretrained.Tracker
	// Opened is true if the last price came with an open, at which the next order will then fill.
	Opened bool `json:"opened"`
}

// Observe implements [Forecaster].
func (n *Network) Observe(bar []Bar) {
	if its := bar[0]; its.Priced {
		n.State.Observe(its.Prices())
		n.State.Opened, n.predicted = its.Opened, false
	}
}

// Prices gives the bar as the pretrained network reads it, with NaN for what it lacks.
func (b Bar) Prices() pretrained.Bar {
	prices := pretrained.CloseOnly(b.Return)
	if b.Opened {
		prices.Open = b.Open
	}
	if b.High > b.Low {
		prices.High, prices.Low = b.High, b.Low
	}
	return prices
}

// Forecast implements [Forecaster]. It has no shape until the price has moved.
func (n *Network) Forecast(weights []float64) Forecast {
	scale := n.State.Scale()
	if scale == 0 {
		return Forecast{}
	}
	if !n.predicted {
		prediction := n.predictor.Predict(&n.State.Tracker)
		prediction.Distribution(&n.long, n.horizon())
		for i := range n.long.Values {
			n.long.Values[i] /= scale
		}
		n.long.Affine(&n.short, -1, 0)
		if n.Spec.Stands > 1 {
			n.rise = prediction.Volatility(n.Spec.Stands)/prediction.Volatility(1) - 1
		}
		n.predicted = true
	}
	if weights[0] < 0 {
		return Scaled(n.short, -weights[0]*scale, n.Spec.Alpha).Rising(n.rise)
	}
	return Scaled(n.long, math.Abs(weights[0])*scale, n.Spec.Alpha).Rising(n.rise)
}

func (n *Network) horizon() pretrained.Horizon {
	switch {
	case n.Spec.Delay == 0:
		return pretrained.ThisClose
	case n.State.Opened:
		return pretrained.NextOpen
	}
	return pretrained.NextClose
}

// Restart sets the state, and keeps the scratch memory.
func (n *Network) Restart(state NetworkState) { n.State, n.predicted = state, false }

// Clone implements [Forecaster].
func (n *Network) Clone() Forecaster { return &Network{Spec: n.Spec, State: n.State} }
