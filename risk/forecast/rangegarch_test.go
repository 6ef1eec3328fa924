package forecast_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/drl-trade/drl-trade/backtest/forecast"
	"github.com/drl-trade/drl-trade/market/sim"
	"github.com/drl-trade/drl-trade/risk"
)

func fullBars(t *testing.T, length int, seed uint64) (bars []forecast.RangeBar, returns []float64) {
	t.Helper()
	path, err := sim.DefaultRealistic().Start(rand.New(rand.NewPCG(seed, 0)))
	if err != nil {
		t.Fatal(err)
	}
	returns = make([]float64, length)
	for i := range returns {
		path.Next(returns[i : i+1])
		bars = append(bars, forecast.RangeBar(path.Bars[0]))
	}
	return bars, returns
}

func TestRangesBeatClosesAlone(t *testing.T) {
	const paths, known, length = 12, 1600, 3000
	pinball := func(miss float64) float64 { return max(0.05*miss, -0.95*miss) }
	var ranged, plain, breaches float64
	for seed := range uint64(paths) {
		bars, returns := fullBars(t, length, seed)
		filter, outcomes := forecast.FitRangeGARCH(bars[:known], returns[1:known])
		quantile, rival := risk.Empirical(outcomes).SmoothQuantile(0.05), fit(forecast.GJRGARCH, returns[:known])
		for _, bar := range bars[known:] {
			miss := bar.Close - quantile*filter.Volatility()
			if miss < 0 {
				breaches++
			}
			ranged, plain = ranged+pinball(miss), plain+pinball(bar.Close+rival.Tail(0.05).VaR)
			filter.Observe(bar)
			rival.Observe(bar.Close)
		}
	}
	within(t, "pinball loss over gjr-garch's", ranged/plain, 0.95, 0.995)
	within(t, "breach rate", breaches/(paths*(length-known)), 0.04, 0.06)
}

func TestRangeGARCHWithoutRangesIsPlain(t *testing.T) {
	bars, returns := fullBars(t, 400, 1)
	for i, r := range returns {
		bars[i] = forecast.RangeBar{Open: math.NaN(), High: r, Low: r, Close: r}
	}
	filter, outcomes := forecast.FitRangeGARCH(bars, returns[1:])
	plain := fit(forecast.GJRGARCH, returns)
	filter.Observe(bars[0])
	plain.Observe(returns[0])
	if filter.GARCH != plain.Filter || !slices.Equal(outcomes, plain.Outcomes) {
		t.Errorf("got %+v, want %+v and its outcomes", filter, plain.Filter)
	}
}

func TestRangeGARCHIgnoresABadPrint(t *testing.T) {
	bars, returns := fullBars(t, 400, 1)
	sound, _ := forecast.FitRangeGARCH(bars, returns[1:])
	bars[100].High, bars[398].Low, bars[399].Open = 9, -0.9, -0.5
	misprinted, _ := forecast.FitRangeGARCH(bars, returns[1:])
	within(t, "volatility over that of sound bars", misprinted.Volatility()/sound.Volatility(), 0.85, 1.15)
}
