// Package forecast holds the classical forecasters of one bar's risk that a
// learned model has to beat. It imports only risk.
package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/drl-trade/drl-trade/risk"
)

// Method is a way to forecast. Its value is its name in results.
type Method string

const (
	// GJRGARCH scales empirical residuals by a GJR-GARCH(1,1) volatility.
	GJRGARCH Method = "gjr-garch"
	// EWMA scales empirical residuals by an exponentially weighted volatility.
	EWMA Method = "ewma"
	// Historical takes the latest [HistoricalWindow] returns as they were.
	Historical Method = "historical"
)

// HistoricalWindow is the number of bars that [Historical] looks back.
const HistoricalWindow = 250

// Methods lists every method, the strongest first.
func Methods() []Method { return []Method{GJRGARCH, EWMA, Historical} }

// Tail is a forecast of the losses of a full position over one bar.
type Tail struct{ VaR, CVaR float64 }

// Forecaster forecasts the bar after the last one it has seen. Assigning it
// makes an independent copy, and it survives JSON unchanged. A copy serves one
// goroutine.
type Forecaster struct {
	Method Method `json:"method"`
	// Filter tracks the volatility. [Historical] has none.
	Filter GARCH `json:"filter,omitzero"`
	// Outcomes are equally likely and ascend. They are in units of the
	// filter's volatility where there is one.
	Outcomes []float64 `json:"outcomes"`
	// Window holds the outcomes of [Historical] in the order they came.
	Window []float64 `json:"window,omitempty"`

	memo unitTails
}

// unitTails are both tails of the outcomes at one alpha.
type unitTails struct {
	alpha       float64
	long, short Tail
}

// Fit gives a forecaster that stands after the last of returns, which run from
// close to close. labels[t] is what a decision taken on seeing returns[t] went
// on to earn, so there are no more labels than returns. Residuals come from
// the labels, which fits the forecaster to the very thing it is scored on.
func (m Method) Fit(returns, labels []float64) Forecaster {
	if m == Historical {
		window := slices.Clone(returns[max(len(returns)-HistoricalWindow, 0):])
		return Forecaster{Method: m, Window: window, Outcomes: slices.Sorted(slices.Values(window))}
	}
	sample, bars := fittingSample(returns)
	filter := exponential(sample)
	if m == GJRGARCH {
		filter = trustedGARCH(sample)
	}
	// Residuals come from the cleaned sample, or one wild bar would shrink months of them.
	var residuals []float64
	cleaned := filter
	for i, bar := range bars {
		if cleaned.Observe(sample[i]); bar < len(labels) && cleaned.Volatility() > 0 {
			residuals = append(residuals, labels[bar]/cleaned.Volatility())
		}
	}
	for _, r := range returns {
		filter.Observe(r)
	}
	return Forecaster{Method: m, Filter: filter, Outcomes: outcomesOf(residuals)}
}

// Observe moves on by one bar, whose return from close to close was ret.
func (f *Forecaster) Observe(ret float64) {
	if f.Method != Historical {
		f.Filter.Observe(ret)
		return
	}
	// Copies share the old slices, so these are new.
	window, outcomes := f.Window, slices.Clone(f.Outcomes)
	if len(window) >= HistoricalWindow {
		oldest, _ := slices.BinarySearch(outcomes, window[0])
		window, outcomes = window[1:], slices.Delete(outcomes, oldest, oldest+1)
	}
	place, _ := slices.BinarySearch(outcomes, ret)
	f.Window, f.Outcomes = slices.Concat(window, []float64{ret}), slices.Insert(outcomes, place, ret)
	f.memo = unitTails{}
}

// Volatility is the forecast standard deviation of the next return.
func (f *Forecaster) Volatility() float64 {
	if f.Method == Historical {
		return stat.PopStdDev(f.Outcomes, nil)
	}
	return f.Filter.Volatility()
}

// Tail is the forecast for the worst alpha of a long position's outcomes.
func (f *Forecaster) Tail(alpha float64) Tail { return f.scaled(f.tails(alpha).long) }

// ShortTail is the forecast for a short position, which loses in the upper tail.
func (f *Forecaster) ShortTail(alpha float64) Tail { return f.scaled(f.tails(alpha).short) }

func (f *Forecaster) scaled(unit Tail) Tail {
	if f.Method == Historical {
		return unit
	}
	return Tail{unit.VaR * f.Volatility(), unit.CVaR * f.Volatility()}
}

func (f *Forecaster) tails(alpha float64) unitTails {
	if f.memo.alpha != alpha {
		n := len(f.Outcomes)
		long := risk.Distribution{Values: f.Outcomes, Probs: slices.Repeat([]float64{1 / float64(n)}, n)}
		var short risk.Distribution
		long.Affine(&short, -1, 0)
		f.memo = unitTails{alpha, tailOf(long, alpha), tailOf(short, alpha)}
	}
	return f.memo
}

func tailOf(d risk.Distribution, alpha float64) Tail {
	valueAtRisk := 0 - d.SmoothQuantile(alpha) // A bare minus would give −0.
	return Tail{valueAtRisk, math.Max(d.CVaR(alpha), valueAtRisk)}
}
