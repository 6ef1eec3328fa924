package sim

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

func TestRealisticHasTheStylisedFacts(t *testing.T) {
	market := DefaultRealistic()
	market.Count = 60
	prices := generate(t, market, 3000, 1)
	columns := make([][]float64, market.Count)
	var variance, kurtosis, clustering, memory, leverage, echo, correlation float64
	for i, a := range prices.Assets {
		var returns, sizes []float64
		for bar := 1; bar < len(a.Close); bar++ {
			if !(a.Low[bar] <= min(a.Open[bar], a.Close[bar]) && a.High[bar] >= max(a.Open[bar], a.Close[bar])) {
				t.Fatalf("bar %d of %s lies outside its range", bar, a.Name)
			}
			r := a.Close[bar]/a.Close[bar-1] - 1
			returns, sizes = append(returns, r), append(sizes, math.Abs(r))
		}
		columns[i] = returns
		variance += stat.Variance(returns, nil)
		kurtosis += stat.ExKurtosis(returns, nil)
		clustering += autocorrelation(sizes, 1)
		memory += autocorrelation(sizes, 100)
		leverage += stat.Correlation(returns[:len(returns)-1], sizes[1:], nil)
		echo += autocorrelation(returns, 1)
		correlation += stat.Correlation(returns, columns[max(i-1, 0)], nil)
	}
	n := float64(market.Count)
	near(t, "the volatility", math.Sqrt(variance/n), 0.01, 0.0015)
	near(t, "the excess kurtosis", kurtosis/n, 7, 4)
	near(t, "the autocorrelation of sizes", clustering/n, 0.22, 0.08)
	near(t, "that at 100 bars", memory/n, 0.08, 0.05)
	near(t, "the correlation of a return with the next size", leverage/n, -0.05, 0.03)
	near(t, "the autocorrelation of returns", echo/n, 0, 0.04)
	near(t, "the correlation of two assets", correlation/n, 0.24, 0.07)
}

func TestRealisticKeepsItsVolatilityAtAnyLengthOfBar(t *testing.T) {
	for _, days := range []float64{1.0 / 24, 1.0 / 7, 5, 21} {
		market := DefaultRealistic()
		market.Count, market.Days = 100, days
		returns := slices.Concat(sharedReturns(generate(t, market, 150, 1))...)
		near(t, "the volatility", stat.StdDev(returns, nil), 0.01, 0.0025)
	}
}

func TestFlawedBarsHaveHolesAndStillPrices(t *testing.T) {
	market := DefaultRealistic()
	market.Count, market.Flawed = 100, true
	var unopened, still, bars float64
	for _, a := range generate(t, market, 300, 1).Assets {
		for bar := 1; bar < len(a.Close); bar++ {
			if bars++; math.IsNaN(a.Open[bar]) {
				unopened++
			}
			if a.Close[bar] == a.Close[bar-1] {
				still++
			}
		}
	}
	near(t, "the share of bars without an open", unopened/bars, 0.18, 0.1)
	near(t, "the share of unchanged closes", still/bars, 0.05, 0.035)
}
