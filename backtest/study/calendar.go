package study

import (
	"math"
	"time"

	"github.com/drl-trade/drl-trade/data"
	"github.com/drl-trade/drl-trade/market"
)

const (
	day  = 24 * time.Hour
	year = 365*day + day/4
	// tellingSpan holds the nights and the weekend that show how many bars make a year.
	tellingSpan = 8 * day
	// steadySpan is long enough that holidays hardly move the rate of bars.
	steadySpan = 90 * day
)

// openingCalendar is the bars whose times set the defaults of a backtest: those
// before the first tested one, or the first week's where they are fewer. No price
// in it may be read, since it can reach past the first decision.
func openingCalendar(prices *data.Prices, from int) *data.Prices {
	return prices.Slice(0, max(from, prices.Search(prices.Times[0].Add(tellingSpan))))
}

// barsPerYearOf gives the expected figure, unless the tested bars keep another
// calendar than those before them. Yearly results and interest then follow theirs.
// A gap is no calendar: the account and the record allow for it where it falls.
func barsPerYearOf(tested []time.Time, expected float64) float64 {
	var bars, span float64
	for i, t := range tested[1:] {
		if market.Periods(tested[i], t, expected) == 1 {
			bars, span = bars+1, span+t.Sub(tested[i]).Seconds()
		}
	}
	rate := bars * year.Seconds() / span
	if span < steadySpan.Seconds() || math.Abs(math.Log(rate/expected)) < 0.1 {
		return expected
	}
	return rate
}
