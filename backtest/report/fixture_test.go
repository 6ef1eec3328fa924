package report_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

// The 5% VaR and CVaR of a normal return with a deviation of 1%.
const normalVaR, normalCVaR = 0.016449, 0.020627

// noise has a deviation of 1%, and exactly the given mean.
func noise(seed uint64, bars int, mean float64) []float64 {
	rng := rand.New(rand.NewPCG(seed, 0))
	returns := make([]float64, bars)
	for i := range returns {
		returns[i] = 0.01 * rng.NormFloat64()
	}
	shift := mean - stat.Mean(returns, nil)
	for i := range returns {
		returns[i] += shift
	}
	return returns
}

// typical is noise without luck: the normal's own quantiles, shuffled.
func typical(bars int) []float64 {
	returns := make([]float64, bars)
	for i, rank := range rand.New(rand.NewPCG(1, 0)).Perm(bars) {
		returns[i] = 0.01 * distuv.UnitNormal.Quantile((float64(rank)+0.5)/float64(bars))
	}
	return returns
}

func asset(name string, returns []float64) data.Asset {
	closes := []float64{100}
	for i, r := range returns {
		closes = append(closes, closes[i]*(1+r))
	}
	return data.Asset{Name: name, Close: closes}
}

func agent(policy backtest.PolicyFunc) backtest.Strategy {
	return backtest.Fixed(backtest.Entry{Name: "agent", Role: backtest.Subject, Limited: true}, policy)
}

func rival(name string, policy backtest.PolicyFunc) backtest.Strategy {
	return backtest.Fixed(backtest.Entry{Name: name, Role: backtest.Rival}, policy)
}

func holding(weights ...float64) backtest.PolicyFunc {
	return func(*data.Prices, []float64) []float64 { return weights }
}

// foreseeing holds a position only before the bars that rise.
func foreseeing(returns []float64) backtest.PolicyFunc {
	return func(past *data.Prices, _ []float64) []float64 {
		if next := past.Len() - 1; next < len(returns) && returns[next] > 0 {
			return []float64{0.5}
		}
		return []float64{0}
	}
}

func frictionless() market.Terms {
	terms := market.DefaultTerms()
	terms.Fill, terms.CostBps, terms.Short = market.FillClose, 0, true
	return terms
}

// run backtests daily bars under a limit of 1.5%, with a forecast that is right for noise.
func run(t testing.TB, terms market.Terms, assets []data.Asset, strategies ...backtest.Strategy) *backtest.Record {
	t.Helper()
	bars := len(assets[0].Close)
	times := make([]time.Time, bars)
	for i := range times {
		times[i] = time.Date(2020, 1, 1+i, 0, 0, 0, 0, time.UTC)
	}
	prices, err := data.New(times, assets...)
	if err != nil {
		t.Fatal(err)
	}
	plan := backtest.Plan{Prices: prices, Terms: terms, BarsPerYear: 252, Spans: []backtest.Span{{From: 0, To: bars}}, Rebalance: 1}
	tracks, err := backtest.Run(t.Context(), plan, strategies...)
	if err != nil {
		t.Fatal(err)
	}
	record := &backtest.Record{Prices: prices, BarsPerYear: 252, Terms: terms, Alpha: 0.05, CVaRLimit: 0.015, Tracks: tracks}
	record.Forecasts = []backtest.Forecast{scaledForecast(record, "net", 1)}
	return record
}

func scaledForecast(record *backtest.Record, name string, scale float64) backtest.Forecast {
	bars := record.Prices.Len()
	return backtest.Forecast{
		Name: name, VaR: slices.Repeat([]float64{scale * normalVaR}, bars), CVaR: slices.Repeat([]float64{scale * normalCVaR}, bars),
		Realised: append(market.Returns(record.Prices.Assets[0])[1:], math.NaN()),
	}
}

func single(t testing.TB, returns []float64, strategies ...backtest.Strategy) *backtest.Record {
	t.Helper()
	return run(t, frictionless(), []data.Asset{asset("X", returns)}, strategies...)
}
