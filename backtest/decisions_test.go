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

// weekdayPlan runs from Wednesday 15 November 2023 to the end of April, without New Year's Day.
func weekdayPlan(bars int, calendar market.Calendar) backtest.Plan {
	prices := new(data.Prices)
	for day := time.Date(2023, 11, 15, 0, 0, 0, 0, time.UTC); day.Month() != time.May; day = day.AddDate(0, 0, 1) {
		if day.Weekday()%6 != 0 && day.YearDay() != 1 {
			prices.Times = append(prices.Times, day)
		}
	}
	return backtest.Plan{Prices: prices, BarsPerYear: 252, Rebalance: bars, Calendar: calendar, Spans: []backtest.Span{{To: prices.Len()}}}
}

func decisionDates(plan backtest.Plan) (dates []string) {
	for bar, day := range plan.Prices.Times {
		if plan.Decides(bar) {
			dates = append(dates, day.Format("01-02"))
		}
	}
	return dates
}

func TestAPeriodsFirstBarDecides(t *testing.T) {
	for calendar, want := range map[market.Calendar][]string{
		market.Weekly:    {"11-15", "11-20", "11-27", "12-04", "12-11", "12-18", "12-25", "01-02", "01-08"},
		market.Monthly:   {"11-15", "12-01", "01-02", "02-01", "03-01", "04-01"},
		market.Quarterly: {"11-15", "01-02", "04-01"},
		market.Yearly:    {"11-15", "01-02"},
	} {
		if got := decisionDates(weekdayPlan(1, calendar)); !slices.Equal(got[:min(9, len(got))], want) {
			t.Errorf("%s: %v", calendar, got)
		}
	}
}

func TestDecisionsFollowTheDatesOfTargets(t *testing.T) {
	monthEnds := []string{"11-15", "11-30", "12-29", "01-31", "02-29", "03-29", "04-30"}
	monthly := weekdayPlan(1, market.Monthly)
	for name, c := range map[string]struct {
		plan        backtest.Plan
		given, want []string
	}{
		"month ends, monthly":     {monthly, monthEnds, monthEnds},
		"month ends, 21 bars":     {weekdayPlan(21, ""), monthEnds, monthEnds},
		"daily ones are thinned":  {monthly, decisionDates(weekdayPlan(1, "")), decisionDates(monthly)},
		"a long wait is filled":   {monthly, []string{"11-15", "02-14"}, []string{"11-15", "01-02", "02-01", "02-14", "03-01", "04-01"}},
		"a thinned one is traded": {monthly, []string{"11-15", "11-16"}, decisionDates(monthly)},
	} {
		var series []float64
		for _, day := range c.plan.Prices.Times {
			if series = append(series, math.NaN()); slices.Contains(c.given, day.Format("01-02")) {
				series[len(series)-1] = 0.5
			}
		}
		if got := decisionDates(c.plan.Following([][]float64{series})); !slices.Equal(got, c.want) {
			t.Errorf("%s: %v", name, got)
		}
	}
}
