package backtest_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/drl-trade/drl-trade/backtest"
	"github.com/drl-trade/drl-trade/data"
)

// spaced is an asset at 1 whose bars come after so many days each.
func spaced(t *testing.T, days []int) *data.Prices {
	t.Helper()
	times := []time.Time{time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)}
	for i, n := range days {
		times = append(times, times[i].AddDate(0, 0, n))
	}
	prices, err := data.New(times, data.Asset{Name: "A", Close: slices.Repeat([]float64{1}, len(times))})
	if err != nil {
		t.Fatal(err)
	}
	return prices
}

func TestALaterCalendarChangesNoEarlierInterest(t *testing.T) {
	terms := costless
	terms.CashRate = 0.05
	prices := spaced(t, slices.Concat(slices.Repeat([]int{1}, 100), slices.Repeat([]int{2}, 315)))
	whole, part := run(t, planOf(prices, terms), scripted()), run(t, planOf(prices.Slice(0, 101), terms), scripted())
	if !slices.Equal(whole.Equity[:101], part.Equity) {
		t.Errorf("after 100 days there is %g, or %g if the prices end there", whole.Equity[100], part.Equity[100])
	}
	// The change shows after a dozen bars, on which a day's interest each is lost.
	near(t, "two years' growth", whole.Equity[415]/whole.Equity[0], 1.05*1.05, 0.002)
	near(t, "bars a year", planOf(prices, terms).TestedPerYear(), 415*365.25/730, 1e-9)
}

func TestAGapCountsForTheOtherBarsVariance(t *testing.T) {
	record := backtest.Record{Prices: spaced(t, append(slices.Repeat([]int{1}, 100), 100)), BarsPerYear: 183}
	steady := slices.Repeat([]float64{0.01, -0.01}, 50)
	// Half the time is hidden, so a gap without a move halves the variance.
	near(t, "a still gap", record.GapRisk(append(steady, 0)), math.Sqrt2, 1e-3)
	near(t, "a wild gap", record.GapRisk(append(steady, -0.3)), 1, 0)
	near(t, "no risk", record.GapRisk(make([]float64, 101)), 1, 0)
}
