package main

import (
	"math"
	"math/rand/v2"

	"github.com/drl-trade/drl-trade/market/sim"
	"github.com/drl-trade/drl-trade/risk/forecast/pretrained"
)

const (
	// firstBar is the shortest history that the network is taught.
	firstBar = 8
	// stride thins the examples of a path, whose neighbours say much the same.
	stride = 3
	// closesAlone is the share of markets that are also shown without opens and ranges.
	closesAlone = 0.5
)

// appendMarket draws a market, and appends the examples from one path of it.
func appendMarket(examples []pretrained.Example, rng *rand.Rand) ([]pretrained.Example, error) {
	market, length := drawMarket(rng)
	path, err := market.Start(rng)
	if err != nil {
		return nil, err
	}
	full, closes := make([]pretrained.Bar, length+pretrained.Lookahead), make([]pretrained.Bar, length)
	returns := make([]float64, 1)
	for t := range full {
		path.Next(returns)
		full[t] = pretrained.Bar(path.Bars[0])
	}
	examples = pretrained.Examples(examples, full, full, firstBar, stride)
	if rng.Float64() < closesAlone {
		for t := range closes {
			closes[t] = pretrained.CloseOnly(full[t].Close)
		}
		examples = pretrained.Examples(examples, closes, full, firstBar+1, stride)
	}
	return examples, nil
}

// drawMarket gives mostly daily bars, with a daily volatility from 0.1% to 6%, and
// a length of history that files of such bars have.
func drawMarket(rng *rand.Rand) (market sim.Realistic, length int) {
	days, length := 1.0, 2000
	switch kind := rng.Float64(); {
	case kind < 0.03:
		days = 1.0 / 24
	case kind < 0.06:
		days = 1.0 / 7
	case kind < 0.11:
		days, length = 5, 800
	case kind < 0.14:
		days, length = 21, 300
	}
	daily := max(0.001, min(0.013*math.Exp(0.8*rng.NormFloat64()), 0.06))
	volatility := min(daily*math.Sqrt(days), 0.25)
	sharpe := 0.035 + 0.015*rng.NormFloat64()
	if rng.Float64() < 0.02 { // A fund of short bonds, whose interest outweighs its risk.
		sharpe, volatility = 0.1+0.2*rng.ExpFloat64(), 0.001*math.Sqrt(days)
	}
	drift := min(sharpe*math.Sqrt(days)*volatility, 0.1)
	return sim.Realistic{
		Assets: sim.Assets{Count: 1, Drift: []float64{drift}, Volatility: []float64{volatility}},
		Days:   days, Flawed: true,
	}, length
}
