package backtest

import (
	"math"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/market"
)

const (
	day  = 24 * time.Hour
	year = 365*day + day/4
	// steadySpan is long enough that holidays hardly move the rate of bars.
	steadySpan = 90 * day
)

// calendar follows the rate at which bars come, from those seen so far alone.
type calendar struct {
	expected float64 // bars a year
	// bars and years leave out the gaps, which are no calendar.
	bars, years float64
}

// step takes in the next bar, and returns how many of the expected bars it is worth: one,
// or its full time if it ends a gap or the bars keep another calendar.
func (c *calendar) step(from, to time.Time) float64 {
	if periods := market.Periods(from, to, c.expected); periods != 1 {
		return periods
	}
	years := to.Sub(from).Seconds() / year.Seconds()
	if c.bars, c.years = c.bars+1, c.years+years; c.perYear() != c.expected {
		return years * c.expected
	}
	return 1
}

// perYear is the expected rate, unless the bars have come a tenth faster or slower.
func (c *calendar) perYear() float64 {
	rate := c.bars / c.years
	if c.years < steadySpan.Seconds()/year.Seconds() || math.Abs(math.Log(rate/c.expected)) < 0.1 {
		return c.expected
	}
	return rate
}

// TestedPerYear is the rate at which the tested bars came. A gap counts for all
// its time, or the move across it would pass for one bar's in every yearly figure.
func (p Plan) TestedPerYear() float64 {
	times, seen := p.Prices.Times[p.From():], calendar{expected: p.BarsPerYear}
	for i, t := range times[1:] {
		seen.step(times[i], t)
	}
	bars, periods := float64(len(times)-1), 0.0
	for i, t := range times[1:] {
		periods += market.Periods(times[i], t, seen.perYear())
	}
	if periods == bars {
		return seen.perYear()
	}
	return seen.perYear() * bars / periods
}

// GapRisk is the factor, from 1 up, by which the deviation of some returns over the tested bars
// understates their risk. The one move across a gap may hide any path, so it
// counts for at least the other bars' variance over its time.
func (r *Record) GapRisk(returns []float64) float64 {
	var steady []float64
	steadyHours, hours := 0.0, 0.0
	for i, value := range returns {
		from, to := r.Prices.Times[i], r.Prices.Times[i+1]
		if hours += to.Sub(from).Hours(); market.Periods(from, to, r.BarsPerYear) == 1 {
			steady, steadyHours = append(steady, value), steadyHours+to.Sub(from).Hours()
		}
	}
	if len(steady) == len(returns) {
		return 1
	}
	least := stat.Variance(steady, nil) * float64(len(steady)) * hours / steadyHours
	if factor := math.Sqrt(least / (stat.Variance(returns, nil) * float64(len(returns)))); factor > 1 {
		return factor
	}
	return 1
}
