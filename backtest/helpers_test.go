package backtest_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// keep, as a scripted target, places no order.
var keep = math.NaN()

func daily(t testing.TB, assets ...data.Asset) *data.Prices {
	t.Helper()
	times := make([]time.Time, len(assets[0].Close))
	for i := range times {
		times[i] = time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC)
	}
	for i := range assets {
		assets[i].Name = string(rune('A' + i))
	}
	prices, err := data.New(times, assets...)
	if err != nil {
		t.Fatal(err)
	}
	return prices
}

func planOf(prices *data.Prices, terms market.Terms) backtest.Plan {
	return backtest.Plan{Prices: prices, Terms: terms, BarsPerYear: 365, Spans: []backtest.Span{{From: 0, To: prices.Len()}}}
}

// scripted plays a list of targets for each asset, and keeps what it holds after their end.
func scripted(targets ...[]float64) backtest.Strategy {
	return backtest.Fixed(backtest.Entry{Name: "script"}, backtest.PolicyFunc(func(past *data.Prices, held []float64) []float64 {
		target := slices.Clone(held)
		for asset, script := range targets {
			if bar := past.Len() - 1; bar < len(script) && !math.IsNaN(script[bar]) {
				target[asset] = script[bar]
			}
		}
		return target
	}))
}

func run(t testing.TB, plan backtest.Plan, strategy backtest.Strategy) backtest.Track {
	t.Helper()
	tracks, err := backtest.Run(t.Context(), plan, strategy)
	if err != nil {
		t.Fatal(err)
	}
	return tracks[0]
}

func near(t testing.TB, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Errorf("%s = %.12g, want %.12g", name, got, want)
	}
}
