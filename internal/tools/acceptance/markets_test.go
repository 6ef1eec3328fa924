//go:build acceptance

package acceptance

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk"
)

// A testedMarket is one file of daily ranges, with the first bar tested and a limit that binds.
type testedMarket struct {
	prices *data.Prices
	from   int
	limit  float64
}

// dailyRanges gives the 54 markets, each tested from a date or from bar 502, under two thirds of its own CVaR.
func dailyRanges(t testing.TB, from time.Time, to string) (markets []testedMarket) {
	t.Helper()
	files, err := filepath.Glob(dataFile(t, "prices", "ohlc", "*.csv"))
	if err != nil || len(files) != 54 {
		t.Fatalf("%d files of daily ranges: %v", len(files), err)
	}
	for _, file := range files {
		prices, err := data.Load([]string{file}, data.Options{To: to})
		if err != nil && to == "" {
			t.Fatal(err)
		}
		if err != nil || prices.Len() < 1000 {
			continue
		}
		m := testedMarket{prices: prices, from: max(502, prices.Search(from))}
		m.limit = risk.Empirical(market.Returns(prices.Assets[0])[m.from+1:]).CVaR(0.05) * 2 / 3
		markets = append(markets, m)
	}
	return markets
}

var reportedFrom = time.Date(2008, 1, 1, 0, 0, 0, 0, time.UTC)

func (m testedMarket) backtest(t testing.TB, flags ...string) outcome {
	return backtestOf(t, m.prices, append(flags, "--from="+m.prices.FormatBar(m.from), fmt.Sprintf("--cvar-limit=%g%%", 100*m.limit))...)
}

func count(values []float64, holds func(float64) bool) float64 {
	return float64(floats.Count(holds, values))
}

func belowOne(x float64) bool { return x < 1 }

func checkMarkets(t *testing.T, outcomes []outcome) {
	t.Helper()
	for _, o := range outcomes {
		agent, rival := o.Strategies[0], o.strategy("vol-target")
		t.Logf("%-12s pinball %.3f (pretrained %.3f), turnover %5.2f / %5.2f, Sharpe %5.2f / %5.2f, CVaR / limit %.2f", o.Title,
			o.pinball("qrdqn", "gjr-garch"), o.pinball("pretrained", "gjr-garch"), agent.Turnover, rival.Turnover, agent.Sharpe, rival.Sharpe, o.limitUsed())
	}
	ratio := func(name, rival string) []float64 {
		return column(t, name+" pinball / "+rival+"'s", outcomes, func(o outcome) report.Figure { return o.pinball(name, rival) })
	}
	pinball := ratio("qrdqn", "gjr-garch")
	within(t, "median pinball / gjr-garch's", median(pinball), 0, 0.98)
	within(t, "markets won", count(pinball, belowOne), 50, 54)
	within(t, "worst pinball / gjr-garch's", slices.Max(pinball), 0, 1.01)
	against := ratio("qrdqn", "range-garch")
	within(t, "median pinball / range-garch's", median(against), 0, 1)
	t.Logf("markets won against range-garch: %g", count(against, belowOne))
	within(t, "pretrained's median pinball / gjr-garch's", median(ratio("pretrained", "gjr-garch")), 0, 0.985)
	ratio("range-garch", "gjr-garch")
	column(t, "breach rate", outcomes, func(o outcome) report.Figure { return o.Forecasts[0].BreachRate })

	turnover := column(t, "turnover / vol-target's", outcomes, func(o outcome) report.Figure { return o.Strategies[0].Turnover / o.strategy("vol-target").Turnover })
	within(t, "median turnover / vol-target's", median(turnover), 0, 1.3)
	within(t, "highest turnover / vol-target's", slices.Max(turnover), 0, 4)
	for _, rival := range []string{"buy-and-hold", "garch-cvar", "vol-target"} {
		gaps := column(t, "Sharpe - "+rival+"'s", outcomes, func(o outcome) report.Figure { return o.sharpe(0) - o.strategy(rival).Sharpe })
		t.Logf("a higher Sharpe ratio than %s on %g", rival, count(gaps, func(gap float64) bool { return gap > 0 }))
		if rival == "vol-target" {
			within(t, "median Sharpe - vol-target's", median(gaps), -0.015, math.Inf(1))
			within(t, "lowest Sharpe - vol-target's", slices.Min(gaps), -0.15, math.Inf(1))
		}
	}
	column(t, "drawdown / buy-and-hold's", outcomes, func(o outcome) report.Figure {
		return o.Strategies[0].MaxDrawdown / o.strategy("buy-and-hold").MaxDrawdown
	})
	column(t, "vol-target's CVaR / limit", outcomes, func(o outcome) report.Figure { return o.strategy("vol-target").CVaR / report.Figure(o.CVaRLimit) })
	used := column(t, "CVaR / limit", outcomes, func(o outcome) report.Figure { return report.Figure(o.limitUsed()) })
	within(t, "median CVaR / limit", median(used), 0.82, 1.03)
	within(t, "highest CVaR / limit", slices.Max(used), 0, 1.03)
}

func TestMarketsWithDailyRanges(t *testing.T) {
	var outcomes, deep []outcome
	for _, m := range dailyRanges(t, reportedFrom, "") {
		outcomes, deep = append(outcomes, m.backtest(t)), append(deep, m.backtest(t, "--alpha=1%"))
	}
	checkMarkets(t, outcomes)
	pinball := column(t, "pinball / gjr-garch's at 1%", deep, func(o outcome) report.Figure { return o.pinball("qrdqn", "gjr-garch") })
	within(t, "median pinball / gjr-garch's at 1%", median(pinball), 0, 0.975)
	within(t, "median breach rate at 1%", median(column(t, "breach rate at 1%", deep, func(o outcome) report.Figure { return o.Forecasts[0].BreachRate })), 0.008, 0.013)
}

// Every two years of every market, a backtest is given 120 bars: 60 to train on and 60 to forecast.
func TestMarketsWithShortHistories(t *testing.T) {
	var breaches, bars float64
	var ratios []float64
	for _, m := range dailyRanges(t, reportedFrom, "") {
		var agent, ewma float64
		for start := m.from; start+120 <= m.prices.Len(); start += 504 {
			o := backtestOf(t, m.prices.Slice(start, start+120), "--seeds=1")
			agent, ewma = agent+float64(o.Forecasts[0].Pinball), ewma+float64(o.forecast("ewma").Pinball)
			breaches, bars = breaches+float64(o.Forecasts[0].Breaches), bars+float64(o.Forecasts[0].Bars)
		}
		ratios = append(ratios, agent/ewma)
	}
	within(t, "breach rate", breaches/bars, 0.04, 0.065)
	within(t, "median pinball / ewma's", median(ratios), 0, 1)
	t.Logf("better than ewma on %g markets, over %g bars", count(ratios, belowOne), bars)
}
