package study_test

import (
	"math"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/internal/approx"
)

func TestAMorningOfMinutesIsNotTakenForACalendar(t *testing.T) {
	var times []time.Time
	for _, day := range []int{4, 5, 8} { // Thursday to Monday.
		for minute := range 390 {
			times = append(times, time.Date(2024, 1, day, 14, 30+minute, 0, 0, time.UTC))
		}
	}
	record := must(quick(must(data.New(times, stormy(len(times)).Assets...)), "--seeds=1").Run(t.Context()))
	if record.BarsPerYear != 252*390 || !approx.Equal(record.CVaRLimit, 0.015/math.Sqrt(390), 1e-15) {
		t.Errorf("%g bars a year, and a limit of %g", record.BarsPerYear, record.CVaRLimit)
	}
}

func TestYearlyFiguresFollowTheTestedBars(t *testing.T) {
	prices := stormy(700)
	times := append([]time.Time{}, prices.Times[:251]...)
	for len(times) < prices.Len() {
		times = append(times, times[len(times)-1].AddDate(0, 0, 1))
	}
	record := must(quick(must(data.New(times, prices.Assets...)), "--seeds=1").Run(t.Context()))
	if !approx.Equal(record.BarsPerYear, 365.25, 1e-9) {
		t.Errorf("%g bars a year, where every tested day has one", record.BarsPerYear)
	}
}
