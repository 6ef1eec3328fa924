package report_test

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/backtest/report"
	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
	"github.com/drl-trade/drl-trade/risk/budget"
)

func near(t *testing.T, name string, got report.Figure, want float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= 1e-8) {
		t.Errorf("%s = %v, want %v", name, got, want)
	}
}

func textOf(t *testing.T, s *report.Summary) string {
	t.Helper()
	var text strings.Builder
	if err := s.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestMeasuresAWorkedCase(t *testing.T) {
	// Equity runs 50, 55, 52, 60, 54, 58, after one purchase.
	s := report.Summarise(single(t, []float64{0.1, 52./55 - 1, 60./52 - 1, -0.1, 58./54 - 1}, agent(holding(1))))
	got := s.Strategies[0]
	near(t, "total return", got.TotalReturn, 0.16)
	near(t, "drawdown", got.MaxDrawdown, 0.1)
	near(t, "worst loss", got.WorstLoss, 0.1)
	near(t, "exposure", got.Exposure, 1)
	near(t, "turnover", got.Turnover, 252./5)
	if want := (report.Period{From: "2020-01-01", To: "2020-01-06", Bars: 5, BarsPerYear: 252}); s.Period != want || got.WorstTime != "2020-01-05" {
		t.Errorf("period %+v, worst bar %s", s.Period, got.WorstTime)
	}
}

func TestCashHasNoSharpeRatio(t *testing.T) {
	for _, rate := range []float64{0, 0.05} {
		terms := frictionless()
		terms.CashRate = rate
		s := report.Summarise(run(t, terms, []data.Asset{asset("X", []float64{0.1, -0.1})}, agent(holding(0))))
		var text bytes.Buffer
		var back report.Summary
		if err := s.WriteJSON(&text); err != nil || json.Unmarshal(text.Bytes(), &back) != nil {
			t.Fatal("invalid JSON:", err)
		}
		if !strings.Contains(text.String(), `"sharpe": null`) || back.Strategies[0].Sharpe.Defined() || !strings.Contains(textOf(t, s), "never traded") {
			t.Errorf("at a cash rate of %v:\n%s", rate, text.String())
		}
		near(t, "CAGR", back.Strategies[0].CAGR, rate)
	}
}

func TestYearsCompoundToTheWhole(t *testing.T) {
	s := report.Summarise(single(t, noise(1, 1000, 3e-4), agent(holding(0.6))))
	growth := report.Figure(1)
	for _, year := range s.Years {
		growth *= 1 + year.Returns["agent"]
	}
	near(t, "growth", growth-1, float64(s.Strategies[0].TotalReturn))
	if len(s.Years) != 3 || s.Years[0].Bars != 365 || s.Years[1].Year != 2021 {
		t.Errorf("years: %+v", s.Years)
	}
}

func TestWorstYearAndTwelveMonths(t *testing.T) {
	// The bars are days from 2020-01-01. It loses 10% late in 2020 and 20% early in 2021, and gains 5% in mid 2022.
	returns := make([]float64, 1000)
	returns[350], returns[380], returns[900] = -0.1, -0.2, 0.05
	got := report.Summarise(single(t, returns, agent(holding(1)))).Strategies[0]
	near(t, "worst year", *got.WorstYear, 0.2)
	near(t, "worst 12 months", *got.Worst12Months, 0.28)

	short := report.Summarise(single(t, []float64{0.1}, agent(holding(1)))).Strategies[0]
	if near(t, "a part of a year that gained", *short.WorstYear, -0.1); short.Worst12Months != nil {
		t.Errorf("the worst 12 months of one day: %v", *short.Worst12Months)
	}
}

func TestTwelveMonthsOfMonthlyBarsAreTwelve(t *testing.T) {
	// A gain in December 2021 and a loss in 2022, whose last weekday is the 30th: 13 months would hide the loss.
	returns := make([]float64, 13)
	returns[0], returns[5] = 0.25, -0.2
	record := single(t, returns, agent(holding(1)))
	for i := range record.Prices.Times {
		record.Prices.Times[i] = time.Date(2021, time.December+time.Month(i), 0, 0, 0, 0, 0, time.UTC)
	}
	record.Prices.Times[13] = time.Date(2022, 12, 30, 0, 0, 0, 0, time.UTC)
	near(t, "worst 12 months", *report.Summarise(record).Strategies[0].Worst12Months, 0.2)
}

func TestABudgetPassedOnTheWayIsTold(t *testing.T) {
	returns := make([]float64, 200)
	returns[50], returns[60] = -0.2, 0.2
	record := single(t, returns, agent(holding(1)))
	record.Budget = &backtest.BudgetRecord{Budget: budget.Budget{Kind: budget.Loss, Limit: 0.1, Per: budget.Year}}
	record.Tracks[0].Budgeted = true
	if verdict := strings.Join(report.Summarise(record).Verdict, " "); !strings.Contains(verdict, "lost 4.0%") || !strings.Contains(verdict, "as much as 20.0%") {
		t.Error(verdict)
	}
}

func TestTailSharesFollowTheLosses(t *testing.T) {
	// The worst of twenty bars is the tail. On it the three lose 4%, 2% and −1% of equity.
	crash := func(size float64) []float64 { return append(append(make([]float64, 10), size), make([]float64, 9)...) }
	assets := []data.Asset{asset("A", crash(-0.1)), asset("B", crash(-0.1)), asset("hedge", crash(0.1))}
	for _, fill := range []market.Fill{market.FillClose, market.FillNext} {
		terms := frictionless()
		terms.Fill = fill
		shares := report.Summarise(run(t, terms, assets, agent(holding(0.4, 0.2, 0.1)))).TailShares
		for i, want := range []float64{0.8, 0.4, -0.2} {
			near(t, shares[i].Asset, shares[i].Share, want)
		}
	}
}

func TestTextFitsEightyColumns(t *testing.T) {
	long := backtest.Fixed(backtest.Entry{Name: "qr-rainbow-static-cvar-prices-only", Role: backtest.Hindsight}, holding(1))
	record := single(t, noise(1, 500, 0.02), agent(holding(0.5)), long)
	record.Forecasts = append(record.Forecasts, scaledForecast(record, "qr-rainbow-prices-only", 0.1))
	record.Notes = []string{strings.Repeat("A long note. ", 30)}
	text := textOf(t, report.Summarise(record))
	for line := range strings.Lines(text) {
		if utf8.RuneCountInString(line) > 81 {
			t.Errorf("too long: %s", line)
		}
	}
	if !strings.Contains(text, "-prices-only*") || !strings.Contains(text, "* Hindsight") {
		t.Errorf("hindsight is not labelled:\n%s", text)
	}
}

func TestFramesHoldTheSummary(t *testing.T) {
	record := single(t, noise(1, 300, 0), agent(holding(0.5)), rival("all", holding(1)))
	s := report.Summarise(record)
	near(t, "sharpe", report.Figure(s.StrategyFrame().Col("sharpe").Float()[1]), float64(s.Strategies[1].Sharpe))
	near(t, "pinball", report.Figure(s.ForecastFrame().Col("pinball").Float()[0]), float64(s.Forecasts[0].Pinball))
	near(t, "equity", report.Figure(report.EquityFrame(record).Col("all").Float()[300]), record.Tracks[1].Equity[300])
}
